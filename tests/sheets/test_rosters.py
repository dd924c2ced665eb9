import pytest

from handforhand.cli.export.sheets import as_text
from handforhand.sheets import rosters

TWO = {"007": "Ann Lee", "b.2": "Renée O'Hara"}
FORMS = {
    "pasted cells": "007\tAnn Lee\r\nb.2\tRenée O'Hara\r\n",
    "commas": "007, Ann Lee\nb.2, Renée O'Hara",
    "header in another order": "Name;Player ID\nAnn Lee;007\n\n;\nRenée O'Hara;b.2\n",
    "title, numbers and a total": (
        "Friday league\n\n#\tID\tPlayer\tPaid\n1\t007\tAnn Lee\tyes\n"
        "2\tb.2\tRenée O'Hara\n\tTotal\t2"
    ),
    "first and last": "Last name,First name,E-mail,Member no.\nLee,Ann,,007\nO'Hara,Renée,,b.2",
    "french": "\ufeffsep=;\nNom;Prénom;Identifiant\nLee;Ann;007\nO'Hara;Renée;b.2",
    "a title and no header": "Friday league\n\n007,Ann Lee\nb.2,Renée O'Hara",
    "a comment and no header": "# Exported today\n007,Ann Lee\nb.2,Renée O'Hara",
    "spanish": "Nombre;Apellidos;Nº de socio\nAnn;Lee;007\nRenée;O'Hara;b.2",
    "german": "Mitgliedsnummer;Vorname;Name\n007;Ann;Lee\nb.2;Renée;O'Hara",
    "kept as text": 'id,name\n="007",Ann Lee\n"b.2","Renée\nO\'Hara"',
    "our own export": "player_id,display_name,link\n'007,Ann Lee,x\nb.2,Renée O'Hara,y",
    "markdown": "| id | name |\n|---|---|\n| 007 | Ann Lee |\n| b.2 | Renée O'Hara |",
    "from a chat": "```csv\nid,name\n007,Ann Lee\nb.2,Renée O'Hara\n```",
    "a stray tab": "id,name\n007,Ann\tLee\nb.2,Renée O'Hara",
    "odd spaces": "\t\u00a0007\u200b\tAnn\u00a0 Lee\t\t\n\tb.2 \tRenée O'Hara",
    "two pages": "id\tname\n007\tAnn Lee\nid\tname\nb.2\tRenée O'Hara\n007\tAnn Lee",
}


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_a_roster_is_read_as_people_paste_it(text):
    assert rosters.read(text).names == TWO


@pytest.mark.parametrize(
    "text",
    ["Ann Lee\nBob", "Players\nAnn Lee\nBob\n", "1. Ann Lee\n2. Bob", "Ann Lee,\nBob,"],
)
def test_a_name_alone_is_the_id_too(text):
    roster = rosters.read(text)
    assert (roster.names, roster.warnings) == ({"Ann Lee": "Ann Lee", "Bob": "Bob"}, [])


@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee\tann@example.org",
        '"Ann Lee" <ann@example.org>,',
        "name,email\nAnn Lee,ann@example.org",
    ],
)
def test_an_email_serves_as_an_id_with_a_warning_that_ids_are_seen(text):
    roster = rosters.read(text)
    assert roster.names == {"ann@example.org": "Ann Lee"}
    assert "everyone in an event sees" in roster.warnings[0]


@pytest.mark.parametrize(
    ("text", "players"),
    [
        ("ann, bob, cy, dee", ["ann", "bob", "cy", "dee"]),
        ("ann, bob\n", ["ann", "bob"]),
        ("Ann Lee; Bob; cy2;", ["Ann Lee", "Bob", "cy2"]),
        ("17\t4\t9", ["17", "4", "9"]),
        ('"Lee, Ann", "Ray, Bob"', ["Lee, Ann", "Ray, Bob"]),
        ("Players\nAnn, Bob, Cy", ["Ann", "Bob", "Cy"]),
        ("Coming tonight:\nAnn, Bob", ["Ann", "Bob"]),
        ("Tonight: Ann, Bob and Cy", ["Ann", "Bob", "Cy"]),
        ('"Lee, Ann" <a@example.org>, Bob <b@example.org>', ["a@example.org", "b@example.org"]),
        ("José, Bjørn y Søren", ["José", "Bjørn", "Søren"]),
        ("Ana, Eva, José Ortega y Gasset", ["Ana", "Eva", "José Ortega y Gasset"]),
        ("milo, ann, milo ", ["milo", "ann"]),
    ],
)
def test_one_line_may_list_the_players(text, players):
    assert list(rosters.read(text).names) == players


