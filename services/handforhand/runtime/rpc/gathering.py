"""Calls that a busy gateway holds for a moment, so that they travel together.

They share a message to their service, and one sync of the disk. They share the processor's caches
too: code that runs once after a sleep takes several times as long as in a batch. So a call that
would wait for the relay anyway waits first, and is then parsed and checked with the rest.
"""

import asyncio
from collections.abc import Callable


class Gathering:
    def __init__(self) -> None:
        self.seconds = 0.0
        self._over: asyncio.Event | None = None
        self._put_off: list[Callable[[], None]] = []

    def after(self, work: Callable[[], None]) -> None:
        """As `join`, for what has no task."""
        if self._over:
            self._put_off.append(work)
        else:
            work()

    async def join(self) -> None:
        """Until the one that is under way is over. If there is none, at once."""
        if self._over:
            await self._over.wait()

    async def hold(self) -> None:
        """For a link that has just written: until those who join have made their calls."""
        if not self.seconds:
            return
        if self._over is None:
            self._over = asyncio.Event()
            asyncio.get_running_loop().call_later(self.seconds, self._end, self._over)
        await self.join()
        await asyncio.sleep(0)

    def _end(self, over: asyncio.Event) -> None:
        self._over, put_off, self._put_off = None, self._put_off, []
        soon = asyncio.get_running_loop().call_soon
        for work in put_off:
            soon(work)
        soon(soon, over.set)  # after the tasks that the work wakes
