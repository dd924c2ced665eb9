from itertools import pairwise

from handforhand.engine.tournament.events.course import ClockCause, ClockSet
from handforhand.engine.tournament.state import Tournament
from handforhand.engine.units import HOUR, MINUTE, SECOND
from handforhand.views import samples


def slots_of(times):
    t = Tournament(started_at=0)
    tick = [ClockSet(t.clock, ClockCause.TICK)]
    return [0, *{samples.sample_after(t, tick, now)[0] for now in times}]


def test_a_day_of_ticks_keeps_few_samples_and_shows_them_evenly():
    slots = slots_of(range(0, 24 * HOUR, 5 * SECOND))
    shown = samples.thinned(slots)
    assert len(slots) < 1100
    assert 120 < len(shown) <= samples.MOST_SAMPLES
    assert (shown[0], shown[-1]) == (0, max(slots))
    assert max(b - a for a, b in pairwise(shown)) < 20 * MINUTE


def test_a_long_pause_does_not_use_up_the_samples():
    evening = range(0, 2 * HOUR, 5 * SECOND)
    shown = samples.thinned(slots_of([*evening, *(now + 24 * HOUR for now in evening)]))
    assert sum(slot < 2 * HOUR for slot in shown) > 120
    assert sum(slot > 23 * HOUR for slot in shown) > 10
