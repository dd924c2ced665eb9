"""What becomes of an event after its end: it is compacted, exported and deleted."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Final, Generic

import structlog

from handforhand.engine.alarms import Alarm, Wake
from handforhand.engine.refusals import Missing, NotNow
from handforhand.engine.units import HOUR, Millis
from handforhand.internal.v1.internal_pb2 import Caller
from handforhand.records import archives as records
from handforhand.runtime import books, erasure
from handforhand.runtime.alarms import Handler
from handforhand.runtime.callers import signature
from handforhand.runtime.journal.game import CHRONICLE, S
from handforhand.runtime.journal.journals import Journals
from handforhand.runtime.keys import JournalKeys
from handforhand.runtime.store import Store
from handforhand.store.v1 import journal_pb2
from handforhand.store.v1.archive_pb2 import ArchivePage, Chapter
from handforhand.v1 import archive_service_pb2 as pb
from handforhand.views import ids, paging

LOG_KEPT: Final[Millis] = HOUR  # after the end, for streams that resume late

_COMPACT: Final = "compact"
_ON_A_PAGE: Final = 500
_SECTIONS: Final = ("chapters", "lines", "entries", "directives")

log = structlog.get_logger()


class NotEnded(NotNow):
    def __init__(self, what: str) -> None:
        super().__init__(f"{what}: only an event that has ended can be exported or deleted")


class BeingDeleted(NotNow):
    def __init__(self) -> None:
        super().__init__("this event is partly deleted: delete it again to finish")


def compaction(now: Millis) -> Alarm[Wake]:
    """For the commit that ends a journal."""
    return Alarm(_COMPACT, Wake(), now + LOG_KEPT)


@dataclass(frozen=True)
class Archives(Generic[S]):
    journals: Journals[S]
    store: Store
    ended: Callable[[S], Any]  # gives the tournament or the table's room, or refuses
    traces: Callable[[S], erasure.Traces]
    last_entry: Callable[[S], int] = lambda state: 0  # in its standings, if it has any
    entries: Callable[[S, Sequence[int]], list[bytes]] = lambda state, numbers: []

    def also_compacting(self, handler: Handler) -> Handler:
        async def on_alarm(alarm: journal_pb2.Alarm) -> Millis | None:
            if alarm.name != _COMPACT:
                return await handler(alarm)
            with suppress(Missing):
                await self.journals.compact(alarm.journal)
            return None

        return on_alarm

    async def export_event(
        self, request: pb.ExportEventRequest, caller: Caller
    ) -> pb.ExportEventResponse:
        event, token = request.event_id, paging.token(request, "[0-3]-[0-9]{1,12}")
        section, start = map(int, (token or "0-0").split("-"))
        numbers = range(start + 1, start + _ON_A_PAGE + 1)
        chapters = await self.store.call("LLEN", JournalKeys(event).shelf(CHRONICLE))

        def open_page(state: S, now: Millis) -> tuple[list[int], list[bytes]]:
            keeper = self.ended(state)
            if _SECTIONS[section] == "chapters":
                detail = f"export, records {start + 1} to {min(chapters, numbers[-1])}"
                signature(caller).sign(keeper, "read_all_cards", detail)
            entries = self.entries(state, numbers) if _SECTIONS[section] == "entries" else []
            return [chapters, keeper.lines, self.last_entry(state), keeper.directives], entries

        sizes, entries = await self.journals.run(event, open_page)
        stop = min(sizes[section], numbers[-1])
        page = ArchivePage(event_id=event, token=token, entries=entries)
        if stop < sizes[section]:
            page.next_token = f"{section}-{stop}"
        elif section + 1 < len(_SECTIONS):
            page.next_token = f"{section + 1}-0"
        await self._fill(page, _SECTIONS[section], numbers)
        if await erasure.has_begun(self.store, event):  # asked last, so it covers what was read
            raise BeingDeleted
        return pb.ExportEventResponse(
            data=await asyncio.to_thread(records.encode, page),
            next_page_token=page.next_token,
            records_done=sum(sizes[:section]) + stop,
            records_total=sum(sizes),
        )

    async def delete_event(
        self, request: pb.DeleteEventRequest, caller: Caller
    ) -> pb.DeleteEventResponse:
        def condemn(state: S, now: Millis) -> erasure.Traces:
            signature(caller).sign(self.ended(state), "delete")
            return self.traces(state)

        event = request.event_id
        traces = await self.journals.run(event, condemn)
        # It goes on though the caller's deadline passes.
        await asyncio.shield(erasure.erase(self.store, event, traces))
        log.info("event deleted", by=signature(caller).by, **ids.for_logs(event))
        return pb.DeleteEventResponse()

    async def _fill(self, page: ArchivePage, section: str, numbers: range) -> None:
        event, shelved = page.event_id, self.journals.shelved
        if section == "lines":
            page.lines.extend(filter(None, await shelved(event, books.LEDGER, numbers)))
        elif section == "directives":
            page.directives.extend(filter(None, await shelved(event, books.DIRECTIVES, numbers)))
        elif section == "chapters":
            chronicle = JournalKeys(event).shelf(CHRONICLE)
            stored = await self.store.call("LRANGE", chronicle, numbers[0] - 1, numbers[-1] - 1)
            page.chapters.extend(map(Chapter.FromString, stored))
            counted = [key for chapter in page.chapters for key in chapter.hands]
            histories = await asyncio.gather(
                *(
                    shelved(ids.within(event, k.table) or event, books.HANDS, [k.hand])
                    for k in counted
                )
            )
            for key, (history,) in zip(counted, histories, strict=True):
                if history:
                    page.hands.add(key=key, history=history)
