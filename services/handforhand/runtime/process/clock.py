"""The time, which is the store's, so that every replica agrees on it.

`now` is the time of day, and jumps either way when the store's clock is set. Games use it.
`steady` is `now` plus all that the clock was ever set back. Heartbeats and the times at which
alarms are claimed use it, so that neither is left in the future. To both, a jump forward looks like
an outage, which it may well have been: a machine that slept.

A process takes up the clock's history where the last to note it left off. It cannot know how long
ago that was, so it counts the gap as a jump forward.
"""

import asyncio
import json
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from math import inf
from typing import Final

import structlog

from handforhand.engine.units import HOUR, SECOND, Millis
from handforhand.runtime.process.registry import Registry, TimeMarks
from handforhand.runtime.process.tasks import Tasks, until_done
from handforhand.runtime.rpc.failures import Unavailable

_SYNC_SECONDS: Final = 0.5
_DRIFT_SECONDS: Final = 0.05
_LEAST_STEP: Final[Millis] = SECOND  # less may be only a difference between two readings
_STEPS_REMEMBERED_FOR: Final[Millis] = 24 * HOUR

log = structlog.get_logger()


class Clock:
    def __init__(self, registry: Registry, elapsed: Callable[[], float]) -> None:
        self.elapsed = elapsed  # monotonic seconds, for lengths within this process
        self.set_back: Millis = 0
        self._registry = registry
        self._offset = 0.0
        self._started = inf  # until it has first been told the time
        # The offsets that a later reading has raised, rising, each with when it was raised.
        self._lower_offsets = deque[tuple[float, float]]()

    def now(self) -> Millis:
        return int((self.elapsed() + self._offset) * 1000)

    def steady(self) -> Millis:
        return self.now() + self.set_back

    def has_run_for(self, length: Millis) -> bool:
        """With the processes before this one."""
        return self.elapsed() - self._started >= length / 1000

    def earliest_within(self, length: Millis) -> Millis:
        """Whatever is dated before this is truly that old, however the clock has been set since.

        It knows of what was done to the clock for as long as it `has_run_for`, up to a day.
        """
        then = self.elapsed() - length / 1000
        lowest = next((offset for offset, until in self._lower_offsets if until >= then), inf)
        return int((then + min(lowest, self._offset)) * 1000)

    async def sleep_until(self, moment: Millis) -> None:
        if (wait := moment - self.now()) > 0:
            await asyncio.sleep((wait + 2) / 1000)  # the loop's timers may be a millisecond early

    async def start(self, tasks: Tasks) -> None:
        """Waits for the store. Until then there is no time to ask for."""
        await until_done(_SYNC_SECONDS, self.sync)
        tasks.repeat(_SYNC_SECONDS, self.sync)

    async def sync(self) -> None:
        await self.read()
        with suppress(Unavailable):  # a store that is full or read-only still tells the time
            marks = TimeMarks(self.steady(), self.set_back)
            await self._registry.raise_time_marks(marks, self._history())

    async def read(self) -> None:
        if self._started == inf and (history := await self._registry.clock_history()):
            self._take_up(history)
        marks = await self._registry.time_marks()  # first, so that none is newer than the time
        asked = self.elapsed()
        theirs = await self._registry.time()
        # The store read its clock between these two moments. Move ours no further than that proves.
        offset = min(max(self._offset, theirs - self.elapsed()), theirs - asked)
        if marks.set_back > self.set_back:  # it may have been put forward again, unseen by us
            self._offset -= (marks.set_back - self.set_back) / 1000
        self._move_to(offset)
        self.set_back = max(self.set_back, marks.set_back)
        if (behind := marks.latest - int(theirs * 1000) - self.set_back) > _LEAST_STEP:
            self.set_back += behind
            log.warning("the clock was set back", seconds=behind // SECOND)

    def _history(self) -> bytes:
        """In times of day and in ages, since `elapsed` means nothing to another process."""
        now = self.elapsed()
        lower = [(now + offset, now - until) for offset, until in self._lower_offsets]
        return json.dumps([now + self._offset, now - self._started, self.set_back, lower]).encode()

    def _take_up(self, history: bytes) -> None:
        now, (time, age, self.set_back, lower) = self.elapsed(), json.loads(history)
        self._offset, self._started = time - now, now - age
        self._lower_offsets = deque((reading - now, now - ago) for reading, ago in lower)

    def _move_to(self, offset: float) -> None:
        lower, now = self._lower_offsets, self.elapsed()
        if self._started > now:
            self._started = now
        elif offset > self._offset + _DRIFT_SECONDS:
            while lower and lower[-1][0] >= self._offset:
                lower.pop()
            lower.append((self._offset, now))
            while lower[0][1] < now - _STEPS_REMEMBERED_FOR / 1000:
                lower.popleft()
        self._offset = offset
