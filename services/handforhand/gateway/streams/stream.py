"""What one client is sent.

Every stream's response gives the same things the same field numbers, and protobuf messages can be
joined as bytes. So a commit is encoded once, by its committer, and only the cursor is added here.
"""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Final, NoReturn, cast

from handforhand.gateway.routing import Router
from handforhand.gateway.security import earlier_hands
from handforhand.gateway.security.tokens import Grant
from handforhand.gateway.streams import heartbeat
from handforhand.gateway.streams.bell import Bell
from handforhand.gateway.streams.channel import Channels, News
from handforhand.gateway.streams.conversation import Conversation, Ear, Rail
from handforhand.gateway.streams.cursor import Cursor, as_field
from handforhand.gateway.streams.outlet import OUTLET
from handforhand.gateway.streams.tap import Tap
from handforhand.internal.v1.internal_pb2 import GetSnapshotResponse
from handforhand.runtime.journal.commits import START, HistoryLost, Position
from handforhand.v1.play_service_pb2 import PlayResponse
from handforhand.views import ids

QUIET_SECONDS: Final = 5


def opening(seen: GetSnapshotResponse) -> PlayResponse:
    told = PlayResponse.DESCRIPTOR.fields_by_name
    return PlayResponse(**{f.name: value for f, value in seen.ListFields() if f.name in told})


