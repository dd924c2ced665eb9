"""Outages, players who drop together, stopped tables and rollbacks."""

from dataclasses import replace
from string import ascii_uppercase

import pytest

from handforhand.engine.structure import Break
from handforhand.engine.tournament import attendance, desk, flow, hands
from handforhand.engine.units import MINUTE, SECOND
from handforhand.views.phrases import worded
from tests.engine.tournament.story import (
    BY,
    ONE,
    TOP_THREE,
    TWO,
    FirstOfEverything,
    lobby,
    tournament,
)
from tests.engine.tournament.test_deals import propose, three_left


def crowd(size=24):
    event = lobby(ascii_uppercase[:size])
    event.do(desk.start, event.now)
    return event


def counted(event, *headcounts, every=5 * SECOND):
    for connected in headcounts:
        event.wait(every).do(attendance.count, connected, event.now)
    return event.t.paused.on


@pytest.mark.parametrize(("late_by", "is_open"), [(0, True), (1999, True), (2000, False)])
def test_a_deal_on_offer_outlasts_its_deadline_by_the_servers_lateness(late_by, is_open):
    t = propose(three_left()).t
    deadline = t.deal.expires_at
    flow.proceed(t, deadline + late_by, FirstOfEverything(), allowance=2000)
    assert (t.deal.open, t.wake_at == deadline + 2000) == (is_open, is_open)


def test_time_in_which_nobody_could_play_does_not_count_on_the_clock():
    event = tournament("AB").wait(2 * SECOND)
    left = event.t.clock.left_at(event.now)
    event.wait(4 * SECOND).do(flow.allow_for, event.now, event.now)
    assert event.t.clock.left_at(event.now) == left


@pytest.mark.parametrize("headcounts", [(24, 11, 11), (24, 20, 15, 11, 11), (18, 8, 8), (24, 0, 0)])
def test_a_tournament_pauses_itself_when_most_players_drop_and_stay_away(headcounts):
    event = crowd()
    assert not counted(event, *headcounts[:-1])
    assert counted(event, headcounts[-1])
    dropped = headcounts[0] - headcounts[-1]
    assert worded(event.t.paused_because).startswith(
        f"{dropped} of the {headcounts[0]} connected players"
    )


@pytest.mark.parametrize(
    "headcounts",
    [(24, 12, 12, 12), (12, 3, 3, 3), (24, 0, 24, 0, 24), (24, 21, 18, 15, 12, 9, 6, 3, 3)],
    ids=["only half", "fewer than ten", "back at once", "drifting off"],
)
def test_it_plays_on_through_lesser_drops(headcounts):
    assert not counted(crowd(), *headcounts)


def test_players_who_go_out_together_have_not_dropped():
    event = tournament("ABCDEFGHI JKLMNOPQR STUVWXYZ0")
    counted(event, 27)
    event.beats("A", "BCDEFGHI").beats("J", "KLMNOPQR")
    assert not counted(event, 11, 11, 11)


def test_it_resumes_after_a_countdown_once_most_are_back():
    event = crowd()
    assert counted(event, 24, 4, 4, 14, 14, 14, 15)
    assert event.wait(attendance.COUNTDOWN - 1).t.paused.on
    assert not event.wait(1).t.paused.on


def test_it_resumes_after_five_minutes_if_they_are_not_and_does_not_pause_again():
    event = crowd()
    counted(event, 24, 4, 4)
    assert counted(event, 4, every=5 * MINUTE - 1)
    assert not counted(event, 4, every=1)
    assert not counted(event, 4, 4, 4)


def test_a_directors_pause_never_lifts_itself():
    event = crowd()
    counted(event, 24, 4, 4)
    event.do(desk.pause, BY)
    assert counted(event, 24, 24, 24, every=10 * MINUTE)


def test_a_break_does_not_wait_for_a_stopped_table():
    event = tournament("ABC DEF", steps=(ONE, Break(MINUTE), TWO))
    event.do(hands.stop, 1, "damaged")
    event.do(desk.set_clock, None, 0, event.now, BY)
    event.chops("D").wait(MINUTE).deal()
    assert event.hand_at(2).blinds == TWO.blinds


def test_a_round_does_not_wait_for_a_stopped_table_and_voiding_restarts_it():
    event = tournament("AB CD", payouts=TOP_THREE)
    assert event.t.hand_for_hand
    stopped, first = event.hand_at(1), event.hand_at(2)
    event.do(hands.stop, 1, "damaged")
    event.chops("C").deal()
    assert event.hand_at(2).number > first.number
    event.do(desk.void_hand, 1, stopped.number, BY)
    assert event.deal().hand_at(1).positions == stopped.positions


def test_a_table_that_is_ahead_of_the_open_order_gets_a_newer_one():
    event = tournament("AB")
    order = hands.open_order(event.t, 1)
    event.do(hands.overtaken, 1, replace(order, ordered_at=1), 40)
    assert event.hand_at(1).number == 1, "that answer was to another order"
    event.do(hands.overtaken, 1, order, 40)
    assert (event.deal().hand_at(1).number, event.hand_at(1).positions) == (41, order.positions)


def test_a_late_report_of_damage_does_not_stop_the_hand_that_replaced_the_damaged_one():
    event = tournament("AB")
    event.do(hands.stop, 1, "damaged", 1)
    event.do(desk.void_hand, 1, 1, BY)
    event.deal().do(hands.stop, 1, "damaged", 1)
    assert (event.hand_at(1).number, event.t.layout.tables[1].stopped) == (2, False)
