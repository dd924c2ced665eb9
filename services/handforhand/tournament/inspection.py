"""Looking over tournaments for whatever needs attention."""

import asyncio
import heapq
from collections.abc import Iterable
from contextlib import suppress
from typing import Final

from handforhand.engine.refusals import Missing, NotNow
from handforhand.engine.tournament.state import Tournament
from handforhand.engine.units import Millis
from handforhand.internal.v1 import internal_pb2 as pb
from handforhand.internal.v1.internal_pb2 import Caller
from handforhand.runtime.alarms.lateness import LATE_AFTER
from handforhand.runtime.journal.store import JournalDamaged
from handforhand.store.v1.journal_pb2 import Broadcast
from handforhand.tournament.servicer import Servicer
from handforhand.v1.monitor_service_pb2 import Concern
from handforhand.views import concerns, ids

_LONGEST_HANDS: Final = 20  # a table that is stuck soon has one of them


class Inspection(Servicer):
    async def inspect(self, request: pb.InspectRequest, caller: Caller) -> pb.InspectResponse:
        found = await asyncio.gather(*map(self._inspect, request.tournaments))
        return pb.InspectResponse(concerns=[concern for some in found for concern in some])

    async def _inspect(self, wanted: pb.Inspected) -> list[Concern]:
        id = wanted.tournament_id

        def look(t: Tournament, now: Millis) -> tuple[str, list[Concern], list[Concern], Millis]:
            found = list(concerns.in_tournament(id, t, now))
            found += _as_stuck(id, t, wanted.late_tables.items())
            longest_turn = t.settings.timing.action_time + t.settings.timing.time_bank
            long_ago = now - longest_turn - LATE_AFTER
            old = heapq.nsmallest(
                0 if t.paused.on else _LONGEST_HANDS,
                (
                    (table.hand.ordered_at, number)
                    for number, table in t.layout.tables.items()
                    if table.hand and table.hand.ordered_at < long_ago
                ),
            )
            others = [(n, at) for at, n in old if n not in wanted.late_tables]
            return t.settings.name, found, _as_stuck(id, t, others), long_ago

        try:
            name, found, suspects, long_ago = await self.journals.run(id, look)
        except Missing:  # it has just been deleted
            return []
        except NotNow as refusal:
            return [concerns.unreadable(id, str(refusal))]
        heard = await asyncio.gather(*(self._last_commit_at(each.table_id) for each in suspects))
        for suspect, at in zip(suspects, heard, strict=True):
            if at < long_ago:
                suspect.start_time.FromMilliseconds(max(at, suspect.start_time.ToMilliseconds()))
                found.append(suspect)
        for concern in found:
            concern.event_name = name
        return found

    async def _last_commit_at(self, table_id: str) -> Millis:
        with suppress(JournalDamaged):
            if commit := await self.node.store.last_commit(table_id):
                return Broadcast.FromString(commit.broadcast).time - self.node.clock.set_back
        return 0


def _as_stuck(id: str, t: Tournament, since: Iterable[tuple[int, Millis]]) -> list[Concern]:
    return [
        concerns.stuck(ids.within(id, number), at, concerns.open_hand(id, table))
        for number, at in since
        if (table := t.layout.tables.get(number)) and not table.stopped
    ]
