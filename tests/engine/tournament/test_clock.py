"""Levels, breaks, pauses and outages."""

import pytest

from handforhand.engine.refusals import InvalidField
from handforhand.engine.rules import Blinds
from handforhand.engine.structure import Break, Level
from handforhand.engine.tournament import desk, hands
from handforhand.engine.units import HOUR, MINUTE, SECOND
from tests.engine.tournament.story import BY, ONE, TWO, tournament

WITH_A_BREAK = ONE, Break(5 * MINUTE), TWO
LEFT_AT_THE_FIRST_DEAL = 10 * MINUTE - 3 * SECOND


def reading(event):
    return event.t.clock.level, event.t.clock.left_at(event.now)


def test_the_clock_is_read_when_a_hand_starts():
    event = tournament("ABC DEF").wait(10 * MINUTE).chops("A").deal()
    assert (event.hand_at(1).level, event.hand_at(1).blinds) == (2, Blinds(20, 40))
    assert (event.hand_at(2).level, event.hand_at(2).blinds) == (1, Blinds(10, 20))


def test_a_hand_has_the_new_blinds_even_if_the_level_s_alarm_is_late():
    event = tournament("ABC").wait(LEFT_AT_THE_FIRST_DEAL - 2 * SECOND).chops("A")
    event.now += 3 * SECOND
    event.do(hands.deal, 1, event.now, event.now)
    assert event.hand_at(1).blinds == Blinds(20, 40)


def test_past_the_last_level_the_blinds_keep_rising():
    event = tournament("ABC", steps=(Level(Blinds(50, 100, 100), MINUTE),))
    blinds = [event.wait(MINUTE).t.clock.blinds for _ in range(3)]
    assert blinds == [Blinds(75, 150, 150), Blinds(115, 230, 230), Blinds(175, 350, 350)]


def test_a_break_begins_at_each_table_when_its_hand_ends():
    event = tournament("ABC DEF", steps=WITH_A_BREAK).wait(10 * MINUTE)
    assert event.dealing == [1, 2]
    assert event.chops("A").wait(MINUTE).dealing == [2]


def test_a_break_lasts_its_full_length_from_the_last_table_s_end():
    event = tournament("ABC DEF", steps=WITH_A_BREAK).wait(10 * MINUTE)
    event.chops("A").wait(7 * MINUTE).chops("D")
    assert event.wait(5 * MINUTE - 1).t.clock.on_break
    assert reading(event.wait(1)) == (2, 10 * MINUTE)
    assert event.deal().dealing == [1, 2]


def test_a_hand_that_was_due_is_not_dealt_into_a_break():
    event = tournament("ABC", steps=WITH_A_BREAK).wait(LEFT_AT_THE_FIRST_DEAL - SECOND)
    assert event.chops("A").wait(MINUTE).dealing == []


def test_a_break_does_not_wait_for_a_lone_player():
    event = tournament("AB C", steps=WITH_A_BREAK).wait(10 * MINUTE).chops("A")
    assert reading(event.wait(5 * MINUTE)) == (2, 10 * MINUTE)


def test_a_pause_stops_the_clock_and_the_tables_for_days():
    event = tournament("ABC DEF").chops("A")
    event.do(desk.pause, BY)
    assert event.wait(72 * HOUR).dealing == [2]
    assert event.sent[-1].message.paused.on
    event.do(desk.resume, event.now, BY)
    assert reading(event) == (1, LEFT_AT_THE_FIRST_DEAL)
    assert event.deal().dealing == [1, 2]
    assert not any(sent.message.paused.on for sent in event.sent[-2:])


def test_a_pause_cannot_be_called_twice_or_lifted_twice():
    event = tournament("AB")
    with pytest.raises(desk.NotPaused):
        event.do(desk.resume, event.now, BY)
    event.do(desk.pause, BY)
    with pytest.raises(desk.AlreadyPaused):
        event.do(desk.pause, BY)


def test_an_outage_does_not_run_the_clock():
    event = tournament("AB").wait(MINUTE - 3 * SECOND)
    event.now += HOUR
    assert reading(event.wait(0)) == (1, 9 * MINUTE)


def test_an_alarm_that_is_only_a_little_late_is_no_outage():
    event = tournament("AB").wait(MINUTE - 3 * SECOND)
    event.now += 7 * SECOND
    assert reading(event.wait(0)) == (1, 9 * MINUTE - 7 * SECOND)


@pytest.mark.parametrize(
    ("level", "left", "read"),
    [(3, None, (3, 10 * MINUTE)), (None, MINUTE, (1, MINUTE)), (2, MINUTE, (2, MINUTE))],
)
def test_a_director_sets_the_level_or_its_time(level, left, read):
    event = tournament("AB")
    event.do(desk.set_clock, level, left, event.now, BY)
    assert reading(event) == read


def test_a_director_ends_a_break_by_taking_its_time_away():
    event = tournament("AB", steps=WITH_A_BREAK).wait(10 * MINUTE).chops("A")
    event.do(desk.set_clock, None, 0, event.now, BY)
    assert event.deal().hand_at(1).level == 2


def test_setting_the_clock_does_not_lift_a_pause():
    event = tournament("AB")
    event.do(desk.pause, BY)
    event.do(desk.set_clock, 2, MINUTE, event.now, BY)
    assert reading(event.wait(HOUR)) == (2, MINUTE)


@pytest.mark.parametrize(("level", "left"), [(None, None), (0, None), (None, -1)])
def test_the_clock_cannot_be_set_to_nothing(level, left):
    event = tournament("AB")
    with pytest.raises(InvalidField):
        event.do(desk.set_clock, level, left, event.now, BY)


def test_editing_the_coming_levels_leaves_the_current_one():
    event = tournament("AB")
    event.do(desk.replace_coming_steps, [Level(Blinds(100, 200), MINUTE)], BY)
    assert (event.t.clock.blinds, reading(event)) == (ONE.blinds, (1, LEFT_AT_THE_FIRST_DEAL))
    assert event.wait(10 * MINUTE).t.clock.blinds == Blinds(100, 200)
