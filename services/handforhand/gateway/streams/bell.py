"""Waking one stream. It is asyncio.Event for a single waiter, which costs less."""

import asyncio


class Bell:
    __slots__ = ("_loop", "_ringing")

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._ringing: asyncio.Future[None] | None = None

    def ring(self) -> None:
        """Nobody hears it unless they are waiting: look, and then wait, with no await between."""
        if self._ringing is not None and not self._ringing.done():
            self._ringing.set_result(None)

    def rung(self) -> asyncio.Future[None]:
        self._ringing = self._loop.create_future()
        return self._ringing
