"""A table whose record has failed a check: what can still be shown of it, and who is told."""

from contextlib import suppress
from dataclasses import dataclass

from handforhand.engine.table.state import Table
from handforhand.internal.v1.internal_pb2 import ReportDamageRequest
from handforhand.kinds.table import TABLES
from handforhand.runtime.journal.commits import Commit, HistoryLost
from handforhand.runtime.journal.copy import Copy, sealed
from handforhand.runtime.journal.journals import Journals
from handforhand.runtime.journal.store import Changes, JournalDamaged
from handforhand.runtime.process.node import Node
from handforhand.runtime.rpc.failures import Relayed, Unavailable
from handforhand.v1 import table_pb2 as pb
from handforhand.v1.table_service_pb2 import GetTableRequest
from handforhand.views import ids, table_events, tables


async def what_is_left(journals: Journals[Table], id: str) -> pb.Table:
    """A standalone table keeps its terms and its seats, as they were before the hand."""
    left = await journals.fallback(id) or Table()
    table = tables.seen_by(id, left, "")
    table.state = pb.TABLE_STATE_STOPPED
    if left.room and left.room.lent:
        table.hand.id, table.hand.number = ids.within(id, left.last_hand), left.last_hand
    return table


@dataclass(frozen=True)
class Damage:
    journals: Journals[Table]
    node: Node

    def found(self, damage: JournalDamaged) -> None:
        """If the news is lost, it is sent again when the table is next asked for anything."""
        self.node.tasks.spawn(self._tell(damage))

    async def _tell(self, damage: JournalDamaged) -> None:
        with suppress(Unavailable, Relayed, HistoryLost, JournalDamaged):
            if not ids.in_tournament(damage.journal) or await self._tell_tournament(damage):
                await self._tell_streams(damage.journal)

    async def _tell_tournament(self, damage: JournalDamaged) -> bool:
        """Whether that stops the table. Between hands it does not: the next order mends it."""
        id, call = damage.journal, self.node.peers.call
        report = ReportDamageRequest(table_id=id)
        if known := await self.journals.fallback(id):
            report.hand = known.last_hand
        await call("tournament", ids.event_of(id), report)
        seen = await call("tournament", ids.event_of(id), GetTableRequest(table_id=id))
        return bool(seen.table.state == pb.TABLE_STATE_STOPPED)

    async def _tell_streams(self, id: str) -> None:
        """Once, by a commit that has no events."""
        store, no_events = self.node.store, sealed(TABLES.encode_events([]))
        head, last = (await store.head(id)).position, await store.last_commit(id)
        if last and last.events == no_events:
            return
        try:
            await Copy.load(store, id, TABLES)  # it may have been mended before that head
        except JournalDamaged:
            told = table_events.stopped(id, self.node.clock.now())
            told.time = self.node.clock.steady()
            commit = Commit(head, head.next(), no_events, told.SerializeToString())
            await store.commit(id, head, Changes(TABLES.name, [commit]))
