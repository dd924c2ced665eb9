"""Sending each command to the server that has its key, and telling the time."""

import asyncio
import hashlib
import time
from typing import Any, Final

import structlog
from redis.asyncio import Connection
from redis.exceptions import NoScriptError

from handforhand.engine.units import SECOND, Millis
from handforhand.runtime.store.lane import Call, Command, Lane, StoreUnavailable, Word
from handforhand.runtime.store.location import Address, Location, UnusableStore
from handforhand.runtime.store.topology import Topology, discover
from handforhand.runtime.tasks import Tasks

_OLDEST_VERSION: Final = 7
_CLOCK_SYNC_SECONDS: Final = 10
_LOOK_AROUND_SECONDS: Final = 0.25
_TOPOLOGY_KEPT: Final[Millis] = SECOND
_QUIET_BETWEEN_WARNINGS: Final[Millis] = 5 * SECOND

log = structlog.get_logger()


class Script:
    def __init__(self, source: str) -> None:
        self.source = source
        self.sha = hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest()


class Store:
    def __init__(self, url: str, tasks: Tasks, wait_for_replicas: int = 0) -> None:
        self.wait_for_replicas = wait_for_replicas
        self.failed_at: Millis = 0  # when a command last did
        self._location, self._tasks = Location.parse(url), tasks
        self.topology = Topology.of_one(self._location.seeds[0])
        self._lanes: dict[Address, Lane] = {}
        self._looked_at: Millis = 0
        self._warned_at: Millis = 0
        self._clock_offset = time.time() - time.monotonic()

    async def open(self) -> None:
        """Waits for Redis, which may be starting too."""
        while True:
            try:
                await self.check()
                break
            except StoreUnavailable as error:
                self._failed(error)
                await asyncio.sleep(_LOOK_AROUND_SECONDS)
        self._tasks.repeat(_CLOCK_SYNC_SECONDS, self._sync_clock)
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
        await self._sync_clock()

    async def close(self) -> None:
        while self._lanes:
            await self._lanes.popitem()[1].close()

    def new_connection(self, primary: Address) -> Connection:
        return self._location.connection(primary)

    def now(self) -> Millis:
        """Redis's time, so that every replica agrees."""
        return int((time.monotonic() + self._clock_offset) * 1000)

    async def sleep_until(self, moment: Millis) -> None:
        if (wait := moment - self.now()) > 0:
            await asyncio.sleep((wait + 2) / 1000)  # the loop's timers may be a millisecond early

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
        lane = self._lanes.get(primary)
        if lane is None:
            lane = self._lanes[primary] = Lane(
                self.new_connection(primary), self._tasks, self._failed
            )
        reply = asyncio.get_running_loop().create_future()
        lane.post(Call(command, reply, replicas))
        return reply

    def _failed(self, error: Exception) -> None:
        self.failed_at = self.now()
        if self.failed_at - self._warned_at > _QUIET_BETWEEN_WARNINGS:
            self._warned_at = self.failed_at
            log.warning("redis is failing", cause=str(error))

    async def _look_around(self) -> None:
        """A failover or a moved slot makes commands fail until this has seen it."""
        if self.failed_at < self._looked_at and self.now() - self._looked_at < _TOPOLOGY_KEPT:
            return
        self._looked_at = self.now()
        found = await discover(self._location, self.topology)
        if found != self.topology:
            log.info("redis has changed", primaries=sorted(found.primaries))
            self.topology = found
            for primary in self._lanes.keys() - found.primaries:
                await self._lanes.pop(primary).close()

    async def _sync_clock(self) -> None:
        asked = time.monotonic()
        seconds, microseconds = map(int, await self._post(self.topology.ranges[0][1], ("TIME",)))
        answered = time.monotonic()
        # Redis read its clock between those two moments. Move ours no further than that proves.
        theirs = seconds + microseconds / 1e6
        self._clock_offset = min(max(self._clock_offset, theirs - answered), theirs - asked)


async def probe(url: str) -> Topology:
    """One try at reaching a store and checking that it will do."""
    tasks = Tasks()
    store = Store(url, tasks)
    try:
        await store.check()
    finally:
        await store.close()
        await tasks.close()
    return store.topology
