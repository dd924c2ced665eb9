import time

import pytest

from handforhand.engine.units import MINUTE, SECOND
from handforhand.runtime.process.clock import Clock

STEP = 10 * MINUTE


class Settable:
    """A registry whose clock can be set."""

    def __init__(self, registry):
        self._registry, self.shift = registry, 0

    def __getattr__(self, name):
        return getattr(self._registry, name)

    async def time(self):
        return await self._registry.time() + self.shift / 1000


@pytest.fixture
def settable(registry):
    return Settable(registry)


async def started(registry, booted_at=0):
    clock = Clock(registry, lambda: time.monotonic() - booted_at)
    await clock.sync()
    return clock


def about(shift):
    """A busy machine may take a while between two lines."""
    return pytest.approx(time.time() * 1000 + shift, abs=5 * SECOND)


async def test_every_machine_has_the_stores_time(settable):
    settable.shift = STEP
    for booted_at in -1e6, 0, 1e6:
        clock = await started(settable, booted_at)
        assert (clock.now(), clock.steady()) == (about(STEP), about(STEP))


async def test_a_sleep_is_never_short(settable):
    clock = await started(settable)
    await clock.sleep_until(moment := clock.now() + 30)
    assert clock.now() >= moment


async def test_a_step_forward_moves_both_times(settable):
    clock = await started(settable)
    settable.shift = STEP
    await clock.sync()
    assert (clock.now(), clock.steady(), clock.set_back) == (about(STEP), about(STEP), 0)


async def test_a_step_back_leaves_steady_time_alone_however_many_see_it(settable):
    clocks = [await started(settable) for _ in range(3)]
    for steps in 1, 2:
        settable.shift, before = -steps * STEP, clocks[0].steady()
        for clock in clocks * 2:
            await clock.sync()
            assert (clock.now(), clock.steady()) == (about(-steps * STEP), about(0))
            assert clock.steady() >= before - 5 * SECOND


async def test_a_step_back_while_nothing_ran_is_seen_by_the_next_to_start(settable):
    await started(settable)
    settable.shift = -STEP
    clock = await started(settable)
    assert (clock.now(), clock.steady()) == (about(-STEP), about(0))


async def test_steady_time_does_not_go_back_when_a_wrong_clock_is_put_right(settable):
    clock = await started(settable)
    for settable.shift in STEP, 0:
        await clock.sync()
    assert (clock.now(), clock.steady()) == (about(0), about(STEP))
