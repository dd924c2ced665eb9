"""The gateway's one pub/sub connection. It is only the fast path: it may miss messages."""

import asyncio
from typing import Final, Protocol

from redis.asyncio import Connection
from redis.exceptions import RedisError

from handforhand.runtime.outbox import Outbox
from handforhand.runtime.store import Command, Store

_RECONNECT_SECONDS: Final = 0.2
_PING_SECONDS: Final = 2  # well within the connection's timeout, which notices a dead server


class Listener(Protocol):
    def subscribed(self) -> None:
        """Every message from now on will be heard. Earlier ones may have been missed."""

    def heard(self, message: bytes) -> None: ...


class Subscriber:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._listeners: dict[bytes, Listener] = {}
        self._outbox: Outbox[Command] = Outbox()

    def subscribe(self, channel: str, listener: Listener) -> None:
        self._listeners[channel.encode()] = listener
        self._outbox.put(("SSUBSCRIBE", channel))

    def unsubscribe(self, channel: str) -> None:
        del self._listeners[channel.encode()]
        self._outbox.put(("SUNSUBSCRIBE", channel))

    async def run(self) -> None:
        while True:
            connection = self._store.new_connection()
            try:
                await self._listen(connection)
            except* (RedisError, OSError):
                pass
            finally:
                await connection.disconnect(nowait=True)
            await asyncio.sleep(_RECONNECT_SECONDS)

    async def _listen(self, connection: Connection) -> None:
        await connection.connect()  # type: ignore[no-untyped-call]
        self._outbox = Outbox()
        for channel in self._listeners:
            self._outbox.put(("SSUBSCRIBE", channel))
        async with asyncio.TaskGroup() as group:
            group.create_task(self._ping())
            async for commands in self._outbox.batches_while(self._hear(connection)):
                if not connection.is_connected:  # sending would quietly open another
                    raise ConnectionResetError
                await connection.send_packed_command(connection.pack_commands(commands))

    async def _ping(self) -> None:
        while True:
            await asyncio.sleep(_PING_SECONDS)
            self._outbox.put(("PING",))

    async def _hear(self, connection: Connection) -> None:
        while True:
            match await connection.read_response():
                case [b"smessage", channel, message] if channel in self._listeners:
                    self._listeners[channel].heard(message)
                case [b"ssubscribe", channel, _] if channel in self._listeners:
                    self._listeners[channel].subscribed()
