"""The connection to Redis. Commands that are waiting at the same moment share one round trip."""

import asyncio
import hashlib
import time
from typing import Any, Final, TypeAlias

import redis.asyncio as redis
import structlog
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import NoScriptError, RedisError

from handforhand.engine.units import Millis
from handforhand.runtime.failures import Unavailable
from handforhand.runtime.tasks import Tasks

Word: TypeAlias = str | bytes | int
Command: TypeAlias = tuple[Word, ...]

_MOST_IN_A_PIPELINE: Final = 500
_CLOCK_SYNC_SECONDS: Final = 10

log = structlog.get_logger()


class StoreUnavailable(Unavailable):
    def __init__(self, cause: Exception) -> None:
        super().__init__(f"Redis is not answering or is refusing: {cause}")


class UnusableStore(Exception):
    pass


class Script:
    def __init__(self, source: str) -> None:
        self.source = source
        self.sha = hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()


class Store:
    def __init__(self, url: str, tasks: Tasks) -> None:
        # No retries: after a lost reply, only the caller knows whether it is safe to ask again.
        try:
            self._pool = redis.ConnectionPool.from_url(url, retry=Retry(NoBackoff(), 0), protocol=2)
        except ValueError as error:
            raise UnusableStore(f"the Redis URL cannot be used: {error}") from None
        self._connection = self.new_connection()
        self._tasks = tasks
        self._waiting: list[tuple[Command, asyncio.Future[Any]]] = []
        self._sending = False
        self._reachable = True
        self._clock_offset = time.time() - time.monotonic()

    def new_connection(self) -> redis.Connection:
        return self._pool.make_connection()  # type: ignore[no-untyped-call,no-any-return]

    async def open(self) -> None:
        """Waits for Redis, which may be starting too."""
        while True:
            try:
                await self._sync_clock()
                memory = (await self.call("INFO", "memory")).decode()
                break
            except StoreUnavailable:
                await asyncio.sleep(0.2)
        if "maxmemory_policy:noeviction" not in memory:
            raise UnusableStore(
                "Redis could evict hands in play: set maxmemory-policy to noeviction"
            )
        self._tasks.repeat(_CLOCK_SYNC_SECONDS, self._sync_clock)

    async def close(self) -> None:
        await self._connection.disconnect(nowait=True)

    def now(self) -> Millis:
        """Redis's time, so that every replica agrees."""
        return int((time.monotonic() + self._clock_offset) * 1000)

    async def sleep_until(self, moment: Millis) -> None:
        if (wait := moment - self.now()) > 0:
            await asyncio.sleep((wait + 2) / 1000)  # the loop's timers may be a millisecond early

    def call(self, *command: Word) -> asyncio.Future[Any]:
        """Commands run in the order of these calls. The reply is as Redis sent it."""
        reply = asyncio.get_running_loop().create_future()
        self._waiting.append((command, reply))
        if not self._sending:
            self._sending = True
            self._tasks.spawn(self._send_all())
        return reply

    async def run(self, script: Script, keys: list[Word], arguments: list[Word]) -> Any:
        try:
            return await self.call("EVALSHA", script.sha, len(keys), *keys, *arguments)
        except NoScriptError:
            return await self.call("EVAL", script.source, len(keys), *keys, *arguments)

    async def _send_all(self) -> None:
        try:
            while batch := self._waiting[:_MOST_IN_A_PIPELINE]:
                del self._waiting[: len(batch)]
                await self._send(batch)
        finally:
            self._sending = False

    async def _send(self, batch: list[tuple[Command, asyncio.Future[Any]]]) -> None:
        connection = self._connection
        try:
            await connection.send_packed_command(connection.pack_commands(c for c, _ in batch))
            for _, reply in batch:
                try:
                    _settle(reply, await connection.read_response())
                except NoScriptError as error:
                    _settle(reply, error)
                except redis.ResponseError as error:
                    log.warning("redis refused a command", cause=str(error))
                    _settle(reply, StoreUnavailable(error))
        except (RedisError, OSError) as error:
            await connection.disconnect(nowait=True)
            for _, reply in batch:
                _settle(reply, StoreUnavailable(error))
            if self._reachable:
                log.warning("redis is unreachable", cause=str(error))
            self._reachable = False
        else:
            if not self._reachable:
                log.info("redis is back")
            self._reachable = True

    async def _sync_clock(self) -> None:
        asked = time.monotonic()
        seconds, microseconds = map(int, await self.call("TIME"))
        answered = time.monotonic()
        # Redis read its clock between those two moments. Move ours no further than that proves.
        theirs = seconds + microseconds / 1e6
        self._clock_offset = min(max(self._clock_offset, theirs - answered), theirs - asked)


def _settle(reply: asyncio.Future[Any], outcome: Any) -> None:
    if reply.done():
        return
    if isinstance(outcome, Exception):
        reply.set_exception(outcome)
    else:
        reply.set_result(outcome)
