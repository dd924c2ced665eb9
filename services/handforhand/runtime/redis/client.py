"""Sending each command to the server that has its key."""

import asyncio
import hashlib
import math
import re
import time
from collections import defaultdict
from contextlib import suppress
from functools import partial
from typing import Any, Final

import structlog
from redis.asyncio import Connection
from redis.exceptions import NoScriptError, RedisError

from handforhand.runtime.process.tasks import Tasks
from handforhand.runtime.redis.files import rewrite
from handforhand.runtime.redis.fitness import Info, Terms, parsed
from handforhand.runtime.redis.location import Address, Location, UnusableStore
from handforhand.runtime.redis.pipeline import (
    Call,
    Command,
    Pipeline,
    StoreUnavailable,
    StoreUnfit,
    Word,
)
from handforhand.runtime.redis.redirects import Redirects
from handforhand.runtime.redis.topology import Topology, brief_connection, discover, slot_of
from handforhand.runtime.rpc.failures import Unavailable

_LOOK_AROUND_SECONDS: Final = 0.25
_TOPOLOGY_KEPT_SECONDS: Final = 1
_QUIET_SECONDS: Final = 5  # between warnings
_COUNT_REPLICAS_SECONDS: Final = 1

log = structlog.get_logger()


class Script:
    def __init__(self, source: str) -> None:
        self.source = source
        self.sha = hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()


