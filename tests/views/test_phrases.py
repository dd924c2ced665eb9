"""Records hold codes and values, and the views say what the first release said."""

import ast
from pathlib import Path
from string import Formatter

import pytest

from handforhand.engine.directives import Directed
from handforhand.engine.phrases import phrase
from handforhand.engine.tournament import desk
from handforhand.engine.tournament.entry import Destination
from handforhand.engine.tournament.events.course import PauseSet
from handforhand.engine.units import MINUTE, SECOND
from handforhand.kinds.tournament import TOURNAMENTS
from handforhand.records import tournaments as records
from handforhand.runtime.journal import upkeep
from handforhand.simulation.venue import OPENING_TIME
from handforhand.store.v1.tournament_events_pb2 import TournamentEvents
from handforhand.views import books, tournaments
from handforhand.views.phrases import ENGLISH, worded
from tests.engine.tournament.story import BY, LEVELS, lobby, tournament

ROOT = Path(__file__).parents[2]
ID = "t0123456789abcdef"


def calls_of(*names):
    for path in [*(ROOT / "engine").rglob("*.py"), *(ROOT / "services").rglob("*.py")]:
        source = path.read_text()
        if any(f"{name}(" in source for name in names):
            for node in ast.walk(ast.parse(source)):
                if isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] in names:
                    yield node


def test_every_phrase_has_words_for_just_its_values():
    used = {(c.args[0].value, *sorted(k.arg for k in c.keywords)) for c in calls_of("phrase")}
    assert used == {
        (code, *sorted(name for _, name, _, _ in Formatter().parse(template) if name))
        for code, template in ENGLISH.items()
    }


def test_nobody_composes_a_sentence_to_sign():
    arguments = [each for call in calls_of("sign", "sign_if_staff") for each in call.args]
    composed = [each for each in arguments if isinstance(each, ast.JoinedStr | ast.BinOp)]
    spelt = [each for each in arguments if isinstance(each, ast.Constant) and " " in each.value]
    assert arguments and list(map(ast.unparse, composed + spelt)) == []


@pytest.mark.parametrize(
    ("command", "said"),
    [
        (lambda t, now: desk.set_clock(t, 2, None, now, BY), "level 2"),
        (lambda t, now: desk.set_clock(t, None, 65 * SECOND, now, BY), "1:05 left"),
        (lambda t, now: desk.set_clock(t, 3, 0, now, BY), "level 3, 0:00 left"),
        (lambda t, _: desk.replace_coming_steps(t, LEVELS, BY), "3 steps after the first 1"),
        (lambda t, _: desk.move(t, "A", Destination(2, 0), BY), "A to table 2"),
        (lambda t, _: desk.move(t, "A", Destination(2, 3), BY), "A to table 2, seat 3"),
        (lambda t, _: desk.correct_stack(t, "B", -50, BY), "B: -50 chips"),
        (lambda t, _: desk.correct_stack(t, "B", 5000, BY), "B: +5000 chips"),
        (lambda t, _: desk.void_hand(t, 1, 1, BY), "hand 1 at table 1"),
    ],
)
def test_a_directive_is_worded_when_it_is_read_and_not_when_it_is_stored(command, said):
    story = tournament("ABC DE")
    before = len(story.events)
    story.do(command, story.now)
    events = story.events[before:]
    kept = TOURNAMENTS.consequences(ID, story.t, events, story.now).kept
    kept += upkeep.to_keep(TOURNAMENTS, story.t, events, story.now, is_first=False)
    stored = records.encode_events(events)
    assert said not in repr([stored, kept])
    (directed,) = (event for event in records.decode_events(stored) if isinstance(event, Directed))
    told = books.directive(directed, 0)
    assert (told.detail, told.reason) == (said, "a good reason")


def test_the_servers_own_reason_comes_through_a_snapshot_as_a_code():
    story = lobby("A", start_at=OPENING_TIME + MINUTE)
    story.run()
    snapshot = records.encode_state(story.t)
    assert b"there are" not in snapshot
    told = tournaments.progress(records.decode_state(snapshot), story.now)
    assert told.reason == "too few entries: there are 1, and it needs 2"


@pytest.mark.parametrize("text", ["five minutes have passed", "players_back", "{level} %s"])
def test_what_was_stored_as_text_is_read_as_it_is(text):
    stored = TournamentEvents(events=[{"pause_set": {"reason": text}}]).SerializeToString()
    (paused,) = records.decode_events(stored)
    assert isinstance(paused, PauseSet) and worded(paused.reason) == text


def test_braces_in_a_value_stay_as_they_are():
    assert worded(phrase("to_table", player="{table}", table=2)) == "{table} to table 2"


def test_a_code_from_a_newer_version_is_shown_with_its_values():
    assert worded(phrase("adjourned", day=2)) == "adjourned, day 2"
