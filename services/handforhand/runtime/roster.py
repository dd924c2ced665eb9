"""Which replicas are alive. Each says so in Redis twice a second."""

import asyncio
import contextlib
import hashlib
from typing import Final

from handforhand.engine.units import SECOND, Millis
from handforhand.runtime import keys
from handforhand.runtime.failures import Unavailable
from handforhand.runtime.store import Store
from handforhand.runtime.tasks import Tasks

SERVICES: Final = ("table", "tournament", "worker", "gateway")

_BEAT_SECONDS: Final = 0.5
_SILENT_AFTER: Final[Millis] = 2 * SECOND
_FORGOTTEN_AFTER: Final[Millis] = 60 * SECOND


class ServiceDown(Unavailable):
    def __init__(self, service: str) -> None:
        super().__init__(f"the {service} service is not answering: try again")
        self.service = service


class Roster:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._me: tuple[str, str] | None = None
        self._beats: dict[str, dict[str, Millis]] = {service: {} for service in SERVICES}
        self._failed_at: dict[str, Millis] = {}
        self._read_at: Millis = 0

    async def start(self, tasks: Tasks) -> None:
        with contextlib.suppress(Unavailable):
            await self._beat()
        tasks.repeat(_BEAT_SECONDS, self._beat)

    async def join(self, service: str, address: str) -> None:
        self._me = service, address
        with contextlib.suppress(Unavailable):
            await self._beat()

    async def leave(self) -> None:
        me, self._me = self._me, None
        if me:
            with contextlib.suppress(Unavailable):
                await self._store.call("ZREM", keys.roster(me[0]), me[1])

    def is_up(self, service: str) -> bool:
        recently = self._store.now() - _SILENT_AFTER
        return any(beat > recently for beat in self._beats[service].values())

    def knows(self, address: str) -> bool:
        return any(address in beats for beats in self._beats.values())

    def choose(self, service: str, journal: str) -> str:
        """Any replica would do. The same one each time keeps its copy of the journal warm."""
        beats = self._beats[service]
        if len(beats) == 1:
            return next(iter(beats))
        if not beats:
            raise ServiceDown(service)
        recently = self._read_at - _SILENT_AFTER
        alive = [a for a, beat in beats.items() if beat > max(recently, self._failed_at.get(a, 0))]
        if not alive:
            return max(beats, key=beats.__getitem__)
        return max(alive, key=lambda a: hashlib.blake2b(f"{a} {journal}".encode()).digest())

    def suspect(self, address: str) -> None:
        """Pass this replica over until its next heartbeat."""
        self._failed_at = {a: at for a, at in self._failed_at.items() if self.knows(a)}
        self._failed_at[address] = self._store.now()

    async def _beat(self) -> None:
        store, now = self._store, self._store.now()
        writes = []
        if self._me:
            key = keys.roster(self._me[0])
            writes.append(store.call("ZADD", key, now, self._me[1]))
            writes.append(store.call("ZREMRANGEBYSCORE", key, 0, now - _FORGOTTEN_AFTER))
        reads = [store.call("ZRANGE", keys.roster(s), 0, -1, "WITHSCORES") for s in SERVICES]
        rosters = (await asyncio.gather(*writes, *reads))[len(writes) :]
        for service, flat in zip(SERVICES, rosters, strict=True):
            pairs = zip(flat[::2], flat[1::2], strict=True)
            self._beats[service] = {address.decode(): int(beat) for address, beat in pairs}
        self._read_at = now