class Redis:
    def __init__(
        self, url: str, tasks: Tasks, wait_for_replicas: int = 0, durability_elsewhere: bool = False
    ) -> None:
        self.failed_at = -math.inf  # when the server last did, by the monotonic clock
        self._location, self._tasks = Location.parse(url), tasks
        self.topology = Topology.of_one(self._location.seeds[0])
        self._pipelines: dict[Address, Pipeline] = {}
        self._looked_at = self._look_by = self._warned_at = -math.inf
        self._logs_failures = False  # whoever only checks is told by an exception
        self._terms = Terms(wait_for_replicas, durability_elsewhere)
        self._servers: dict[Address, Info] = {}  # as each was when it was last checked
        self._replicas_wanted: dict[Address, int] = {}
        self._redirects = Redirects(self._send, self._look_soon, self._failed)

    async def open(self) -> None:
        """Waits for Redis, which may be starting too."""
        while True:
            try:
                await self.check()
                break
            except StoreUnavailable as error:
                self._logs_failures = True
                self._failed(error)
                await asyncio.sleep(_LOOK_AROUND_SECONDS)
        self._logs_failures = True
        self._tasks.repeat(_COUNT_REPLICAS_SECONDS, self._count_replicas)
        if self._finds_its_primaries:
            self._tasks.repeat(_LOOK_AROUND_SECONDS, self._look_around)

    async def check(self) -> None:
        self.topology = await discover(self._location)
        try:
            for primary in sorted(self.topology.primaries):
                await self._post(primary, ("PING",))
        except StoreUnfit as error:
            raise UnusableStore(str(error)) from None
        if self._finds_its_primaries:  # better to hear of it now than in a failover
            for info in list(self._servers.values()):
                for replica in _replicas_in(info):
                    with suppress(RedisError, OSError):
                        async with brief_connection(self._location, replica) as connection:
                            await self._terms.check_replica(connection)

    async def close(self) -> None:
        while self._pipelines:
            await self._pipelines.popitem()[1].close()

    def new_connection(self, primary: Address) -> Connection:
        return self._location.connection(primary)

    def server_at(self, primary: Address) -> str:
        """Changes when that address has come to lead to another process."""
        return self._servers.get(primary, {}).get("run_id", "")

    async def time(self) -> float:
        """Always the same node's, in seconds."""
        seconds, microseconds = await self._post(self.topology.ranges[0][1], ("TIME",))
        return int(seconds) + int(microseconds) / 1e6

    async def infos(self) -> list[Info]:
        """Each primary's."""
        asking = (self._post(primary, ("INFO",)) for primary in self.topology.primaries)
        return list(map(parsed, await asyncio.gather(*asking)))

    async def rewrite_files(self) -> None:
        """Has each primary that allows it begin to rewrite its append-only file."""
        for primary in self.topology.primaries:
            with suppress(RedisError, OSError):
                async with brief_connection(self._location, primary) as connection:
                    await rewrite(connection)

    def call(self, *command: Word) -> asyncio.Future[Any]:
        """Its key comes second. Reads of one hash tag that are asked for together run in order."""
        return self._post(self.topology.home_of(command[1]), command)

    async def run(
        self, script: Script, keys: list[Word], arguments: list[Word], durable: bool = False
    ) -> Any:
        """A `durable` script is answered only once the replicas that we wait for have it."""
        home, rest = self.topology.home_of(keys[0]), (len(keys), *keys, *arguments)
        replicas = self._replicas_at(home) if durable else 0
        try:
            return await self._post(home, ("EVALSHA", script.sha, *rest), replicas)
        except NoScriptError:
            return await self._post(home, ("EVAL", script.source, *rest), replicas)

    @property
    def waits_for_replicas(self) -> bool:
        return any(self._replicas_wanted.values())

    def _replicas_at(self, primary: Address) -> int:
        return self._replicas_wanted.get(primary, self._terms.wait_for_replicas)

    async def _count_replicas(self) -> None:
        """Each by itself: a machine that is lost may have had one primary and another's replica."""
        for former in self._replicas_wanted.keys() - self.topology.primaries:
            del self._replicas_wanted[former]
        for primary in self.topology.primaries:
            self._tasks.spawn(self._count_replicas_of(primary))

    async def _count_replicas_of(self, primary: Address) -> None:
        with suppress(Unavailable):
            info = parsed(await self._post(primary, ("INFO", "replication")))
            self._replicas_wanted[primary] = self._terms.replicas_wanted(info)

    @property
    def _finds_its_primaries(self) -> bool:
        return self.topology.is_cluster or bool(self._location.sentinel_name)

    def _post(self, primary: Address, command: Command, replicas: int = 0) -> asyncio.Future[Any]:
        reply = asyncio.get_running_loop().create_future()
        return self._send(primary, Call(command, reply, replicas))

    def _send(self, primary: Address, call: Call) -> asyncio.Future[Any]:
        pipeline = self._pipelines.get(primary)
        if pipeline is None:
            pipeline = self._pipelines[primary] = Pipeline(
                self.new_connection(primary),
                self._tasks,
                check=partial(self._check, primary),
                on_failure=self._failed,
                on_redirect=partial(self._redirected, primary),
            )
        pipeline.post(call)
        return call.reply

    async def _check(self, primary: Address, connection: Connection) -> None:
        info = self._servers[primary] = await self._terms.check_primary(connection)
        self._replicas_wanted[primary] = self._terms.replicas_wanted(info)

    def _redirected(self, primary: Address, calls: list[Call]) -> None:
        by_slot = defaultdict(list)
        for call in calls:
            is_script = call.command[0] in ("EVAL", "EVALSHA")
            by_slot[slot_of(call.command[3 if is_script else 1])].append(call)
        for of_a_slot in by_slot.values():
            self._tasks.spawn(self._redirects.follow(primary, of_a_slot))

    def _look_soon(self) -> None:
        self._look_by = -math.inf

    def _failed(self, error: Exception) -> None:
        now = time.monotonic()
        if isinstance(error, StoreUnavailable):
            self.failed_at = now
        if self._logs_failures and now - self._warned_at > _QUIET_SECONDS:
            self._warned_at = now
            if isinstance(error, StoreUnfit):
                log.error("redis is unfit", cause=str(error))
            else:
                log.warning("redis is failing", cause=str(error))

    async def _look_around(self) -> None:
        """A failover makes commands fail until this has seen it."""
        now, failing = time.monotonic(), self.failed_at >= self._looked_at
        if not failing and now < self._look_by:
            return
        self._looked_at, self._look_by = now, now + _TOPOLOGY_KEPT_SECONDS
        known = self.topology
        self.topology = found = await discover(self._location, known, doubted=failing)
        if found != known:
            log.info("redis has changed", primaries=sorted(found.primaries))
            for primary in self._pipelines.keys() - found.primaries:
                await self._pipelines.pop(primary).close()


def _replicas_in(info: Info) -> list[Address]:
    lines = (re.match(r"ip=([^,]+),port=(\d+)", line) for line in info.values())
    return [(line[1], int(line[2])) for line in lines if line]


async def probe(url: str, durability_elsewhere: bool = False) -> Topology:
    """One try at reaching a store and checking that it will do."""
    tasks = Tasks()
    redis = Redis(url, tasks, durability_elsewhere=durability_elsewhere)
    try:
        await redis.check()
    finally:
        await redis.close()
        await tasks.close()
    return redis.topology
