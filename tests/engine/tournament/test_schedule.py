"""A start time that passes while the server is down, or that its clock jumps over."""

import pytest

from handforhand.engine.tournament import cashier, desk
from handforhand.engine.tournament.events.course import StartMissed
from handforhand.engine.tournament.schedule import GRACE, has_missed_its_start
from handforhand.engine.tournament.state import Phase
from handforhand.engine.units import HOUR
from handforhand.simulation.venue import OPENING_TIME
from tests.engine.tournament.story import BY, lobby

START = OPENING_TIME + HOUR


def woken(late, players="AB", **terms):
    """Its alarm fires that long after its time."""
    event = lobby(players, start_at=START, **terms)
    event.now = START + late
    return event.wait(0)


def test_it_starts_within_the_grace():
    assert woken(GRACE).t.phase is Phase.RUNNING


@pytest.mark.parametrize("late", [GRACE + 1, 72 * HOUR])
def test_past_the_grace_it_waits_for_good_and_sets_no_alarm(late):
    event = woken(late).wait(1000 * HOUR)
    assert (event.t.phase, event.t.wake_at) == (Phase.REGISTERING, None)
    assert has_missed_its_start(event.t, event.now)
    assert event.events.count(StartMissed()) == 1


def test_a_command_that_comes_before_the_alarm_does_not_start_it():
    event = lobby("AB", start_at=START)
    event.now = START + 72 * HOUR
    assert has_missed_its_start(event.t, event.now)
    event.do(cashier.unregister, "A")
    assert (event.t.phase, event.money()) == (Phase.REGISTERING, {"B": -100})


def test_one_that_waits_is_neither_refunded_for_too_few_nor_started_by_filling_up():
    event = woken(HOUR, "A", most_entries=2, start_when_full=True)
    assert event.money() == {"A": -100}
    assert event.enter("B").t.phase is Phase.REGISTERING


def test_its_director_starts_it_with_a_whole_first_level():
    event = woken(72 * HOUR)
    event.do(desk.start, event.now, BY)
    assert not has_missed_its_start(event.t, event.now)
    assert event.t.clock.left_at(event.now) == event.t.settings.steps[0].duration
    assert event.deal().dealing


def test_its_director_cancels_it():
    event = woken(72 * HOUR)
    event.do(desk.cancel, desk.Cancellation.REFUND, event.now, event.chance, BY)
    assert (event.t.phase, event.money()) == (Phase.CANCELLED, {})
    assert not has_missed_its_start(event.t, event.now)


def test_it_goes_on_asking_for_its_director_when_the_clock_is_put_back_to_before_its_start():
    event = woken(72 * HOUR)
    event.now = START - HOUR
    assert has_missed_its_start(event.t, event.now)
    assert event.enter("C").wait(2 * HOUR).t.phase is Phase.REGISTERING


def test_a_clock_that_is_put_back_into_the_grace_starts_nothing():
    event = woken(72 * HOUR)
    event.now = START + 1
    assert event.enter("C").t.phase is Phase.REGISTERING
