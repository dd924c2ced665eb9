"""A player's stream in a tournament: their own notices, joined with their table's events.

A notice that moves them names the last commit of the old table that they must have, which is sent
first, and the commit of the new table after which they start.
"""

from collections.abc import Awaitable
from typing import Final

from handforhand.engine.units import SECOND, Millis
from handforhand.gateway.streams.channel import News
from handforhand.gateway.streams.cursor import Cursor, as_field
from handforhand.gateway.streams.stream import QUIET_SECONDS, Stream, opening
from handforhand.gateway.streams.tap import Tap
from handforhand.runtime.journal.commits import Position
from handforhand.v1.play_service_pb2 import PlayResponse
from handforhand.views import ids

_TOGETHER_WITHIN: Final[Millis] = SECOND


class EntrantStream(Stream):
    _table = 0
    _progress_at = 0.0
    _sought_for: News | None = None  # the last move for which the old table's log was read
    _must_seek = False

    @property
    def seated_in(self) -> str:
        """The tournament, while the player has a seat in it."""
        return self._journal if self._table else ""

    def _next_part(self) -> bytes:
        while True:
            own, table = self._taps[0], self._taps[-1]
            if (own.behind and not own.queue) or (table.behind and not table.queue):
                return b""
            at_table = table.queue[0] if self._table and table.queue else None
            if own.queue and not (at_table and at_table.at <= own.queue[0].at):
                part = self._from_tournament(own.queue[0], at_table)
            elif not at_table:
                return b""
            elif part := self._shared_and_own(table.queue.pop(0)):
                part += self._progress_if_due()
            if part or self._must_seek:
                return part

    def _from_tournament(self, news: News, at_table: News | None) -> bytes:
        notice = news.notices.get(self._player)
        if notice and notice.HasField("reseat"):
            last = Position.parse(notice.reseat.leave_after).number
            if at_table and at_table.position.number <= last:
                return self._shared_and_own(self._taps[1].queue.pop(0))
            unheard = self._table and not at_table and self._taps[1].position.number < last
            if unheard and self._sought_for is not news:
                self._sought_for, self._must_seek = news, True
                return b""
            self._reseat(notice.reseat.table, Position.parse(notice.reseat.join_after))
        self._taps[0].queue.pop(0)
        return notice.part if notice else self._for_everyone(news, at_table)

    def _for_everyone(self, news: News, at_table: News | None) -> bytes:
        """With whatever else can share the write, since the whole field is being written to."""
        own, earlier, until = self._taps[0].queue, b"", news.at + _TOGETHER_WITHIN
        until = min(until, at_table.at) if at_table else until
        while own and own[0].at < until and self._player not in own[0].notices:
            earlier += news.everyone.removesuffix(news.progress)
            news = own.pop(0)
        if at_table and not (own or self._taps[0].behind):
            earlier = self._shared_and_own(self._taps[1].queue.pop(0)) + earlier
        return earlier + news.everyone

    def _reading(self) -> Awaitable[None] | None:
        if self._must_seek:
            self._must_seek = False
            return self._taps[1].read_past_the_channel()
        return super()._reading()

    def _reseat(self, table: int, after: Position) -> None:
        if table == self._table:
            return
        if self._table:
            self._taps.pop().close()
        if table:
            self._taps.append(
                Tap(self._channels, ids.within(self._journal, table), after, self._bell)
            )
        self._table = table

    def _progress_if_due(self) -> bytes:
        latest, now = self._taps[0].channel.latest, self._router.node.clock.elapsed()
        if latest is None or now - self._progress_at < QUIET_SECONDS:
            return b""
        self._progress_at = now
        return latest.progress

    async def _snapshot(self) -> tuple[PlayResponse, Cursor]:
        first, cursor = await super()._snapshot()
        self._progress_at = self._router.node.clock.elapsed()
        table_id = first.snapshot.entry.table_id
        if not table_id:
            return first, cursor
        seen = await self._router.snapshot(table_id, self._player)
        first.MergeFrom(opening(seen))
        table = ids.split(table_id)[1]
        return first, cursor._replace(table=table, table_position=Position.parse(seen.position))

    def _follow_from(self, cursor: Cursor) -> None:
        self._taps = [Tap(self._channels, self._journal, cursor.position, self._bell, self._player)]
        self._table = 0
        self._reseat(cursor.table, cursor.table_position)

    def _cursor(self) -> bytes:
        if not self._table:
            return super()._cursor()
        return as_field(self._journal, self._taps[0].position, self._table, self._taps[1].position)
