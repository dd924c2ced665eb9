"""A player who sits out, or has no chips, for the absence limit gives up the seat."""

from dataclasses import replace
from random import Random

import pytest

from handforhand.engine.hand.actions import Call, RaiseTo
from handforhand.engine.purchases import PurchaseClosed
from handforhand.engine.room import guests
from handforhand.engine.room.state import LeaveCause
from handforhand.engine.timing import Outage, Timing
from handforhand.engine.units import HOUR, MINUTE
from handforhand.records import tables as records
from tests.engine.room.story import room

LIMIT = 15 * MINUTE


def with_a_broke_player(**terms):
    story = room("AB", Random(1), **terms)
    for purchase in list(story.room.till.waiting):
        story.ask(guests.approve, purchase, "")
    story.wake().act(RaiseTo(1000)).act(Call())
    return story, min("AB", key=lambda player: story[player].stack)


def test_an_absent_player_is_cashed_out_and_must_bring_it_back():
    story = room("A").sit_out("A")
    assert story.wake_at == story.now + LIMIT
    assert (story.wake()["A"], story.wake_at) == (None, None)
    assert (story.ledger[-1], story.lines[-1].reference) == (("A", "cash_out", 1000), "absent")
    assert story.room.departure("A", story.now).cause is LeaveCause.ABSENT
    assert guests.buy_in_limits(story.room, "A", story.now) == (1000, 2000)


def test_a_broke_player_gives_up_the_seat_even_if_they_sit_in():
    story, broke = with_a_broke_player()
    deadline = story.now + LIMIT
    story.now += MINUTE
    assert (story.sit_in(broke).wake().now, story[broke]) == (deadline, None)
    assert story.room.departure(broke, story.now).cause is LeaveCause.BROKE


def test_a_top_up_saves_a_broke_player_and_not_an_absent_one():
    story, broke = with_a_broke_player()
    assert story.top_up(broke, 400)[broke].absence.deadline is None
    story = room("A").sit_out("A")
    deadline = story.wake_at
    story.now += MINUTE
    assert story.top_up("A", 100).sit_out("A").wake_at == deadline


def test_a_top_up_that_still_waits_holds_no_seat_and_takes_no_money():
    story, broke = with_a_broke_player(timing=Timing(approval_time=HOUR))
    assert story.top_up(broke, 400).wake()[broke] is None
    with pytest.raises(PurchaseClosed):
        story.ask(guests.approve, 3, "")


def test_running_out_of_time_starts_an_absence():
    story = room("AB").wake().wake()
    assert (story.wake_at, story["A"].absence.deadline) == (story.now + LIMIT,) * 2
    assert list(story.wake().room.guests) == [2]


def test_a_player_who_has_missed_nothing_has_the_whole_time_again():
    story = room("A").sit_out("A")
    story.now += 14 * MINUTE
    assert story.sit_in("A").wake_at is None
    assert story.sit_out("A").wake_at == story.now + LIMIT


def test_one_who_has_missed_a_blind_gets_their_time_back_only_by_playing():
    story = room("ABCD")
    story.hands(1)
    back_at = story.sit_out("D").now + 14 * MINUTE
    story.hands(2)
    story.now = back_at
    assert story.sit_in("D")["D"].absence.deadline is None
    assert story.sit_out("D")["D"].absence.deadline == back_at + MINUTE
    assert story.sit_in("D").fold_round().hands(1) == "bcDa"
    assert story.sit_out("D")["D"].absence.deadline == story.now + LIMIT


def test_chips_that_are_in_a_hand_are_cashed_out_when_it_ends():
    story = room("ABC", absence_limit=1000).wake().sit_out("B")
    assert story.wake_at == story.table.turn.deadline
    story.now += 5000
    assert story.fold_round().wake().ledger[-1] == ("B", "cash_out", 950)


def test_an_absence_starts_over_after_an_outage_that_fell_in_it_and_no_other():
    story = room("A").sit_out("A")
    outage = Outage(story.now + 10 * MINUTE)
    assert story.wake(outage).wake_at == outage.until + LIMIT
    assert story.wake(outage)["A"] is None


def test_outages_put_it_off_three_times_or_for_as_long_as_nobody_can_come_back():
    story = room("A").sit_out("A")
    for total in [True] * 5 + [False] * 3 + [True]:
        assert story.wake(Outage(story.wake_at, total))["A"]
    assert story.wake(Outage(story.wake_at))["A"] is None


def test_a_table_with_no_times_on_record_has_the_defaults():
    story = room("A")
    story.room.settings = replace(story.room.settings, return_time=None, absence_limit=None)
    story.table = records.decode_state(records.encode_state(story.table))
    assert story.sit_out("A").wake_at == story.now + LIMIT
    assert story.wake().room.departure("A", story.now).binds_until == story.now + HOUR
