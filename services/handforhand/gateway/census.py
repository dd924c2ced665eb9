"""What the gateway counts when its metrics are scraped."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass

from prometheus_client import Metric

from handforhand.gateway.limits import Limiter
from handforhand.runtime import directories, keys, metrics
from handforhand.runtime.callers import role_name
from handforhand.runtime.store import Store
from handforhand.v1.auth_service_pb2 import ROLE_PLAYER, Role


@dataclass(frozen=True, slots=True)
class Census:
    store: Store
    limiter: Limiter

    async def callers(self) -> Iterable[Metric]:
        streams = {role: 0 for role in Role.values() if role}
        players = set()
        for holder, count in self.limiter.open_streams():
            streams[holder.role] += count
            if holder.role == ROLE_PLAYER:
                players.add(holder.subject)
        named = {role_name(role): n for role, n in streams.items()}
        return metrics.STREAMS.of(named), metrics.PLAYERS.of(len(players))

    async def games(self) -> Iterable[Metric]:
        events = {
            "tournament": await self._listed(directories.OPEN_TOURNAMENTS),
            "table": await self._listed(directories.OPEN_TABLES),
        }
        return [metrics.OPEN_EVENTS.of(events)]

    async def _listed(self, directory: str) -> int:
        parts = (keys.directory(shard, directory) for shard in range(keys.SHARDS))
        return sum(await asyncio.gather(*(self.store.call("ZCARD", part) for part in parts)))
