"""What becomes of an event after its end: it is exported and deleted."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Final

import structlog

from handforhand.engine.phrases import phrase
from handforhand.engine.refusals import InvalidField, Missing, NotNow
from handforhand.engine.units import Millis
from handforhand.internal.v1.internal_pb2 import Caller
from handforhand.records import archives as records
from handforhand.runtime.journal import collections, erasure
from handforhand.runtime.journal.journals import Journals
from handforhand.runtime.journal.kind import SomeKind, Traces
from handforhand.runtime.process.node import Node
from handforhand.runtime.rpc.callers import signature
from handforhand.store.v1.archive_pb2 import ArchivePage, Chapter
from handforhand.v1 import archive_service_pb2 as pb
from handforhand.views import ids, paging

_ON_A_PAGE: Final = 500
_SECTIONS: Final = ("chapters", "lines", "entries", "directives")

log = structlog.get_logger()


class NotEnded(NotNow):
    def __init__(
        self, what: str, then: str = "it can be audited, archived or deleted", event_id: str = ""
    ) -> None:
        super().__init__(f"{what}: {then} only after its end")
        if event_id:  # where several were given
            self.event_id = event_id


class OnlyAStage(NotNow):
    def __init__(self, whole: str) -> None:
        super().__init__(f"this is only one stage of the event {whole}: give that id")
        self.event_id = whole


class HandsDropped(NotNow):
    def __init__(self) -> None:
        super().__init__(
            "this event has no whole record to export or audit: its old hands were dropped, "
            "as --keep-hands-days asks. Its results and its ledger are kept"
        )


class BeingDeleted(NotNow):
    def __init__(self) -> None:
        super().__init__("this event is partly deleted: delete it again to finish")


@dataclass(frozen=True)
class Archives:
    node: Node
    kinds: Sequence[SomeKind]
    journals_of: Callable[[str], Journals[Any]]

    async def export_event(
        self, request: pb.ExportEventRequest, caller: Caller
    ) -> pb.ExportEventResponse:
        """The event's own sections come first, and then those of each earlier stage."""
        *earlier, whole = await self._stages_of(request.event_id)
        stages, token = [whole, *earlier], paging.token(request, "[0-9]{1,2}-[0-9]{1,12}")
        index, start = map(int, (token or "0-0").split("-"))
        if index >= len(stages) * len(_SECTIONS):
            raise InvalidField("page_token", "is not one that this event's export gave")
        event, section = stages[index // len(_SECTIONS)], _SECTIONS[index % len(_SECTIONS)]
        numbers, journals = range(start + 1, start + _ON_A_PAGE + 1), self.journals_of(event)
        sizes = [size for each in stages for size in await self._sizes(each)]
        stop = min(sizes[index], numbers[-1])

        def open_page(state: object, now: Millis) -> list[bytes]:
            if section == "chapters":
                detail = phrase("records_exported", first=start + 1, last=stop)
                signature(caller).sign(journals.kind.keeper(state), "read_all_cards", detail)
            return journals.kind.entries(state, numbers) if section == "entries" else []

        page = ArchivePage(
            event_id=event, token=token, entries=await journals.run(event, open_page)
        )
        if stop < sizes[index]:
            page.next_token = f"{index}-{stop}"
        elif index + 1 < len(sizes):
            page.next_token = f"{index + 1}-0"
        await self._fill(page, section, numbers)
        head = await self.node.store.head(event)  # asked last, so it covers what was read
        if head.condemned or head.deleted:
            raise BeingDeleted
        return pb.ExportEventResponse(
            data=await asyncio.to_thread(records.encode, page, self.node.signing_key),
            next_page_token=page.next_token,
            records_done=sum(sizes[:index]) + stop,
            records_total=sum(sizes),
        )

    async def delete_event(
        self, request: pb.DeleteEventRequest, caller: Caller
    ) -> pb.DeleteEventResponse:
        """Its last stage goes last, so that a deletion that was cut short can be asked again."""
        journals = self.journals_of(request.event_id)

        def condemn(event: str, state: object, now: Millis) -> tuple[Millis, Traces]:
            journals.kind.require_archivable(state)
            signature(caller).sign(journals.kind.keeper(state), "delete")
            return journals.kind.created_at(state) or 0, journals.kind.traces(event, state)

        async def erase() -> None:
            for event, (created_at, traces) in condemned.items():
                await erasure.erase(self.node, self.kinds, event, created_at, traces)
                log.info("event deleted", by=signature(caller).by, **ids.for_logs(event))

        await self.node.database.require_if_in_use()
        condemned = {}
        for event in await self._stages_of(request.event_id):
            with suppress(Missing):  # an earlier try deleted it
                condemned[event] = await journals.run(event, partial(condemn, event))
        await asyncio.shield(erase())  # it goes on though the caller's deadline passes
        return pb.DeleteEventResponse()

    async def _stages_of(self, event: str) -> Sequence[str]:
        """Refuses unless it is a whole event, and is over."""
        journals = self.journals_of(event)

        def look(state: object, now: Millis) -> Sequence[str]:
            stages = journals.kind.stages(event, state)
            if stages[-1] != event:
                raise OnlyAStage(stages[-1])
            journals.kind.require_archivable(state)
            return stages

        return await journals.run(event, look)

    async def _sizes(self, event: str) -> list[int]:
        """Of its sections."""
        journals = self.journals_of(event)

        def look(state: object, now: Millis) -> list[int]:
            journals.kind.require_archivable(state)
            keeper = journals.kind.keeper(state)
            return [keeper.lines, journals.kind.last_entry(state), keeper.directives]

        chapters = await self.node.history.length(event, collections.AUDIT_TRAIL)
        if await self.node.history.has_dropped_hands(event):
            raise HandsDropped
        try:
            return [chapters, *await journals.run(event, look)]
        except Missing:
            raise BeingDeleted from None

    async def _fill(self, page: ArchivePage, section: str, numbers: range) -> None:
        event, numbered = page.event_id, self.node.history.numbered
        if section == "lines":
            page.lines.extend(filter(None, await numbered(event, collections.LEDGER, numbers)))
        elif section == "directives":
            page.directives.extend(
                filter(None, await numbered(event, collections.DIRECTIVES, numbers))
            )
        elif section == "chapters":
            stored = await self.node.history.appended(
                event, collections.AUDIT_TRAIL, numbers[0] - 1, numbers[-1]
            )
            page.chapters.extend(map(Chapter.FromString, stored))
            counted = [key for chapter in page.chapters for key in chapter.hands]
            histories = await asyncio.gather(
                *(
                    numbered(ids.within(event, k.table) or event, collections.HANDS, [k.hand])
                    for k in counted
                )
            )
            for key, (history,) in zip(counted, histories, strict=True):
                if history:
                    page.hands.add(key=key, history=history)
