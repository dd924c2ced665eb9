"""What a service can say of Redis, and of the services that it knows through Redis."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Final

from prometheus_client import Metric

from handforhand.engine.units import SECOND, Millis
from handforhand.runtime import keys, metrics
from handforhand.runtime.roster import SERVICES
from handforhand.runtime.store import Store

_LATELY: Final[Millis] = 5 * SECOND
_A_FEW_BEATS: Final[Millis] = 1500


@dataclass(frozen=True, slots=True)
class Vitals:
    store: Store

    async def redis(self) -> Iterable[Metric]:
        return [metrics.REDIS_UP.of(self.store.now() - self.store.failed_at > _LATELY)]

    async def replicas(self) -> Iterable[Metric]:
        since = self.store.now() - _A_FEW_BEATS
        counts = await asyncio.gather(
            *(self.store.call("ZCOUNT", keys.roster(each), since, "+inf") for each in SERVICES)
        )
        return [metrics.REPLICAS.of(dict(zip(SERVICES, counts, strict=True)))]

    async def alarms(self) -> Iterable[Metric]:
        overdue = {service: await self._overdue(service) for service in ("table", "tournament")}
        return [metrics.ALARMS_OVERDUE.of(overdue)]

    async def _overdue(self, service: str) -> int:
        parts = (keys.alarm_times(shard, service) for shard in range(keys.SHARDS))
        before = self.store.now() - _LATELY
        return sum(await asyncio.gather(*(self.store.call("ZCOUNT", p, 0, before) for p in parts)))
