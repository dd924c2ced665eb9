"""The socket of a connection that redis-py has opened, borrowed for round trips.

Through redis-py, each would pass a task, a timer and a dozen coroutines, which cost more than
the system calls. Here a reply goes from the socket to its reader in one step.
"""

import asyncio
import contextvars
from collections.abc import Callable, Generator, Iterable
from typing import Any, Final, TypeAlias

import hiredis
from redis.asyncio import Connection
from redis.asyncio.connection import DefaultParser

Reader: TypeAlias = Generator[None, Any, None]  # is sent each reply, and ends with the last

_pack: Final[Callable[[Any], bytes]] = hiredis.pack_command


def packed(commands: Iterable[object]) -> bytes:
    """redis-py's own packing encodes word by word in Python, at ten times the cost."""
    return b"".join(map(_pack, commands))


class Line(asyncio.Protocol):
    def __init__(
        self, connection: Connection, patience: float, then: Callable[[Exception | None], None]
    ) -> None:
        """Each round trip ends in `then`, with its error if it failed."""
        self._transport: Any = connection._writer.transport  # type: ignore[union-attr]
        self._owner: asyncio.BaseProtocol = self._transport.get_protocol()
        self._transport.set_protocol(self)
        self._parser = hiredis.Reader(replyError=DefaultParser.parse_error)
        self._loop, self._patience, self._then = asyncio.get_running_loop(), patience, then
        self.is_open = True
        self._reader: Reader | None = None
        self._deadline = 0.0
        self._timer: asyncio.TimerHandle | None = None

    def ask(self, commands: Iterable[object], reader: Reader) -> None:
        self._transport.write(packed(commands))
        next(reader)
        self._reader, self._deadline = reader, self._loop.time() + self._patience
        if self._timer is None:
            self._watch()

    def give_back(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self.is_open:
            self._transport.set_protocol(self._owner)

    def data_received(self, data: bytes) -> None:
        try:
            self._parser.feed(data)
            while (reply := self._parser.gets()) is not False:
                if self._reader is None:
                    raise ConnectionError("it sent what nobody asked for")
                self._reader.send(reply)
        except StopIteration:
            self._reader = None
            self._then(None)
        except Exception as error:
            self.fail(error)

    def connection_lost(self, exc: Exception | None) -> None:
        self.is_open = False
        self._owner.connection_lost(exc)
        self.fail(exc or ConnectionError("it closed the connection"))

    def fail(self, error: Exception) -> None:
        if self.is_open:
            self.is_open = False
            self._transport.abort()
        if self._reader:
            self._reader = None
            self._then(error)

    def _watch(self) -> None:
        """One timer serves all the round trips that end before it does."""
        self._timer = None
        if self._reader is None:
            return
        if (left := self._deadline - self._loop.time()) > 0:
            self._timer = self._loop.call_later(left, self._watch, context=contextvars.Context())
        else:
            self.fail(TimeoutError())
