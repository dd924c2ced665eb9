"""The audit of a standalone table names dodged blinds, and winnings that were kept back."""

from dataclasses import replace

import pytest

from handforhand.engine.button import Positions
from handforhand.engine.room import guests, lineup
from handforhand.engine.room.state import RoomSettings
from handforhand.engine.rules import Blinds
from handforhand.engine.units import HOUR
from tests.engine.audit.archived_room import ArchivedRoom
from tests.engine.tournament.story import FirstOfEverything

TERMS = RoomSettings("Audited", Blinds(50, 100), 400, 2000)
FORMAT_1 = replace(TERMS, return_time=None, absence_limit=None)


def after_one_hand(terms=TERMS):
    """C, in seat 4, was the big blind. Seat 3 is free."""
    story = ArchivedRoom(terms, FirstOfEverything())
    for seat, player in zip((1, 2, 4, 5, 6), "ABCDE", strict=True):
        story.sit(player, seat)
    assert story.hands(1) == "abCde"
    return story


def test_a_table_at_which_dead_blinds_were_posted_passes():
    story = after_one_hand().sit_out("D")
    story.hands(2)
    assert "d+*" in story.sit_in("D", post=True).hands(1)
    assert story.close_and_audit() == []


@pytest.mark.parametrize(
    ("positions", "dealt_in", "problem"),
    [
        (Positions(2, 4, 6), {1, 2, 4, 5, 6}, "the big blind went past seat 5"),
        (Positions(1, 2, 5), {1, 2, 5, 6, 4}, "the small blind went past seat 4"),
        (Positions(3, 4, 5), {1, 2, 3, 4, 5, 6}, "seat 3 came in on the button or the small blind"),
    ],
)
def test_blinds_out_of_turn_are_named_unless_the_table_is_older_than_the_rule(
    positions, dealt_in, problem, monkeypatch
):
    stories = [after_one_hand(terms).sit("F", 3) for terms in (TERMS, FORMAT_1)]
    monkeypatch.setattr(lineup, "next_lineup", lambda *_: lineup.Lineup(positions, dealt_in))
    assert [story.wake().fold_round().close_and_audit() for story in stories] == [[problem], []]


@pytest.mark.parametrize(
    ("terms", "chips", "problems"),
    [
        (TERMS, 1050, []),
        (TERMS, 400, ["its buy-in of 400 is less than the 1050 that it had just left with"]),
        (TERMS, 2001, ["its buy-in of 2001 is outside the table's limits"]),
        (FORMAT_1, 400, []),
    ],
)
def test_a_buy_in_is_held_to_what_its_player_left_with(terms, chips, problems, monkeypatch):
    story = after_one_hand(terms).leave("C")
    monkeypatch.setattr(guests, "buy_in_limits", lambda *_: (1, 1_000_000))
    assert story.sit("C", chips=chips).close_and_audit() == problems


def test_a_hold_that_ran_out_stays_over_when_the_clock_is_set_back():
    story = after_one_hand(replace(TERMS, return_time=HOUR)).leave("C")
    story.now += 2 * HOUR
    story.leave("A")
    story.now -= 2 * HOUR
    assert story.sit("C", chips=400).close_and_audit() == []
