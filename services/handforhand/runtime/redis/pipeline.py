"""One connection to one server. Commands that are waiting at the same moment share a round trip."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Final, TypeAlias

from redis.asyncio import Connection
from redis.exceptions import (
    AskError,
    ClusterError,
    MasterDownError,
    NoPermissionError,
    NoScriptError,
    OutOfMemoryError,
    ReadOnlyError,
    RedisError,
    ResponseError,
    TryAgainError,
)

from handforhand.runtime.process.tasks import Tasks
from handforhand.runtime.redis.line import Line, Reader, packed
from handforhand.runtime.redis.location import UnusableStore
from handforhand.runtime.redis.rights import READS
from handforhand.runtime.rpc.failures import Unavailable

Word: TypeAlias = str | bytes | int
Command: TypeAlias = tuple[Word, ...]

_MOST_IN_A_PIPELINE: Final = 500
_REPLICATION_MILLIS: Final = 1000
_USUAL_TIMEOUT_SECONDS: Final = 5
_CHECKED_FOR_SECONDS: Final = 30
_REDIRECTS: Final = (AskError, TryAgainError)
# How those errors begin that are the server's and not a key's, and have no class in redis-py.
_OF_THE_SERVER: Final = ("BUSY", "ACL", "The user executing", "Script attempted to access a non")


class StoreUnavailable(Unavailable):
    def __init__(self, cause: object) -> None:
        super().__init__(f"Redis is not answering: {cause}")


class StoreFull(StoreUnavailable):
    def __init__(self) -> None:
        Unavailable.__init__(self, "Redis is out of memory: play goes on once it has room")


class StoreReadOnly(StoreUnavailable):
    def __init__(self, cause: object) -> None:
        Unavailable.__init__(self, f"Redis is refusing writes: {cause}")


class StoreUnfit(StoreUnavailable):
    def __init__(self, cause: UnusableStore) -> None:
        Unavailable.__init__(self, str(cause))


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
    await connection.send_packed_command(packed(commands))


@dataclass(slots=True)
class Call:
    command: Command
    reply: asyncio.Future[Any]
    replicas: int = 0  # that must confirm it before it is answered
    again: bool = False  # its sender is following a redirect, and is to hear of the next
    asking: bool = False  # that redirect was an ASK

    def answer(self, outcome: Any) -> None:
        if self.reply.done():
            return
        if isinstance(outcome, Exception):
            self.reply.set_exception(outcome)
        else:
            self.reply.set_result(outcome)


class Pipeline:
    def __init__(
        self,
        connection: Connection,
        tasks: Tasks,
        check: Callable[[Connection], Awaitable[None]],
        on_failure: Callable[[Exception], None],
        on_redirect: Callable[[list[Call]], None],
    ) -> None:
        self._connection, self._tasks = connection, tasks
        self._check, self._on_failure, self._on_redirect = check, on_failure, on_redirect
        self._patience = untimed(connection)
        self._waiting: list[Call] = []
        self._batch: list[Call] = []  # under way
        self._line: Line | None = None
        self._sending = self._demoted = False
        self._checked_until = 0.0

    def post(self, call: Call) -> None:
        self._waiting.append(call)
        if not self._sending:
            self._sending = True
            call.reply.get_loop().call_soon(self._send_next)

    async def close(self) -> None:
        """What is under way fails."""
        failure = StoreUnavailable("its primary has changed")
        self._answer_all(self._waiting, failure)
        self._waiting = []
        if self._line:
            self._line.fail(failure)
        await self._connection.disconnect(nowait=True)

    def _send_next(self, error: Exception | None = None) -> None:
        """`error` is how the last batch failed."""
        if error:
            self._answer_all(self._batch, self._as_failure(error))
        self._batch = self._waiting[:_MOST_IN_A_PIPELINE]
        del self._waiting[:_MOST_IN_A_PIPELINE]
        line, self._sending = self._line, bool(self._batch)
        if not self._batch:
            return
        if line and line.is_open and not self._demoted and time.monotonic() < self._checked_until:
            self._send(line)
        else:
            self._tasks.spawn(self._check_and_send())

    async def _check_and_send(self) -> None:
        line, self._line = self._line, None
        try:
            if line:
                line.give_back()
                if self._demoted or not line.is_open:  # a new one finds where the address leads now
                    await self._connection.disconnect(nowait=True)
            self._demoted = False
            async with asyncio.timeout(self._patience):
                await self._check(self._connection)
            self._checked_until = time.monotonic() + _CHECKED_FOR_SECONDS
            self._line = Line(self._connection, self._patience, self._send_next)
        except Exception as error:  # redis-py has several, if it is closed during a read
            await self._connection.disconnect(nowait=True)
            self._send_next(error)
        else:
            self._send(self._line)

    def _send(self, line: Line) -> None:
        commands: list[Command] = []
        wanted = 0
        for call in self._batch:
            commands += (("ASKING",), call.command) if call.asking else (call.command,)
            wanted = max(wanted, call.replicas)
        if wanted:
            commands.append(("WAIT", wanted, _REPLICATION_MILLIS))
        try:
            line.ask(commands, self._read(wanted))
        except Exception as error:
            line.fail(error)  # it hears nothing of a socket that was lost before it was borrowed
            self._send_next(error)

    def _read(self, wanted: int) -> Reader:
        held: list[tuple[Call, Any]] = []
        redirected: list[Call] = []
        for call in self._batch:
            if call.asking:
                self._outcome((yield))
            outcome = self._outcome((yield))
            # A read behind a redirected command goes round with it, and so keeps its place.
            follows = isinstance(outcome, _REDIRECTS) or (redirected and call.command[0] in READS)
            if follows and not call.again:
                redirected.append(call)
            elif call.replicas and not isinstance(outcome, Exception):
                held.append((call, outcome))
            else:
                self._answer(call, outcome)
        if wanted:
            confirmed = self._outcome((yield))
            confirmed = 0 if isinstance(confirmed, Exception) else confirmed
            for call, outcome in held:
                self._answer(
                    call, outcome if confirmed >= wanted else NotReplicated(confirmed, wanted)
                )
        if redirected:
            self._on_redirect(redirected)

    def _outcome(self, reply: Any) -> Any:
        if not isinstance(reply, RedisError) or isinstance(reply, (NoScriptError, *_REDIRECTS)):
            return reply
        if not isinstance(reply, ResponseError):  # the connection's trouble, and not the command's
            raise reply
        self._demoted |= _is_a_replicas(reply)
        return _as_refusal(reply)

    def _as_failure(self, error: Exception) -> StoreUnavailable:
        if isinstance(error, TimeoutError):
            return StoreUnavailable(f"no reply in {self._patience:g} s")
        if isinstance(error, UnusableStore):
            return StoreUnfit(error)
        return error if isinstance(error, StoreUnavailable) else StoreUnavailable(error)

    def _answer_all(self, calls: list[Call], error: Exception) -> None:
        for call in calls:
            self._answer(call, error)

    def _answer(self, call: Call, outcome: Any) -> None:
        if isinstance(outcome, Unavailable):
            self._on_failure(outcome)
        call.answer(outcome)


def _is_a_replicas(error: RedisError) -> bool:
    return isinstance(error, ReadOnlyError | MasterDownError)


def _as_refusal(error: RedisError) -> Unavailable:
    if isinstance(error, OutOfMemoryError):
        return StoreFull()
    if _is_a_replicas(error) or str(error).startswith(("MISCONF", "NOREPLICAS")):
        return StoreReadOnly(error)
    if isinstance(error, ClusterError | NoPermissionError) or str(error).startswith(_OF_THE_SERVER):
        return StoreUnavailable(f"{type(error).__name__} {error}")
    return KeyUnusable(f"Redis cannot use a key: {error}")
