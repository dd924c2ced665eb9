"""Holding processes to a fraction of a core on Linux, by stopping and continuing them."""

import asyncio
import multiprocessing
import os
import signal
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from multiprocessing.synchronize import Event

_TICK_SECONDS = 0.004
_SAVED_FOR_SECONDS = 0.1  # like a control group's period


@asynccontextmanager
async def rationed(groups: Sequence[Sequence[int]], share: float) -> AsyncIterator[None]:
    """Each group of process ids gets that share of one core between them."""
    context = multiprocessing.get_context("spawn")
    begun, done = context.Event(), context.Event()
    holder = context.Process(target=_hold, args=(groups, share, begun, done))
    await asyncio.to_thread(holder.start)
    try:
        await asyncio.to_thread(begun.wait, 60)
        yield
    finally:
        done.set()
        await asyncio.to_thread(holder.join)


def cpu_seconds(pid: int) -> float:
    """To the nanosecond, where /proc counts in ticks. The id is what clock_getcpuclockid gives."""
    return time.clock_gettime(~pid << 3 | 2)


class _Ration:
    def __init__(self, pids: Sequence[int], share: float) -> None:
        self._pids, self._share, self._stopped = pids, share, False
        self._credit, self._at, self._used = 0.0, time.monotonic(), sum(map(cpu_seconds, pids))

    def enforce(self) -> None:
        now, used = time.monotonic(), sum(map(cpu_seconds, self._pids))
        credit = self._credit + self._share * (now - self._at) - (used - self._used)
        self._credit = min(credit, self._share * _SAVED_FOR_SECONDS)
        self._at, self._used = now, used
        self.set_stopped(credit < 0)

    def set_stopped(self, stopped: bool) -> None:
        if stopped != self._stopped:
            self._stopped = stopped
            for pid in self._pids:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGSTOP if stopped else signal.SIGCONT)


def _hold(groups: Sequence[Sequence[int]], share: float, begun: Event, done: Event) -> None:
    rations, parent = [_Ration(pids, share) for pids in groups], os.getppid()
    begun.set()
    try:
        while not done.wait(_TICK_SECONDS) and os.getppid() == parent:
            for ration in rations:
                ration.enforce()
    finally:
        for ration in rations:
            ration.set_stopped(False)
