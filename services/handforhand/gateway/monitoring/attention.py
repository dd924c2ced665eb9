"""Gathering what needs attention. All who ask within a second share one look."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Final

from google.protobuf.message import Message

from handforhand.engine.units import Millis
from handforhand.gateway.monitoring.stores import Stores
from handforhand.gateway.security.tokens import Grant
from handforhand.gateway.streams import heartbeat
from handforhand.gateway.streams.heartbeat import REDIS
from handforhand.internal.v1.internal_pb2 import Inspected, InspectRequest, InspectTablesRequest
from handforhand.kinds import KINDS
from handforhand.kinds.table import TABLES
from handforhand.kinds.tournament import TOURNAMENTS
from handforhand.runtime.alarms.lateness import late_alarms
from handforhand.runtime.journal import directories
from handforhand.runtime.process.node import Node
from handforhand.runtime.process.replicas import SERVICES
from handforhand.runtime.process.version import installed
from handforhand.runtime.rpc.failures import Relayed, Unavailable
from handforhand.store.v1.journal_pb2 import Alarm
from handforhand.v1 import monitor_service_pb2 as pb
from handforhand.v1.auth_service_pb2 import ROLE_OPERATOR
from handforhand.views import concerns, ids, stages, wire

_FRESH_SECONDS: Final = 1
_PATIENCE_SECONDS: Final = 2
_MOST_CONCERNS: Final = 100
_MOST_EVENTS: Final = 2000  # of each kind


class Attention:
    def __init__(self, node: Node, stores: Stores) -> None:
        self._node, self._stores = node, stores
        self._look: asyncio.Task[pb.GetAttentionResponse] | None = None
        self._looked_at = 0.0

    async def get_attention(
        self, request: pb.GetAttentionRequest, grant: Grant
    ) -> pb.GetAttentionResponse:
        now = self._node.clock.elapsed()
        if self._look is None or (self._look.done() and now - self._looked_at > _FRESH_SECONDS):
            self._look, self._looked_at = asyncio.create_task(self._look_around()), now
        seen, of_stores = await asyncio.gather(asyncio.shield(self._look), self._of_stores(grant))
        theirs = [
            concern
            for concern in seen.concerns
            if not concern.event_id or stages.covers(grant.event_id, concern.event_id, False)
        ]
        theirs = sorted([*(of_stores or ()), *theirs], key=lambda concern: -concern.severity)
        return pb.GetAttentionResponse(
            concerns=theirs[:_MOST_CONCERNS],
            total_size=len(theirs),
            services=seen.services,
            complete=seen.complete and of_stores is not None,
            time=seen.time,
        )

    async def get_heartbeat(
        self, request: pb.GetHeartbeatRequest, grant: Grant
    ) -> pb.GetHeartbeatResponse:
        return pb.GetHeartbeatResponse(heartbeat=heartbeat.now(self._node))

    async def get_version(
        self, request: pb.GetVersionRequest, grant: Grant
    ) -> pb.GetVersionResponse:
        return installed()

    async def _of_stores(self, grant: Grant) -> list[pb.Concern] | None:
        """They name paths, hosts and sizes, and nobody else could act on them."""
        is_operator = grant.role == ROLE_OPERATOR and not grant.event_id
        return await self._stores.concerns() if is_operator else []

    async def _look_around(self) -> pb.GetAttentionResponse:
        if REDIS not in heartbeat.down(self._node):
            with suppress(Unavailable):
                return await self._look_through_redis()
        return pb.GetAttentionResponse(
            concerns=[concerns.service_down(REDIS, self._node.replicas.last_heard("gateway"))],
            services=[pb.ServiceHealth(name=REDIS)],
            time=wire.timestamp(self._node.clock.now()),
        )

    async def _look_through_redis(self) -> pb.GetAttentionResponse:
        node, replicas = self._node, self._node.replicas
        seen = pb.GetAttentionResponse(time=wire.timestamp(node.clock.now()))
        late: dict[str, list[Alarm]] = defaultdict(list)
        for kind in KINDS:
            late[kind.service] += await late_alarms(node, kind.name)
        found = []
        for service in sorted(SERVICES):
            count, overdue = replicas.count(service), late[service]
            seen.services.add(name=service, replicas=count, overdue_alarms=len(overdue))
            if not count:
                found.append(concerns.service_down(service, replicas.last_heard(service)))
            if overdue:
                found.append(concerns.overdue_alarms(service, len(overdue), overdue[0].due))
        all_up = all(service.replicas for service in seen.services)
        stuck = dict(_late_tables(late["table"] + late["tournament"]))
        about_events, seen.complete = await self._ask_after_events(stuck)
        # With a service down, every table is stuck, and that is no news.
        found += [c for c in about_events if all_up or c.kind != pb.CONCERN_KIND_TABLE_STUCK]
        found.sort(key=lambda c: (-c.severity, c.start_time.seconds, c.event_id, c.table_number))
        seen.concerns.extend(found)
        return seen

    async def _ask_after_events(self, stuck: dict[str, Millis]) -> tuple[list[pb.Concern], bool]:
        """Also says whether every event was looked at."""
        (tournaments, more), (tables, more_tables) = await asyncio.gather(
            directories.page(self._node.history, TOURNAMENTS.open_directory, _MOST_EVENTS, ""),
            directories.page(self._node.history, TABLES.open_directory, _MOST_EVENTS, ""),
        )
        wanted = {id: Inspected(tournament_id=id) for id in tournaments}
        for table, since in stuck.items():
            if (event := ids.event_of(table)) in wanted:
                wanted[event].late_tables[ids.split(table)[1]] = since
        asking = [
            self._ask("tournament", some[0], InspectRequest(tournaments=[wanted[i] for i in some]))
            for some in self._by_replica("tournament", tournaments)
        ] + [
            self._ask("table", some[0], InspectTablesRequest(table_ids=some))
            for some in self._by_replica("table", tables)
        ]
        answers = await asyncio.gather(*asking)
        found = [concern for answer in answers for concern in answer or ()]
        reachable = self._node.replicas.is_up("tournament")
        return found, reachable and not (more or more_tables) and None not in answers

    def _by_replica(self, service: str, events: list[str]) -> Iterable[list[str]]:
        replicas, kept = self._node.replicas, defaultdict(list)
        for id in events:
            kept[replicas.choose(service, id) if replicas.is_up(service) else ""].append(id)
        return kept.values()

    async def _ask(self, service: str, event: str, request: Message) -> list[pb.Concern] | None:
        """None if the replica that keeps the event does not answer."""
        if self._node.replicas.is_up(service):
            with suppress(TimeoutError, Unavailable, Relayed):
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    return list((await self._node.peers.call(service, event, request)).concerns)
        return None


def _late_tables(alarms: list[Alarm]) -> Iterator[tuple[str, Millis]]:
    for alarm in alarms:
        what, _, table = alarm.name.partition(":")
        if what in ("deal", "table"):
            yield ids.within(alarm.journal, int(table)), alarm.due
        elif what in ("wake", "result") and not ids.is_tournament(alarm.journal):
            yield alarm.journal, alarm.due
