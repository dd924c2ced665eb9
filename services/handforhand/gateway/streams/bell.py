"""Waking streams: one at once, or a crowd a few at a time."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable


class Turns:
    """Calls a few in each period, in the order that they came, so that other work goes between."""

    __slots__ = ("_at_once", "_seconds", "_waiting")

    def __init__(self, at_once: int, seconds: float) -> None:
        self._at_once, self._seconds = at_once, seconds
        self._waiting = OrderedDict[Callable[[], None], None]()

    def add(self, wake: Callable[[], None]) -> None:
        """One that is already waiting keeps its place."""
        if not self._waiting:
            asyncio.get_running_loop().call_soon(self._take)
        self._waiting[wake] = None

    def _take(self) -> None:
        for _ in range(min(self._at_once, len(self._waiting))):
            self._waiting.popitem(last=False)[0]()
        if self._waiting:
            asyncio.get_running_loop().call_later(self._seconds, self._take)


class Bell:
    """It is asyncio.Event for a single waiter, which costs less."""

    __slots__ = ("_loop", "_ringing", "_turns", "stand_in")

    def __init__(self, turns: Turns | None = None) -> None:
        """With `turns`, its waiter wakes after those who have none, and when its turn has come."""
        self._loop, self._turns = asyncio.get_running_loop(), turns
        self._ringing: asyncio.Future[None] | None = None
        # It hears the bell first, and says whether the waiter may sleep on.
        self.stand_in: Callable[[], bool] | None = None

    def ring(self) -> None:
        """Nobody hears it unless they are waiting: look, and then wait, with no await between."""
        if self._turns:
            self._turns.add(self._sound)
        else:
            self._sound()

    def rung(self) -> asyncio.Future[None]:
        self._ringing = self._loop.create_future()
        return self._ringing

    def _sound(self) -> None:
        if self._ringing is None or self._ringing.done():
            return
        if not (self.stand_in and self.stand_in()):
            self._ringing.set_result(None)
