"""Sending each command to the server that has its key."""

import asyncio
import hashlib
import math
import time
from typing import Any, Final

import structlog
from redis.asyncio import Connection
from redis.exceptions import NoScriptError

from handforhand.runtime.process.tasks import Tasks
from handforhand.runtime.redis.location import Address, Location, UnusableStore
from handforhand.runtime.redis.pipeline import Call, Command, Pipeline, StoreUnavailable, Word
from handforhand.runtime.redis.topology import Topology, discover

_OLDEST_VERSION: Final = 7
_LOOK_AROUND_SECONDS: Final = 0.25
_TOPOLOGY_KEPT_SECONDS: Final = 1
_QUIET_SECONDS: Final = 5  # between warnings

log = structlog.get_logger()


class Script:
    def __init__(self, source: str) -> None:
        self.source = source
        self.sha = hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()


class Redis:
    def __init__(self, url: str, tasks: Tasks, wait_for_replicas: int = 0) -> None:
        self.wait_for_replicas = wait_for_replicas
        self.failed_at = -math.inf  # when the server last did, by the monotonic clock
        self._location, self._tasks = Location.parse(url), tasks
        self.topology = Topology.of_one(self._location.seeds[0])
        self._pipelines: dict[Address, Pipeline] = {}
        self._looked_at = self._warned_at = -math.inf

    async def open(self) -> None:
        """Waits for Redis, which may be starting too."""
        while True:
            try:
                await self.check()
                break
            except StoreUnavailable as error:
                self._failed(error)
                await asyncio.sleep(_LOOK_AROUND_SECONDS)
        if self.topology.is_cluster or self._location.sentinel_name:
            self._tasks.repeat(_LOOK_AROUND_SECONDS, self._look_around)

    async def check(self) -> None:
        self.topology = await discover(self._location, None)
        for primary in self.topology.primaries:
            info = (await self._post(primary, ("INFO", "server", "memory"))).decode()
            said = dict(line.split(":", 1) for line in info.splitlines() if ":" in line)
            if int(said["redis_version"].partition(".")[0]) < _OLDEST_VERSION:
                raise UnusableStore(f"Redis {said['redis_version']} is too old: it must be 7.0+")
            if said["maxmemory_policy"] != "noeviction":
                raise UnusableStore("Redis could evict hands: set maxmemory-policy to noeviction")

    async def close(self) -> None:
        while self._pipelines:
            await self._pipelines.popitem()[1].close()

    def new_connection(self, primary: Address) -> Connection:
        return self._location.connection(primary)

    async def time(self) -> float:
        """Always the same node's, in seconds."""
        seconds, microseconds = await self._post(self.topology.ranges[0][1], ("TIME",))
        return int(seconds) + int(microseconds) / 1e6

    def call(self, *command: Word) -> asyncio.Future[Any]:
        """Its key comes second. Commands for one hash tag run in the order of these calls."""
        return self._post(self.topology.home_of(command[1]), command)

    async def run(
        self, script: Script, keys: list[Word], arguments: list[Word], durable: bool = False
    ) -> Any:
        """A `durable` script is answered only once the replicas that we wait for have it."""
        home, rest = self.topology.home_of(keys[0]), (len(keys), *keys, *arguments)
        replicas = self.wait_for_replicas if durable else 0
        try:
            return await self._post(home, ("EVALSHA", script.sha, *rest), replicas)
        except NoScriptError:
            return await self._post(home, ("EVAL", script.source, *rest), replicas)

    def _post(self, primary: Address, command: Command, replicas: int = 0) -> asyncio.Future[Any]:
        pipeline = self._pipelines.get(primary)
        if pipeline is None:
            pipeline = self._pipelines[primary] = Pipeline(
                self.new_connection(primary), self._tasks, self._failed
            )
        reply = asyncio.get_running_loop().create_future()
        pipeline.post(Call(command, reply, replicas))
        return reply

    def _failed(self, error: Exception) -> None:
        now = time.monotonic()
        if isinstance(error, StoreUnavailable):
            self.failed_at = now
        if now - self._warned_at > _QUIET_SECONDS:
            self._warned_at = now
            log.warning("redis is failing", cause=str(error))

    async def _look_around(self) -> None:
        """A failover or a moved slot makes commands fail until this has seen it."""
        now = time.monotonic()
        if self.failed_at < self._looked_at and now - self._looked_at < _TOPOLOGY_KEPT_SECONDS:
            return
        self._looked_at = now
        found = await discover(self._location, self.topology)
        if found != self.topology:
            log.info("redis has changed", primaries=sorted(found.primaries))
            self.topology = found
            for primary in self._pipelines.keys() - found.primaries:
                await self._pipelines.pop(primary).close()


async def probe(url: str) -> Topology:
    """One try at reaching a store and checking that it will do."""
    tasks = Tasks()
    redis = Redis(url, tasks)
    try:
        await redis.check()
    finally:
        await redis.close()
        await tasks.close()
    return redis.topology
