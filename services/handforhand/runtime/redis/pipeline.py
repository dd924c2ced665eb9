"""One connection to one server. Commands that are waiting at the same moment share a round trip."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Final, TypeAlias

import hiredis
from redis.asyncio import Connection
from redis.exceptions import (
    AskError,
    ClusterError,
    NoPermissionError,
    NoScriptError,
    OutOfMemoryError,
    ReadOnlyError,
    RedisError,
    ResponseError,
    TryAgainError,
)

from handforhand.runtime.process.tasks import Tasks
from handforhand.runtime.rpc.failures import Unavailable

Word: TypeAlias = str | bytes | int
Command: TypeAlias = tuple[Word, ...]

_MOST_IN_A_PIPELINE: Final = 500
_REPLICATION_MILLIS: Final = 1000
_USUAL_TIMEOUT_SECONDS: Final = 5
_OF_THE_SERVER: Final = (AskError, ClusterError, NoPermissionError, TryAgainError)


class StoreUnavailable(Unavailable):
    def __init__(self, cause: object) -> None:
        super().__init__(f"Redis is not answering: {cause}")


class StoreFull(StoreUnavailable):
    def __init__(self) -> None:
        Unavailable.__init__(self, "Redis is out of memory: play goes on once it has room")


class StoreReadOnly(StoreUnavailable):
    def __init__(self, cause: object) -> None:
        Unavailable.__init__(self, f"Redis is refusing writes: {cause}")


class NotReplicated(StoreUnavailable):
    def __init__(self, confirmed: int, wanted: int) -> None:
        Unavailable.__init__(self, f"only {confirmed} of {wanted} Redis replicas have confirmed it")


class KeyUnusable(Unavailable):
    """Redis is well, but a key is not as we left it."""


def untimed(connection: Connection) -> float:
    """Takes its timeout for the caller to keep: redis-py would set a timer for every reply."""
    seconds, connection.socket_timeout = connection.socket_timeout, None
    return seconds or _USUAL_TIMEOUT_SECONDS


async def send(connection: Connection, commands: list[Command]) -> None:
    """redis-py's own packing encodes word by word in Python, at ten times the cost."""
    pack: Callable[[Any], bytes] = hiredis.pack_command
    await connection.send_packed_command(b"".join(map(pack, commands)))


@dataclass(slots=True)
class Call:
    command: Command
    reply: asyncio.Future[Any]
    replicas: int = 0  # that must confirm it before it is answered


class Pipeline:
    def __init__(
        self, connection: Connection, tasks: Tasks, on_failure: Callable[[Exception], None]
    ) -> None:
        self._connection, self._tasks, self._on_failure = connection, tasks, on_failure
        self._patience = untimed(connection)
        self._waiting: list[Call] = []
        self._sending = False

    def post(self, call: Call) -> None:
        self._waiting.append(call)
        if not self._sending:
            self._sending = True
            self._tasks.spawn(self._send_all())

    async def close(self) -> None:
        """What is under way fails."""
        self._answer_all(self._waiting, StoreUnavailable("its primary has changed"))
        self._waiting = []
        await self._connection.disconnect(nowait=True)

    async def _send_all(self) -> None:
        try:
            while batch := self._waiting[:_MOST_IN_A_PIPELINE]:
                del self._waiting[: len(batch)]
                try:
                    async with asyncio.timeout(self._patience):
                        await self._send(batch)
                except TimeoutError:
                    await self._connection.disconnect(nowait=True)
                    self._answer_all(batch, StoreUnavailable(f"no reply in {self._patience:g} s"))
                except Exception as error:  # redis-py has several, if it is closed during a read
                    await self._connection.disconnect(nowait=True)
                    self._answer_all(batch, StoreUnavailable(error))
        finally:
            self._sending = False

    async def _send(self, batch: list[Call]) -> None:
        commands = [call.command for call in batch]
        if wanted := max(call.replicas for call in batch):
            commands.append(("WAIT", wanted, _REPLICATION_MILLIS))
        await send(self._connection, commands)
        held = []
        for call in batch:
            outcome = await self._read()
            if call.replicas and not isinstance(outcome, Exception):
                held.append((call, outcome))
            else:
                self._answer(call, outcome)
        if wanted:
            confirmed = await self._read()
            confirmed = 0 if isinstance(confirmed, Exception) else confirmed
            for call, outcome in held:
                self._answer(
                    call, outcome if confirmed >= wanted else NotReplicated(confirmed, wanted)
                )

    async def _read(self) -> Any:
        try:
            return await self._connection.read_response()
        except NoScriptError as error:
            return error
        except ResponseError as error:
            return _as_refusal(error)

    def _answer_all(self, calls: list[Call], error: Exception) -> None:
        for call in calls:
            self._answer(call, error)

    def _answer(self, call: Call, outcome: Any) -> None:
        if isinstance(outcome, Unavailable):
            self._on_failure(outcome)
        if call.reply.done():
            return
        if isinstance(outcome, Exception):
            call.reply.set_exception(outcome)
        else:
            call.reply.set_result(outcome)


def _as_refusal(error: RedisError) -> Unavailable:
    if isinstance(error, OutOfMemoryError):
        return StoreFull()
    if isinstance(error, ReadOnlyError) or str(error).startswith(("MISCONF", "NOREPLICAS")):
        return StoreReadOnly(error)
    if isinstance(error, _OF_THE_SERVER) or str(error).startswith(("BUSY", "MASTERDOWN", "ACL")):
        return StoreUnavailable(f"{type(error).__name__} {error}")
    return KeyUnusable(f"Redis cannot use a key: {error}")