@pytest.mark.parametrize("id", ["007", "ann", "A17", "ann@example.org"])
def test_one_line_may_be_an_id_and_a_name(id):
    assert rosters.read(f"{id}, Ann Lee").names == {id: "Ann Lee"}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("7, Ann, Leeds\n8, Bob, York", {"7": "Ann", "8": "Bob"}),
        ("Ann, Ann Lee, Leeds\nBob, Bob Ray, York", {"Ann": "Ann Lee", "Bob": "Bob Ray"}),
        ("al, ann, paid\nbr, bob, paid", {"al": "ann", "br": "bob"}),
    ],
)
def test_a_third_column_does_not_make_a_list_of_a_table(text, names):
    assert rosters.read(text).names == names


@pytest.mark.parametrize(
    "text", ["username,name\nann1,Ann Lee", "User name,First name,Last name\nann1,Ann,Lee"]
)
def test_a_username_is_the_id_and_does_not_displace_the_name(text):
    assert rosters.read(text).names == {"ann1": "Ann Lee"}


def test_a_username_is_not_taken_for_a_last_name():
    assert rosters.read("username,first name\nann1,Ann").names == {"ann1": "Ann"}


def test_namesakes_are_listed_with_a_warning_that_names_both():
    roster = rosters.read("id,name\n7,Ann Lee\n8,ann lee")
    assert list(roster.names) == ["7", "8"]
    assert roster.warnings[0].startswith("line 3: '7' and '8' are both called 'ann lee'")


def test_a_guess_is_said():
    roster = rosters.read("Ann Lee\t17\nBob\t4")
    assert roster.names == {"17": "Ann Lee", "4": "Bob"}
    assert "column 2 was read as the id" in roster.warnings[0]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Nick\nAnn", ["Nick", "Ann"]),
        ("nick\tNick Carter\nann\tAnn Lee", ["nick", "ann"]),
        ("Ann\nPlayer\nCount\nTotal", ["Ann", "Player", "Count", "Total"]),
        ("Player 1\nPlayer 2", ["Player 1", "Player 2"]),
    ],
)
def test_a_player_is_not_taken_for_a_heading_or_a_total(text, names):
    assert list(rosters.read(text).names) == names


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name", "there are no players"),
        ("", "there are no players"),
        (" \n,,\n", "there are no players"),
        ("milo\nann\nMilo", "line 3: the ids 'milo' and 'Milo' differ only by case"),
        ("Zo\u00e9, ann, Zoe\u0301", "line 1: the ids 'Zo\u00e9' and 'Zoe\u0301' differ only by"),
        ("ann, bob, cy,\ndee", "line 1: these may be several players"),
        ("Ann Lee, Bob\nCy, Dee Ray, Eve", "line 2: these may be several players"),
        ("a\0n\0n\0", "this is not plain text"),
        ("id,name\n,Ann", "line 2: there is no id"),
        ("a,Ann\n\na,Bob", "line 3: 'Ann' and 'Bob' have the same id, 'a'"),
        ("1.23457E+11\tAnn", "line 1: a spreadsheet has rounded the id"),
        ("a\t#N/A", "line 1: '#N/A' is a spreadsheet's error"),
        ('a,"Ann\nb,Bob\nc,Cy', "line 1: a quotation mark is not closed"),
        ('Ann\n"Bob\nCy', "line 2: the id must not hold the control character U\\+000A"),
        ("name\nLee, Ann", "line 2: there are more cells than headings"),
        ("id,name,paid\n1,Lee, Ann,yes", "line 2: there are more cells than headings"),
        ("a\t" + "n" * 101, "line 1: the name must be at most 100 characters"),
        ("a\x1b[2J", "line 1: the id must not hold the control character"),
        ("\n".join(map(str, range(20_001))), "more than 20,000 players"),
    ],
    ids=lambda text: repr(text[:20]),
)
def test_a_line_that_cannot_be_read_is_named(text, message):
    with pytest.raises(rosters.UnreadableRoster, match=message):
        rosters.read(text)


@pytest.mark.parametrize("id", ["007", "_x", "(e)", "=1", "TRUE", "mar1", "a;=b", "'t Hart", "♠"])
def test_an_id_that_was_exported_as_text_is_read_back(id):
    assert rosters.read(f"id\tname\n{as_text(id)}\t't Hart").names == {id: "'t Hart"}
