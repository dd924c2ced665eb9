"""A player's stream in a tournament: their own notices, joined with their table's events.

A notice that moves them names the last commit of the old table that they must have, which is sent
first, and the commit of the new table after which they start.
"""

import time

from handforhand.gateway.streams.cursor import Cursor
from handforhand.gateway.streams.feed import News
from handforhand.gateway.streams.stream import QUIET_SECONDS, Stream, opening
from handforhand.gateway.streams.tap import Tap
from handforhand.runtime.journal.log import Position
from handforhand.v1.play_service_pb2 import PlayResponse
from handforhand.views import ids


class EntrantStream(Stream):
    _table = 0
    _progress_at = 0.0

    @property
    def seated_in(self) -> str:
        """The tournament, while the player has a seat in it."""
        return self._journal if self._table else ""

    async def _next_part(self) -> bytes:
        while True:
            at_table = await self._peek(self._taps[1]) if self._table else None
            news = await self._peek(self._taps[0])
            if news and not (at_table and at_table.at <= news.at):
                part = await self._from_tournament(news)
            elif not at_table:
                return b""
            elif part := self._from_table(at_table):
                part += self._progress_if_due()
            if part:
                return part

    async def _from_tournament(self, news: News) -> bytes:
        own, notice = self._taps[0], news.notices.get(self._player)
        if notice and notice.HasField("reseat"):
            if unsent := await self._unsent_at_table(Position.parse(notice.reseat.leave_after)):
                return self._from_table(unsent)
            if own.peek() is not news:  # the tap fell behind meanwhile
                return b""
            self._reseat(notice.reseat.table, Position.parse(notice.reseat.join_after))
        own.take()
        return notice.part if notice else news.everyone

    def _from_table(self, news: News) -> bytes:
        table = self._taps[1]
        return self._shared_and_own(table.take()) if table.peek() is news else b""

    async def _unsent_at_table(self, up_to: Position) -> News | None:
        if not self._table:
            return None
        table = self._taps[1]
        if not table.peek() and table.position.number < up_to.number:
            await table.read_past_the_feed()
        news = await self._peek(table)
        return news if news and news.position.number <= up_to.number else None

    def _reseat(self, table: int, after: Position) -> None:
        if table == self._table:
            return
        if self._table:
            self._taps.pop().close()
        if table:
            self._taps.append(Tap(self._feeds, ids.within(self._journal, table), after, self._bell))
        self._table = table

    def _progress_if_due(self) -> bytes:
        latest, now = self._taps[0].feed.latest, time.monotonic()
        if latest is None or now - self._progress_at < QUIET_SECONDS:
            return b""
        self._progress_at = now
        return latest.progress

    def _quiet_part(self, heartbeat: PlayResponse) -> bytes:
        return heartbeat.SerializeToString() + self._progress_if_due()

    async def _snapshot(self) -> tuple[PlayResponse, Cursor]:
        first, cursor = await super()._snapshot()
        self._progress_at = time.monotonic()
        table_id = first.snapshot.entry.table_id
        if not table_id:
            return first, cursor
        seen = await self._router.snapshot(table_id, self._player)
        first.MergeFrom(opening(seen))
        table = ids.split(table_id)[1]
        return first, cursor._replace(table=table, table_position=Position.parse(seen.position))

    def _follow_from(self, cursor: Cursor) -> None:
        self._taps = [Tap(self._feeds, self._journal, cursor.position, self._bell, self._player)]
        self._table = 0
        self._reseat(cursor.table, cursor.table_position)

    def _cursor(self) -> Cursor:
        if not self._table:
            return super()._cursor()
        return Cursor(self._journal, self._taps[0].position, self._table, self._taps[1].position)
