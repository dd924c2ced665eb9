"""A stream that outlives its connection: it resumes from its last cursor."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, Final, Generic, TypeVar

import grpc

from handforhand.client import errors
from handforhand.client.retries import Backoff

T = TypeVar("T")

SILENCE_SECONDS: Final = 15


class Resuming(Generic[T]):
    def __init__(self, open: Callable[[str], Awaitable[Any]], cursor: str, patience: float) -> None:
        """`open` starts a call that begins after a cursor."""
        self.cursor = cursor
        self.call: Any = None
        self._open, self._backoff = open, Backoff(patience)

    async def read(self) -> T | None:
        """None when there is nothing more to tell."""
        while True:
            try:
                async with asyncio.timeout(SILENCE_SECONDS):
                    self.call = self.call or await self._open(self.cursor)
                    message = await self.call.read()
            except grpc.aio.AioRpcError as error:
                self.close()
                await self._backoff.after(errors.from_status(error))
            except TimeoutError:
                self.close()
                await self._backoff.after(errors.silence(SILENCE_SECONDS))
            except asyncio.CancelledError:
                self.close()
                raise
            else:
                self._backoff.reset()
                if message is grpc.aio.EOF:
                    return None
                self.cursor = message.cursor or self.cursor
                return message  # type: ignore[no-any-return]

    def close(self) -> None:
        if self.call:
            self.call.cancel()
        self.call = None
