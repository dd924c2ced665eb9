"""A player's stream in a tournament: their own notices, joined with their table's events.

A notice that moves them names the last commit of the old table that they must have, which is sent
first, and the commit of the new table after which they start. So that no hand is
told twice to one who is moved away and back, they hear nothing of a hand that was over or void when
they came, and nothing of any hand before all that the tournament did before ordering it.
"""

from typing import Final

from handforhand.engine.units import SECOND, Millis
from handforhand.gateway.routing import Router
from handforhand.gateway.security.tokens import Grant
from handforhand.gateway.streams.channel import Channels, News
from handforhand.gateway.streams.cursor import Cursor, as_field
from handforhand.gateway.streams.stream import QUIET_SECONDS, Stream, opening
from handforhand.gateway.streams.tap import Tap
from handforhand.runtime.journal.commits import Position
from handforhand.v1.play_service_pb2 import PlayResponse
from handforhand.views import ids

_TOGETHER_WITHIN: Final[Millis] = SECOND


class EntrantStream(Stream):
    def __init__(self, router: Router, channels: Channels, journal: str, player: str) -> None:
        super().__init__(router, channels, journal, player)
        self._table = self._after_hand = 0
        self._progress_at = 0.0
        self._sought_for: News | None = None  # the last move for which the old table's log was read
        self._must_seek: Tap | None = None
        self._hand_ordered = 0  # the tournament's tap has, or will read, all before its order

    @property
    def seated_in(self) -> str:
        """The tournament, while the player has a seat in it."""
        return self._journal if self._table else ""

    def _next_part(self) -> bytes:
        while not self._must_seek:
            own, table = self._taps[0], self._taps[-1]
            if (own.behind and not own.queue) or (table.behind and not table.queue):
                return b""
            at_table = table.queue[0] if self._table and table.queue else None
            if at_table and self._must_wait(at_table):
                part = b""
            elif own.queue and not (at_table and _comes_before(at_table, own.queue[0])):
                part = self._from_tournament(own.queue[0], at_table)
            elif not at_table:
                return b""
            elif part := self._shared_and_own(table.queue.pop(0)):
                part += self._progress_if_due()
            if part:
                return part
        return b""

    def _must_wait(self, at_table: News) -> bool:
        """Drops it, or asks for the tournament's log, if it cannot be told as things stand."""
        if 0 < at_table.hand <= self._after_hand:
            self._taps[1].queue.pop(0)
            return True
        if at_table.hand:
            self._after_hand = 0
        if at_table.hand > self._hand_ordered:
            self._hand_ordered, heard = at_table.hand, self._taps[0].channel.latest
            if heard is None or heard.hand < at_table.hand:
                self._must_seek = self._taps[0]
        return self._must_seek is not None

    def _from_tournament(self, news: News, at_table: News | None) -> bytes:
        if move := news.moves.get(self._player):
            last = move.leave_after
            if at_table and at_table.position.number <= last:
                return self._shared_and_own(self._taps[1].queue.pop(0))
            unheard = self._table and not at_table and self._taps[1].position.number < last
            if unheard and self._sought_for is not news:
                self._sought_for, self._must_seek = news, self._taps[1]
                return b""
            self._reseat(move.table, move.join_after, move.after_hand)
        self._taps[0].queue.pop(0)
        notice = news.notices.get(self._player)
        return self._for_everyone(news, at_table) if notice is None else notice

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

    def _must_read(self) -> bool:
        return self._must_seek is not None or self._taps[0].is_dry or self._taps[-1].is_dry

    async def _read(self) -> None:
        tap, self._must_seek = self._must_seek, None
        await (tap.read_past_the_channel() if tap else super()._read())

    def _chat(self, listener: Grant) -> bytes:
        return super()._chat(listener) if self._table else b""

    def _reseat(self, table: int, after: Position, after_hand: int) -> None:
        if table == self._table:
            return
        if self._table:
            self._stop_hearing()
            self._taps.pop().close()
        if table:
            self._taps.append(
                Tap(self._channels, ids.within(self._journal, table), after, self._bell)
            )
        self._table, self._after_hand = table, after_hand

    def _progress_if_due(self) -> bytes:
        latest, now = self._taps[0].channel.latest, self._elapsed()
        if latest is None or now - self._progress_at < QUIET_SECONDS:
            return b""
        self._progress_at = now
        return latest.progress

    async def _snapshot(self) -> tuple[PlayResponse, Cursor]:
        first, cursor = await super()._snapshot()
        self._progress_at = self._elapsed()
        table_id = first.snapshot.entry.table_id
        if not table_id:
            return first, cursor
        seen = await self._router.snapshot(table_id, self._player)
        first.MergeFrom(opening(seen))
        table = ids.split(table_id)[1]
        return first, cursor._replace(table=table, table_position=Position.parse(seen.position))

    def _follow_from(self, cursor: Cursor) -> None:
        self._taps = [Tap(self._channels, self._journal, cursor.position, self._bell, self._player)]
        self._table = self._hand_ordered = 0
        self._reseat(cursor.table, cursor.table_position, cursor.after_hand)

    def _cursor(self) -> bytes:
        if not self._table:
            return super()._cursor()
        own, table = self._taps
        return as_field(self._journal, own.position, self._table, table.position, self._after_hand)


def _comes_before(at_table: News, own: News) -> bool:
    return at_table.at <= own.at and at_table.hand <= own.hand
