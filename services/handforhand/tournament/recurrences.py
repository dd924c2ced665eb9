"""Creating recurrences, reading them, and changing them as a whole."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from typing import Final

from handforhand.engine.recurrence import planning
from handforhand.engine.recurrence.agenda import Agenda
from handforhand.engine.recurrence.refusals import TooManyRecurrences
from handforhand.engine.refusals import InvalidField, Missing, NotNow
from handforhand.engine.tournament.settings import Settings
from handforhand.engine.tournament.state import Phase, Tournament
from handforhand.engine.units import Millis
from handforhand.internal.v1.internal_pb2 import Caller
from handforhand.kinds.recurrence import RECURRENCES
from handforhand.runtime.journal import directories
from handforhand.runtime.journal.history import Records
from handforhand.runtime.journal.receipts import once
from handforhand.runtime.process.zones import full_name
from handforhand.runtime.rpc.callers import signature
from handforhand.runtime.rpc.failures import Relayed, is_missing
from handforhand.tournament.open_dates import OpenDates
from handforhand.tournament.openings import Openings, proceeding
from handforhand.v1 import recurrence_service_pb2 as pb
from handforhand.v1.series_service_pb2 import GetSeriesRequest
from handforhand.views import ids, masks, paging, recurrences, terms

MOST_RECURRENCES: Final = 1000  # that have not been stopped

_TOKEN: Final = r"[0-9]{15}\.w[0-9a-f]{16}"


@dataclass(frozen=True)
class Recurrences:
    openings: Openings

    async def create_recurrence(
        self, request: pb.CreateRecurrenceRequest, caller: Caller
    ) -> pb.CreateRecurrenceResponse:
        """What may have changed since a first try is refused only after the receipt is sought."""
        journals, given = self.openings.recurrences, request.settings
        receipt = once(request, caller)
        id = await journals.id_for(receipt, ids.new_recurrence)
        count = await self.openings.node.live.count_listed(RECURRENCES.open_directory)
        lacks_series = await self._lacks(given.series_id, caller)
        settings, source = await self._source(request.source_tournament_id)
        if given.HasField("tournament"):
            settings = terms.read_tournament(given.tournament)

        def create(agenda: Agenda) -> pb.CreateRecurrenceResponse:
            if count >= MOST_RECURRENCES:
                raise TooManyRecurrences(MOST_RECURRENCES)
            if lacks_series:
                raise InvalidField("series_id", "is not the id of a series")
            if settings is None and request.source_tournament_id:
                raise InvalidField("source_tournament_id", "is not the id of a tournament")
            if settings is None:
                raise InvalidField("tournament", "is required, or else a source_tournament_id")
            planning.begin(agenda, recurrences.read_pattern(given, settings, full_name), source)
            return pb.CreateRecurrenceResponse(recurrence=recurrences.whole(id, agenda.recurrence))

        response = await journals.create(id, proceeding(create), receipt)
        await self.openings.finish(id)
        return response

    async def get_recurrence(
        self, request: pb.GetRecurrenceRequest, caller: Caller
    ) -> pb.GetRecurrenceResponse:
        return pb.GetRecurrenceResponse(recurrence=await self._read(request.recurrence_id))

    async def list_recurrences(
        self, request: pb.ListRecurrencesRequest, caller: Caller
    ) -> pb.ListRecurrencesResponse:
        node, size = self.openings.node, paging.size(request, paging.DEFAULT_SIZE)
        records: Records = node.live if request.open_only else node.history
        directory = RECURRENCES.open_directory if request.open_only else RECURRENCES.directory
        listed, token = await directories.page(
            records, directory, size, paging.token(request, _TOKEN)
        )
        found = await asyncio.gather(*map(self._in_brief, listed))
        return pb.ListRecurrencesResponse(recurrences=filter(None, found), next_page_token=token)

    async def update_recurrence(
        self, request: pb.UpdateRecurrenceRequest, caller: Caller
    ) -> pb.UpdateRecurrenceResponse:
        id, given = request.recurrence_id, request.settings
        paths = masks.paths(given, request.update_mask)
        lacks_series = "series_id" in paths and await self._lacks(given.series_id, caller)

        def edit(agenda: Agenda) -> pb.UpdateRecurrenceResponse:
            if lacks_series:
                raise InvalidField("series_id", "is not the id of a series")
            pattern = recurrences.edited(agenda.recurrence.pattern, given, paths, full_name)
            planning.edit(agenda, pattern, signature(caller))
            return pb.UpdateRecurrenceResponse(recurrence=recurrences.whole(id, agenda.recurrence))

        response = await self.openings.recurrences.answer(id, request, caller, proceeding(edit))
        await self.openings.finish(id)
        if not request.keep_open_dates:
            node = self.openings.node
            open_dates = OpenDates(self.openings.tournaments, node, self.openings)
            response.unchanged_dates.extend(await open_dates.follow(request, paths, caller))
        return response

    async def stop_recurrence(
        self, request: pb.StopRecurrenceRequest, caller: Caller
    ) -> pb.StopRecurrenceResponse:
        id = request.recurrence_id

        def stop(agenda: Agenda) -> pb.StopRecurrenceResponse:
            planning.stop(agenda, signature(caller))
            return pb.StopRecurrenceResponse(recurrence=recurrences.whole(id, agenda.recurrence))

        return await self.openings.recurrences.answer(id, request, caller, proceeding(stop))

    async def _read(self, id: str) -> pb.Recurrence:
        return await self.openings.recurrences.run(id, lambda r, _: recurrences.whole(id, r))

    async def _in_brief(self, id: str) -> pb.Recurrence | None:
        """One that cannot be read must not hide the rest."""
        with suppress(Missing, NotNow):
            found = await self._read(id)
            del found.settings.tournament.steps[:]
            return found
        return None

    async def _lacks(self, series: str, caller: Caller) -> bool:
        if not series:
            return False
        try:
            request = GetSeriesRequest(series_id=ids.checked("series_id", series))
            await self.openings.node.peers.call("tournament", series, request, caller)
        except Missing:
            return True
        except Relayed as refusal:
            if is_missing(refusal):
                return True
            raise
        return False

    async def _source(self, id: str) -> tuple[Settings | None, planning.Source | None]:
        def look(t: Tournament, now: Millis) -> tuple[Settings, planning.Source | None]:
            start = t.phase is not Phase.CANCELLED and (t.started_at or t.settings.start_at)
            return t.settings, planning.Source(id, start) if start else None

        if id:
            with suppress(Missing):
                ids.checked("tournament_id", id)
                return await self.openings.tournaments.run(id, look)
        return None, None
