"""Waking streams a few at a time, so that the event loop's turns stay short.

A heartbeat takes several turns. If they were long, a gateway that is only busy would pass for dead,
and what is done about an outage would make it busier.
"""

import asyncio
from collections import OrderedDict
from collections.abc import Callable
from typing import Final

_LONG_TURN_SECONDS: Final = 0.1
_CAREFUL_FOR_SECONDS: Final = 5
_FEWER_WHEN_SLOW: Final = 4  # times


class Pace:
    """Whether a turn of the loop has lately been long. All of a gateway's `Turns` share one."""

    __slots__ = ("_slow_until", "is_slow")

    def __init__(self) -> None:
        self.is_slow, self._slow_until = False, 0.0

    def note(self, due: float, now: float) -> None:
        if now - due > _LONG_TURN_SECONDS:
            self._slow_until = now + _CAREFUL_FOR_SECONDS
        self.is_slow = now < self._slow_until


class Turns:
    """Calls a few in each period, in the order that they came, so that other work goes between.

    While the loop is slow it calls fewer, in every turn of it.
    """

    __slots__ = ("_at_once", "_loop", "_pace", "_seconds", "_waited", "_waiting")

    def __init__(
        self,
        pace: Pace,
        at_once: int,
        seconds: float,
        waited: Callable[[float], None] = lambda seconds: None,
    ) -> None:
        self._pace, self._at_once, self._seconds, self._waited = pace, at_once, seconds, waited
        self._loop = asyncio.get_running_loop()
        self._waiting = OrderedDict[Callable[[], None], float]()  # since when

    def add(self, wake: Callable[[], None]) -> None:
        """One that is already waiting keeps its place."""
        now = self._loop.time()
        if not self._waiting:
            self._loop.call_soon(self._take, now)
        self._waiting.setdefault(wake, now)

    async def wait(self) -> None:
        """Only while the loop is slow."""
        if self._pace.is_slow:
            come = asyncio.Event()
            self.add(come.set)
            await come.wait()

    def _take(self, due: float) -> None:
        loop, count, seconds = self._loop, self._at_once, self._seconds
        self._pace.note(due, now := loop.time())
        if self._pace.is_slow:
            count, seconds = max(1, count // _FEWER_WHEN_SLOW), 0
        self._waited(now - next(iter(self._waiting.values())))
        taken = [self._waiting.popitem(False)[0] for _ in range(min(count, len(self._waiting)))]
        if self._waiting:
            loop.call_later(seconds, self._take, now + seconds)
        for wake in taken:
            wake()


class Bell:
    """It is asyncio.Event for a single waiter, which wakes when its turn has come."""

    __slots__ = ("_loop", "_ringing", "_turns", "stand_in")

    def __init__(self, turns: Turns) -> None:
        self._loop, self._turns = asyncio.get_running_loop(), turns
        self._ringing: asyncio.Future[None] | None = None
        # It hears the bell first, and says whether the waiter may sleep on.
        self.stand_in: Callable[[], bool] | None = None

    def ring(self) -> None:
        """Nobody hears it unless they are waiting: look, and then wait, with no await between."""
        self._turns.add(self._sound)

    def rung(self) -> asyncio.Future[None]:
        self._ringing = self._loop.create_future()
        return self._ringing

    def _sound(self) -> None:
        if self._ringing is None or self._ringing.done():
            return
        if not (self.stand_in and self.stand_in()):
            self._ringing.set_result(None)
