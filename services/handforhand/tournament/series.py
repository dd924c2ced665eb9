"""Creating and changing series. The gateway works out their standings."""

from dataclasses import dataclass

from handforhand.engine.series import state as rules
from handforhand.engine.series.state import Series
from handforhand.engine.tournament.formats.stages import LAST
from handforhand.engine.units import Millis
from handforhand.internal.v1.internal_pb2 import Caller
from handforhand.kinds import KINDS
from handforhand.runtime.journal.archives import Archives, OnlyAStage
from handforhand.runtime.journal.journals import Journals
from handforhand.runtime.journal.receipts import once
from handforhand.runtime.process.node import Node
from handforhand.runtime.rpc.callers import signature
from handforhand.v1 import series_service_pb2 as pb
from handforhand.v1.archive_service_pb2 import DeleteEventRequest
from handforhand.views import ids, stages
from handforhand.views import series as views


@dataclass(frozen=True)
class Seasons:
    journals: Journals[Series]
    node: Node

    async def create_series(
        self, request: pb.CreateSeriesRequest, caller: Caller
    ) -> pb.CreateSeriesResponse:
        settings, receipt = views.read_settings(request.settings), once(request, caller)
        id = await self.journals.id_for(receipt, ids.new_series)

        def create(series: Series, now: Millis) -> pb.CreateSeriesResponse:
            rules.create(series, settings, now)
            return pb.CreateSeriesResponse(series=views.series(id, series))

        return await self.journals.create(id, create, receipt)

    async def get_series(
        self, request: pb.GetSeriesRequest, caller: Caller
    ) -> pb.GetSeriesResponse:
        id = request.series_id
        found = await self.journals.run(id, lambda series, _: views.series(id, series))
        return pb.GetSeriesResponse(series=found)

    async def update_series(
        self, request: pb.UpdateSeriesRequest, caller: Caller
    ) -> pb.UpdateSeriesResponse:
        def update(series: Series, now: Millis) -> pb.UpdateSeriesResponse:
            rules.change(series, views.read_update(request, series.settings), signature(caller))
            return pb.UpdateSeriesResponse(series=views.series(request.series_id, series))

        return await self.journals.answer(request.series_id, request, caller, update)

    async def delete_series(
        self, request: pb.DeleteSeriesRequest, caller: Caller
    ) -> pb.DeleteSeriesResponse:
        archives = Archives(self.node, KINDS, lambda id: self.journals)
        await archives.delete_event(DeleteEventRequest(event_id=request.series_id), caller)
        return pb.DeleteSeriesResponse()

    async def add_to_series(
        self, request: pb.AddToSeriesRequest, caller: Caller
    ) -> pb.AddToSeriesResponse:
        wanted = views.read_ids("tournament_ids", request.tournament_ids)
        unknown = [id for id in wanted if not await self._exists(id)]
        wholes = {id: await self._whole_of(id) for id in wanted if id not in unknown}

        def add(series: Series, now: Millis) -> pb.AddToSeriesResponse:
            if unknown:  # refused only here, so that a repeat gets the first reply
                raise ids.TournamentNotFound(unknown[0])
            if stage := next((id for id in wanted if wholes[id] != id), None):
                raise OnlyAStage(wholes[stage])
            rules.add(series, wanted, signature(caller))
            return pb.AddToSeriesResponse(series=views.series(request.series_id, series))

        return await self.journals.answer(request.series_id, request, caller, add)

    async def remove_from_series(
        self, request: pb.RemoveFromSeriesRequest, caller: Caller
    ) -> pb.RemoveFromSeriesResponse:
        unwanted = views.read_ids("tournament_ids", request.tournament_ids)

        def remove(series: Series, now: Millis) -> pb.RemoveFromSeriesResponse:
            rules.remove(series, unwanted, signature(caller))
            return pb.RemoveFromSeriesResponse(series=views.series(request.series_id, series))

        return await self.journals.answer(request.series_id, request, caller, remove)

    async def _whole_of(self, tournament: str) -> str:
        whole = stages.id_of(tournament, LAST)
        return whole if await self._exists(whole) else tournament

    async def _exists(self, tournament: str) -> bool:
        head = await self.node.store.head(ids.checked("tournament_id", tournament, "each id"))
        return bool(head.format) and not (head.deleted or head.condemned)
