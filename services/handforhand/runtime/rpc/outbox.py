"""Things that wait to be written to a stream, which takes one write at a time."""

import asyncio
from collections.abc import AsyncGenerator, Coroutine
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Outbox(Generic[T]):
    def __init__(self) -> None:
        self._waiting: list[T] = []
        self._bell = asyncio.Event()

    def put(self, item: T) -> None:
        self._waiting.append(item)
        self._bell.set()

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
                batch, self._waiting = self._waiting, []
                if batch:
                    yield batch
            reader.result()
        finally:
            reader.cancel()
