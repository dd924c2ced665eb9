"""Things that wait to be written to a stream, which takes one write at a time."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Coroutine
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Outbox(Generic[T]):
    def __init__(self) -> None:
        self._waiting: list[T] = []
        self._bell = asyncio.Event()

    def put(self, item: T) -> None:
        self._waiting.append(item)
        self._bell.set()

    def keep_only(self, is_wanted: Callable[[T], bool]) -> None:
        self._waiting = list(filter(is_wanted, self._waiting))

    async def batches_while(
        self, reading: Coroutine[Any, Any, None]
    ) -> AsyncGenerator[list[T], None]:
        """All that has been put since the last batch, for as long as the stream's reader runs."""
        reader = asyncio.create_task(reading)
        reader.add_done_callback(lambda _: self._bell.set())
        try:
            while not reader.done():
                await self._bell.wait()
                self._bell.clear()
                if (batch := self._take()) is not None:
                    yield batch
            reader.result()
        finally:
            reader.cancel()

    def _take(self) -> list[T] | None:
        batch, self._waiting = self._waiting, []
        return batch or None
