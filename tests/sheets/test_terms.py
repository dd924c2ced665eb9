"""Who pays the ante, and the starting stack."""

import pytest

from handforhand.engine.rules import AnteKind
from tests.sheets.shorthand import read, steps

EACH, BIG_BLIND = AnteKind.EACH, AnteKind.BIG_BLIND
LEVELS = "Level,SB,BB,Minutes\n1,50,100,20\n2,100,200,20\n"


def anted(heading="Ante", antes=(40, 80)):
    """By their size, nothing shows who pays these."""
    return f"SB;BB;{heading};Minutes\n50;100;{antes[0]};20\n100;200;{antes[1]};20"


@pytest.mark.parametrize(
    ("heading", "kind"),
    [
        ("Ante (each player)", EACH),
        ("Ante (all players)", EACH),
        ("Ante per player", EACH),
        ("Player ante", EACH),
        ("Ante par joueur", EACH),
        ("Ante (cada jugador)", EACH),
        ("Ante pro Spieler", EACH),
        ("BB ante", BIG_BLIND),
        ("BBA", BIG_BLIND),
        ("Big-Blind-Ante", BIG_BLIND),
        ("bigBlindAnte", BIG_BLIND),
        ("Ante (BB)", BIG_BLIND),
        ("Ante de la ciega grande", BIG_BLIND),
    ],
)
def test_a_heading_says_who_pays_the_ante(heading, kind):
    assert steps(anted(heading)) == "50/100/40 20, 100/200/80 20"
    assert (read(anted(heading)).ante_kind, read(anted(heading)).warnings) == (kind, ())


@pytest.mark.parametrize(
    ("sheet", "kind"),
    [
        ("Friday (big blind ante)\n" + anted(), BIG_BLIND),
        (anted() + "\nAntes are paid by every player", EACH),
        ("No big blind ante\n" + anted(antes=(10, 20)), EACH),
        ("Antes rise every level\n" + anted(antes=(100, 200)), BIG_BLIND),
        ("Big blind ante\n" + anted("Ante (each player)", (100, 200)), EACH),
        (anted("BB ante", (10, 20)), BIG_BLIND),
        ("Blinds,Ante,BB ante,Min\n50/100,10,0,20", EACH),
        ("Blinds,Ante,Ante type,Min\n50/100,10,BB,20", BIG_BLIND),
        ("SB/BB/Ante,Min\n50/100/10,20", EACH),
        ("Level SB BB Ante Minutes\n1 50 100 10 20", EACH),
        ("Level 1: 50/100, BB ante 25, 20 min", BIG_BLIND),
        ('{"anteType": "perPlayer", "levels": [{"bb": 100, "ante": 40, "min": 9}]}', EACH),
        ('{"bbAnte": true, "levels": [{"bb": 100, "ante": 40, "min": 9}]}', BIG_BLIND),
        ('{"bbAnte": false, "levels": [{"bb": 100, "ante": 10, "min": 9}]}', EACH),
    ],
)
def test_so_do_a_cell_and_a_note(sheet, kind):
    assert read(sheet).ante_kind is kind


@pytest.mark.parametrize(
    ("antes", "kind"),
    [
        ((0, 50), EACH),
        ((25, 51), None),
        ((50, 200), BIG_BLIND),
        ((49, 200), None),
        ((10, 200), None),
    ],
)
def test_under_a_bare_heading_their_size_does(antes, kind):
    reading = read(anted(antes=antes))
    assert reading.ante_kind is kind
    assert any("who pays" in warning for warning in reading.warnings) == (kind is None)


def test_without_antes_nobody_pays():
    assert read(anted("BB ante", (0, 0))).ante_kind is None


@pytest.mark.parametrize(
    "said",
    [
        "Starting stack: 30,000",
        '"Starting stack: 30,000",,,',
        "Starting stack,30000",
        "Starting stack:,,30,000",
        "STARTING CHIPS = 30k",
        "Starting stack: 300 BB",
        "Buy-in: $20,Starting stack: 30,000 chips,Rebuy: 10,000 chips",
        "Buy-in,Starting stack,Rebuy\n20,30000,10000",
        "Friday - 30,000 starting chips - 20 minute levels",
        "$20 for 30,000 chips\nRebuy: 10,000 chips",
        "Stack: 30 000",
        "Tapis de départ : 30 000",
        "Stack inicial: 30.000",
        "Fichas iniciales,30.000",
        "Startstack: 30.000",
        "Startchips,30000",
    ],
)
def test_a_title_gives_the_starting_stack(said):
    reading = read(f"{said}\n{LEVELS}")
    assert (reading.starting_stack, reading.warnings) == (30_000, ())


@pytest.mark.parametrize(
    "sheet",
    [
        LEVELS + "\nStarting stack,30000",
        "SB,BB,Minutes\n50,100,20,,Starting stack,30000\n100,200,20,,Buy-in,20",
        "SB,BB,Minutes,,Starting stack,30000\n50,100,20\n100,200,20",
        "SB,BB,Minutes,Starting stack\n50,100,20,30000\n100,200,20,",
        "Starting stack: 30,000\n50,100,20\n100,200,20",
        "Starting stack: 30,000\nLevel 1: 50/100, 20 min\nLevel 2: 100/200, 20 min",
        '{"starting_chips": 30000, "levelMinutes": 20, "blinds": [[50, 100], [100, 200]]}',
        '{"stack": 30000, "levelMinutes": 20, "blinds": [[50, 100], [100, 200]]}',
    ],
)
def test_it_may_stand_anywhere(sheet):
    assert (read(sheet).starting_stack, steps(sheet)) == (30_000, "50/100 20, 100/200 20")


@pytest.mark.parametrize(
    "said",
    [
        "Average stack: 30,000",
        "Add-on: 30,000 chips",
        "Chips: 25, 100, 500",
        "Chips,1000,5000",
        "Deepstack 2026",
        "$5,000 guaranteed",
    ],
)
def test_other_chips_are_no_starting_stack(said):
    assert read(f"{said}\n{LEVELS}").starting_stack is None


@pytest.mark.parametrize(
    "said",
    [
        "Starting stack: 3O,000",
        "Starting stack: 30",
        "Starting stack: 20,000\nStarting stack: 30,000",
    ],
)
def test_a_stack_in_doubt_is_not_taken_and_its_row_is_named(said):
    reading = read(f"{said}\n{LEVELS}")
    assert reading.starting_stack is None
    assert reading.warnings[0].startswith("row 1: ")
