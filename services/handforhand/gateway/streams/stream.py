"""What one client is sent.

Every stream's response gives the same things the same field numbers, and protobuf messages can be
joined as bytes. So a commit is encoded once, by its committer, and only the cursor is added here.
"""

import asyncio
import time
from collections.abc import AsyncGenerator, Awaitable, Callable
from typing import Final

from handforhand.gateway.routing import Router
from handforhand.gateway.streams.cursor import Cursor
from handforhand.gateway.streams.feed import Feeds, News
from handforhand.gateway.streams.tap import Tap
from handforhand.internal.v1.internal_pb2 import GetSnapshotResponse
from handforhand.runtime.journal.log import HistoryLost, Position
from handforhand.v1.play_service_pb2 import PlayResponse
from handforhand.v1.stream_pb2 import Heartbeat
from handforhand.views import ids, wire

QUIET_SECONDS: Final = 5


def opening(seen: GetSnapshotResponse) -> PlayResponse:
    return PlayResponse(**{f.name: value for f, value in seen.ListFields() if f.name != "position"})


class Stream:
    """Follows one table or one tournament. With a `player`, it has their private parts too."""

    def __init__(self, router: Router, feeds: Feeds, journal: str, player: str = "") -> None:
        self._router, self._feeds = router, feeds
        self._journal, self._player = journal, player
        self._bell = asyncio.Event()
        self._taps: list[Tap] = []
        self._answer = b""
        self._answered = asyncio.Event()
        self._answered.set()
        self._error: Exception | None = None
        self._sent_at = time.monotonic()

    async def messages(self, cursor: str) -> AsyncGenerator[bytes, None]:
        try:
            if cursor:
                self._follow_from(Cursor.parse(cursor, self._journal))
            else:
                yield await self._start_afresh(history_lost=False)
            while True:
                self._bell.clear()
                if self._error:
                    raise self._error
                try:
                    message = await self._next()
                except HistoryLost:
                    message = await self._start_afresh(history_lost=True)
                if message:
                    self._sent_at = time.monotonic()
                    yield message
                elif self._taps[0].exhausted and self._answered.is_set():
                    return
                else:
                    await self._bell.wait()
        finally:
            self._stop_following()

    async def answer(self, result: Callable[[], Awaitable[PlayResponse]]) -> None:
        """Send the result of an action. The stream does not end while one is owed."""
        await self._answered.wait()
        self._answered.clear()
        self._answer = (await result()).SerializeToString()
        self._bell.set()

    def end_with(self, error: Exception) -> None:
        self._error = error
        self._bell.set()

    def wake_if_quiet(self, now: float) -> None:
        if now - self._sent_at >= QUIET_SECONDS:
            self._bell.set()

    async def _next(self) -> bytes:
        # A write is most of a message's cost, so an action's answer and its update share one.
        if self._answer or self._answered.is_set():
            part = await self._next_part()
            answer, self._answer = self._answer, b""
            if answer:
                self._answered.set()
            if part or answer:
                return self._with_cursor(part) + answer if part else answer
        if time.monotonic() - self._sent_at >= QUIET_SECONDS:
            heartbeat = Heartbeat(time=wire.timestamp(self._router.node.store.now()))
            return self._with_cursor(self._quiet_part(PlayResponse(heartbeat=heartbeat)))
        return b""

    async def _next_part(self) -> bytes:
        tap = self._taps[0]
        while await self._peek(tap):
            news = tap.take()
            if part := self._shared_and_own(news):
                return part + news.progress
        return b""

    async def _peek(self, tap: Tap) -> News | None:
        while tap.needs_reading:
            await tap.read()
        return tap.peek()

    def _shared_and_own(self, news: News) -> bytes:
        notice = news.notices.get(self._player)
        return news.shared + notice.part if notice else news.shared

    def _quiet_part(self, heartbeat: PlayResponse) -> bytes:
        return heartbeat.SerializeToString()

    async def _start_afresh(self, history_lost: bool) -> bytes:
        self._stop_following()
        first, cursor = await self._snapshot()
        first.snapshot.history_lost = history_lost
        self._follow_from(cursor)
        return self._with_cursor(first.SerializeToString())

    async def _snapshot(self) -> tuple[PlayResponse, Cursor]:
        if ids.is_tournament(self._journal):
            seen = await self._router.snapshot(self._journal, self._player)
        else:
            seen = await self._router.table_snapshot(self._journal, self._player)
        return opening(seen), Cursor(self._journal, Position.parse(seen.position))

    def _follow_from(self, cursor: Cursor) -> None:
        self._taps = [Tap(self._feeds, self._journal, cursor.position, self._bell)]

    def _stop_following(self) -> None:
        while self._taps:
            self._taps.pop().close()

    def _cursor(self) -> Cursor:
        return Cursor(self._journal, self._taps[0].position)

    def _with_cursor(self, part: bytes) -> bytes:
        cursor = str(self._cursor()).encode()
        return b"\x0a%c%b%b" % (len(cursor), cursor, part)  # field 1, of under 128 bytes