class Stream:
    """Follows one table or one tournament. With a `player`, it has their private parts too."""

    def __init__(self, router: Router, channels: Channels, journal: str, player: str = "") -> None:
        self._router, self._channels = router, channels
        self._journal, self._player = journal, player
        self._outlet = OUTLET.get()
        self._bell = Bell(channels.players if player else channels.spectators)
        self._bell.stand_in = self._send_directly if self._outlet else None
        self._taps: list[Tap] = []
        self._opening = self._answer = b""
        self._owed: asyncio.Future[None] | None = None  # done once an action's answer has gone
        self._error: Exception | None = None
        self._elapsed = router.node.clock.elapsed
        self._sent_at = self._elapsed()
        self._down: tuple[str, ...] = ()  # as the client was last told
        self._heartbeat_is_due = False
        self._listener: Grant | None = None  # if it asked for chat
        self._latecomer: Grant | None = None  # if a personal link took the seat during play
        self._hearing: tuple[Conversation, Ear] | None = None

    @property
    def is_watching(self) -> bool:
        """As a spectator, who has not been told to go."""
        return not (self._player or self._error)

    def with_chat(self, listener: Grant) -> None:
        self._listener = listener

    def without_earlier_cards(self, latecomer: Grant) -> None:
        self._latecomer = latecomer

    def resume(self, cursor: str) -> None:
        self._heartbeat_is_due = True
        self._follow_from(Cursor.parse(cursor, self._journal))

    def next(self) -> bytes | Callable[[], Awaitable[None]]:
        """The next message, or what to do before there can be one. Empty when all is told."""
        if self._opening:
            message, self._opening = self._opening, b""
            return message
        if not self._taps:
            return partial(self._start_afresh, history_lost=False)
        if self._error:
            return self._raise
        # A write is most of a message's cost, so an action's update waits for its answer.
        if self._answer or self._owed is None:
            if part := self._next_part():
                return self._message(part)
            if self._must_read():
                return self._catch_up
            if self._answer:
                return self._take_answer()
            if self._listener and (part := self._chat(self._listener)):
                return self._message(part)
            if self._taps[0].exhausted:
                return b""
        if self._heartbeat_is_due:
            return self._message(self._heartbeat())
        return self._bell.rung

    def take_turns(self) -> asyncio.Future[None]:
        """Done when those who were waiting have had theirs."""
        self._bell.ring()
        return self._bell.rung()

    async def owe_an_answer(self) -> None:
        """Once the last has gone. The stream does not end while one is owed."""
        if self._owed:
            await self._owed
        self._owed = asyncio.get_running_loop().create_future()

    def answer(self, result: PlayResponse) -> None:
        self._answer = result.SerializeToString()
        self._bell.ring()

    def end_with(self, error: Exception) -> None:
        self._error = error
        self._bell.ring()

    def needs_a_beat(self, now: float, down: tuple[str, ...]) -> bool:
        return now - self._sent_at >= QUIET_SECONDS or down != self._down

    def beat(self) -> None:
        """Unless a message has made that needless."""
        if self.needs_a_beat(self._elapsed(), heartbeat.down(self._router.node)):
            self._heartbeat_is_due = True
            self._bell.ring()

    def close(self) -> None:
        self._bell.stand_in = None
        self._stop_following()

    def _send_directly(self) -> bool:
        """Whether that leaves the stream's task nothing to do."""
        try:
            while self._outlet and self._outlet.is_clear():
                if not (isinstance(step := self.next(), bytes) and step):
                    return step == self._bell.rung
                self._outlet.send(step)
        except Exception as error:
            self._error = error
        return False

    def _raise(self) -> NoReturn:
        try:
            raise cast(Exception, self._error)
        finally:  # or its traceback would keep the stream and its call until a full collection
            self._error = None

    def _stop_following(self) -> None:
        self._stop_hearing()
        while self._taps:
            self._taps.pop().close()

    def _next_part(self) -> bytes:
        tap = self._taps[0]
        while tap.queue:
            news = tap.queue.pop(0)
            if part := self._shared_and_own(news):
                return part + news.progress
        return b""

    def _must_read(self) -> bool:
        """From Redis, before the next part can be known."""
        return self._taps[0].is_dry or self._taps[-1].is_dry

    async def _read(self) -> None:
        await next(tap for tap in self._taps if tap.is_dry).read()

    def _chat(self, listener: Grant) -> bytes:
        """It comes only when there is nothing else to tell."""
        if self._hearing is None:
            conversation = self._taps[-1].channel.conversation
            self._hearing = conversation, Ear(listener.subject, Rail.of(listener), self._bell.ring)
            conversation.join(self._hearing[1])
        conversation, ear = self._hearing
        return conversation.take(ear)

    def _stop_hearing(self) -> None:
        if self._hearing:
            (conversation, ear), self._hearing = self._hearing, None
            conversation.leave(ear)

    def _message(self, part: bytes) -> bytes:
        self._sent_at = self._elapsed()
        if self._latecomer:
            part = earlier_hands.withheld(part, self._latecomer)
        message = self._cursor() + part
        return message + self._take_answer() if self._answer else message

    def _take_answer(self) -> bytes:
        answer, owed, self._answer, self._owed = self._answer, self._owed, b"", None
        if owed and not owed.done():
            owed.set_result(None)
        return answer

    def _shared_and_own(self, news: News) -> bytes:
        return news.shared + news.notices.get(self._player, b"")

    def _heartbeat(self) -> bytes:
        """With a tournament's latest figures, since its clock's readings are not news."""
        beat, tap = heartbeat.now(self._router.node), self._taps[0]
        self._heartbeat_is_due, self._down = False, tuple(beat.down)
        latest = tap.channel.latest
        progress = latest.progress if latest and latest.position == tap.position else b""
        return PlayResponse(heartbeat=beat).SerializeToString() + progress

    async def _catch_up(self) -> None:
        try:
            await self._read()
        except HistoryLost:
            await self._start_afresh(history_lost=True)

    async def _start_afresh(self, history_lost: bool) -> None:
        self._stop_following()
        first, cursor = await self._snapshot()
        first.snapshot.history_lost = history_lost
        self._follow_from(cursor)
        self._opening = self._message(first.SerializeToString())

    async def _snapshot(self) -> tuple[PlayResponse, Cursor]:
        if ids.is_tournament(self._journal):
            seen = await self._router.snapshot(self._journal, self._player)
        else:
            seen = await self._router.table_snapshot(self._journal, self._player)
        return opening(seen), Cursor(self._journal, Position.parse(seen.position))

    def _follow_from(self, cursor: Cursor) -> None:
        self._taps = [Tap(self._channels, self._journal, cursor.position, self._bell)]

    def _cursor(self) -> bytes:
        return as_field(self._journal, self._taps[0].position, 0, START)
