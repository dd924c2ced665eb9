"""Gathering what needs attention. All who ask within a second share one look."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Iterator
from typing import Final

from handforhand.engine.units import Millis
from handforhand.gateway.routing import Router
from handforhand.gateway.tokens import Grant
from handforhand.internal.v1.internal_pb2 import Inspected, InspectRequest
from handforhand.runtime import directories
from handforhand.runtime.failures import Relayed, Unavailable
from handforhand.runtime.lateness import late_alarms
from handforhand.runtime.roster import SERVICES
from handforhand.store.v1.journal_pb2 import Alarm
from handforhand.v1 import monitor_service_pb2 as pb
from handforhand.v1.table_pb2 import TABLE_STATE_STOPPED
from handforhand.views import concerns, ids, wire

_WITH_ALARMS: Final = ("table", "tournament")
_FRESH_SECONDS: Final = 1
_PATIENCE_SECONDS: Final = 2
_MOST_CONCERNS: Final = 100
_MOST_TOURNAMENTS: Final = 2000


class Attention:
    def __init__(self, router: Router) -> None:
        self._router, self._node = router, router.node
        self._look: asyncio.Task[pb.GetAttentionResponse] | None = None
        self._looked_at = 0.0

    async def get_attention(
        self, request: pb.GetAttentionRequest, grant: Grant
    ) -> pb.GetAttentionResponse:
        now = time.monotonic()
        if self._look is None or (self._look.done() and now - self._looked_at > _FRESH_SECONDS):
            self._look, self._looked_at = asyncio.create_task(self._look_around()), now
        seen = await asyncio.shield(self._look)
        theirs = [
            concern
            for concern in seen.concerns
            if not grant.event_id or concern.event_id in ("", grant.event_id)
        ]
        return pb.GetAttentionResponse(
            concerns=theirs[:_MOST_CONCERNS],
            total_size=len(theirs),
            services=seen.services,
            complete=seen.complete,
            time=seen.time,
        )

    async def _look_around(self) -> pb.GetAttentionResponse:
        store, roster = self._node.store, self._node.roster
        seen = pb.GetAttentionResponse(time=wire.timestamp(store.now()))
        late = {service: await late_alarms(store, service) for service in _WITH_ALARMS}
        found = []
        for service in sorted(SERVICES):
            replicas, overdue = roster.replicas(service), late.get(service, [])
            seen.services.add(name=service, replicas=replicas, overdue_alarms=len(overdue))
            if not replicas:
                found.append(concerns.service_down(service, roster.last_heard(service)))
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
        """Also says whether every tournament was looked at."""
        roster = self._node.roster
        open_ones, more = await directories.page(
            self._node.store, directories.OPEN_TOURNAMENTS, _MOST_TOURNAMENTS, ""
        )
        wanted = {id: Inspected(tournament_id=id) for id in open_ones}
        asking: list[Awaitable[list[pb.Concern]]] = []
        for table, since in stuck.items():
            if (event := ids.event_of(table)) in wanted:
                wanted[event].late_tables[ids.split(table)[1]] = since
            elif event == table and roster.is_up("table") and len(asking) < _MOST_CONCERNS:
                asking.append(self._standalone(table, since))
        by_replica: dict[str, list[Inspected]] = defaultdict(list)
        if reachable := roster.is_up("tournament"):
            for id, each in wanted.items():
                by_replica[roster.choose("tournament", id)].append(each)
        asking += map(self._tournaments, by_replica.values())
        answers = await asyncio.gather(*map(_if_answered, asking))
        found = [concern for answer in answers for concern in answer or ()]
        return found, reachable and not more and None not in answers

    async def _tournaments(self, wanted: list[Inspected]) -> list[pb.Concern]:
        request = InspectRequest(tournaments=wanted)
        answer = await self._node.peers.call("tournament", wanted[0].tournament_id, request)
        return list(answer.concerns)

    async def _standalone(self, id: str, since: Millis) -> list[pb.Concern]:
        table = (await self._router.snapshot(id)).snapshot.table
        concern = concerns.stuck(id, since, table.hand.id)
        if table.state == TABLE_STATE_STOPPED:
            # Its hand's number was lost with the record, and voiding takes any.
            concern = concerns.stopped(id, table.hand.id or ids.within(id, 1))
        concern.event_name = table.settings.name
        return [concern]


def _late_tables(alarms: list[Alarm]) -> Iterator[tuple[str, Millis]]:
    for alarm in alarms:
        what, _, table = alarm.name.partition(":")
        if what in ("deal", "table"):
            yield ids.within(alarm.journal, int(table)), alarm.due
        elif what in ("wake", "result") and not ids.is_tournament(alarm.journal):
            yield alarm.journal, alarm.due


async def _if_answered(asking: Awaitable[list[pb.Concern]]) -> list[pb.Concern] | None:
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            return await asking
    except (TimeoutError, Unavailable, Relayed):
        return None
