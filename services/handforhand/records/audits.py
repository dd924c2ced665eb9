"""Feeding the pages of an archive to the engine's audit."""

import zlib
from collections.abc import Iterator
from typing import Any

from google.protobuf.message import DecodeError

from handforhand.engine.audit.course import Audit, Chapter
from handforhand.engine.audit.findings import Findings
from handforhand.engine.audit.room import RoomAudit
from handforhand.engine.audit.tournament import TournamentAudit
from handforhand.records import archives, books, chronicles, tables, tournaments
from handforhand.records.archives import UnreadableArchive
from handforhand.store.v1.archive_pb2 import ArchivePage
from handforhand.views import ids


class ArchiveAudit:
    def __init__(self) -> None:
        self.event_id = ""
        self._audit: Audit | None = None
        self._whole = False

    def read(self, page: ArchivePage) -> None:
        if self._audit is None:
            self.event_id = page.event_id
            self._audit = TournamentAudit() if ids.is_tournament(page.event_id) else RoomAudit()
        if page.event_id != self.event_id:
            raise UnreadableArchive("it has pages of two events")
        try:
            for chapter in _chapters(page):
                self._audit.follow(chapter)
            for stored in page.lines:
                self._audit.published(books.LINE.decode(stored).line)
            for stored in page.entries:
                self._audit.published(archives.ENTRY.decode(stored))
        # The codec has no class for a kind of event, or for an enum's value, that it does not know.
        except (DecodeError, KeyError, zlib.error):
            raise UnreadableArchive("a record in it is damaged, or of a newer version") from None
        self._whole = not page.next_token

    def close(self) -> Findings:
        if self._audit is None or not self._whole:
            raise UnreadableArchive("it is cut short: export it again")
        return self._audit.close()


def _chapters(page: ArchivePage) -> Iterator[Chapter]:
    records = tournaments if ids.is_tournament(page.event_id) else tables
    stored = {(hand.key.table, hand.key.hand): hand.history for hand in page.hands}

    def history(key: tuple[int, int]) -> list[Any] | None:
        return chronicles.decode_hand(stored[key]) if key in stored else None

    for chapter in page.chapters:
        hands = {key: history(key) for key in ((each.table, each.hand) for each in chapter.hands)}
        yield Chapter(chapter.at, records.decode_events(chapter.events), hands)
