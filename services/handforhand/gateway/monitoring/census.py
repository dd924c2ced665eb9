"""What the gateway counts when its metrics are scraped."""

from collections.abc import Iterable
from dataclasses import dataclass

from prometheus_client import Metric

from handforhand.gateway.security.limits import Limiter
from handforhand.kinds import KINDS
from handforhand.runtime.journal.live import LiveStore
from handforhand.runtime.monitoring import metrics
from handforhand.runtime.rpc.callers import role_name
from handforhand.v1.auth_service_pb2 import ROLE_PLAYER, Role


@dataclass(frozen=True, slots=True)
class Census:
    live: LiveStore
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
        games = [kind for kind in KINDS if kind.is_game]
        events = {kind.name: await self.live.count_listed(kind.open_directory) for kind in games}
        return [metrics.OPEN_EVENTS.of(events)]
