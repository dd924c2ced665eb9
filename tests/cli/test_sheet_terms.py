"""An event that is made from a sheet plays its ante and its stack."""

import json

import pytest
from typer.testing import CliRunner

from handforhand.cli import event_file
from handforhand.cli.event_file.levels import steps_of
from handforhand.cli.main import app
from handforhand.engine import phh
from handforhand.engine.rules import AnteKind
from handforhand.views.terms import read_tournament

SHEET = "Starting stack: 3,000\nBlinds,Ante (each player),Minutes\n50/100,10,5\n200/400,50,5\n"


@pytest.fixture
def sheet(tmp_path):
    path = tmp_path / "sunday.csv"
    path.write_text(SHEET)
    return path


def played(sheet, keys, **flags):
    path = sheet.with_name("event.toml")
    path.write_text(f'structure = "{sheet.name}"\n{keys}')
    settings = read_tournament(event_file.load(path, flags))
    return settings.rules.ante_kind, settings.starting_stack


@pytest.mark.parametrize(
    "keys", ["", 'rules = "tda"', 'starting_stack = 3000\nrules.ante_kind = "each"']
)
def test_an_event_takes_them_from_its_sheet(sheet, keys, capsys):
    assert played(sheet, keys) == (AnteKind.EACH, 3000)
    assert capsys.readouterr().err == ""


def test_an_event_that_says_otherwise_wins_and_says_so(sheet, capsys):
    keys = 'rules.ante_kind = "big_blind"'
    assert played(sheet, keys, starting_stack=5000) == (AnteKind.BIG_BLIND, 5000)
    said = capsys.readouterr().err
    assert "the event starts with 5,000 chips, not the 3,000 of" in said
    assert "in this event the ante is paid by the big blind" in said


def test_new_levels_keep_the_kind_of_ante_and_say_so(sheet, capsys):
    steps_of("turbo", None, event_file.described_by({"structure": str(sheet)}))
    assert "by each player, though the antes of turbo are meant for the" in capsys.readouterr().err


def test_a_rehearsal_of_a_sheet_deals_them(sheet):
    hands = sheet.with_name("hands.phhs")
    run = CliRunner().invoke(app, ["simulate", str(sheet), "--players=3", f"--histories={hands}"])
    assert run.exit_code == 0, run.output
    first = phh.read(hands.read_text())[0].fields
    assert (first["antes"], first["starting_stacks"]) == ([10] * 3, [3000] * 3)


def test_show_tells_people_and_scripts(sheet):
    show = ["structure", "show", str(sheet)]
    footer = "Starting stack: 3,000. The ante is paid by each player."
    assert footer in CliRunner().invoke(app, show).stdout
    facts = json.loads(CliRunner().invoke(app, [*show, "--json"]).stdout)
    assert (facts["ante_kind"], facts["starting_stack"]) == ("each", 3000)
