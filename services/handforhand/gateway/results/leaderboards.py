"""Reading series. Their standings are worked out here, since those span many journals."""

import asyncio
import math
from dataclasses import dataclass
from typing import Final

from handforhand.engine.series.standings import Standing, standings
from handforhand.gateway.results.outcomes import Event, Outcomes, Places
from handforhand.gateway.routing import Router
from handforhand.gateway.security.access import WrongEvent
from handforhand.gateway.security.tokens import Grant
from handforhand.kinds.series import SERIES, directory_of
from handforhand.runtime.journal import directories
from handforhand.runtime.rpc.failures import Relayed, is_missing
from handforhand.v1 import series_service_pb2 as pb
from handforhand.v1.auth_service_pb2 import ROLE_PLAYER
from handforhand.views import paging, stages, wire
from handforhand.views import series as views

_TOKEN: Final = r"[0-9]{15}\.l[0-9a-f]{16}"
_MOST_STANDINGS: Final = 200
_MOST_ENTERED: Final = 1000  # of a guest's latest tournaments, by which their series are found


async def read_series(router: Router, id: str, grant: Grant) -> pb.Series:
    """Whoever is limited to one of its tournaments may read it."""
    found: pb.GetSeriesResponse = await router.forward(pb.GetSeriesRequest(series_id=id), grant)
    if not any(stages.covers(grant.event_id, e, True) for e in (id, *found.series.tournament_ids)):
        raise WrongEvent(grant)
    return found.series


@dataclass(frozen=True)
class Leaderboards:
    router: Router
    outcomes: Outcomes

    async def get_series(self, request: pb.GetSeriesRequest, grant: Grant) -> pb.GetSeriesResponse:
        return pb.GetSeriesResponse(series=await read_series(self.router, request.series_id, grant))

    async def list_series(
        self, request: pb.ListSeriesRequest, grant: Grant
    ) -> pb.ListSeriesResponse:
        size, token = paging.size(request, paging.DEFAULT_SIZE), paging.token(request, _TOKEN)
        event = request.tournament_id or grant.event_id
        if SERIES.has_id(event):
            listed, token = [event], ""
        else:
            directory = directory_of(event) if event else SERIES.directory
            listed, token = await directories.page(self.router.node.live, directory, size, token)
        found = await asyncio.gather(*(self._unless_deleted(id, grant) for id in listed))
        shown = [series for series in found if series]
        if grant.is_guest and not event:
            theirs = directories.entered_by(grant.subject)
            entered, _ = await directories.page(self.router.node.history, theirs, _MOST_ENTERED, "")
            shown = [series for series in shown if set(series.tournament_ids).intersection(entered)]
        return pb.ListSeriesResponse(series=shown, next_page_token=token)

    async def list_series_standings(
        self, request: pb.ListSeriesStandingsRequest, grant: Grant
    ) -> pb.ListSeriesStandingsResponse:
        series = await read_series(self.router, request.series_id, grant)
        events = await self.outcomes.events(series.tournament_ids)
        in_order = sorted(events.values(), key=lambda event: event.starts_at or math.inf)
        ended = tuple(event for event in in_order if event.has_ended)
        found = await asyncio.gather(*map(self.outcomes.places, ended))
        places = {event.id: its for event, its in zip(ended, found, strict=True)}
        settings = views.read_settings(series.settings)

        def rank() -> dict[str, Standing]:
            results = {id: its.finishers for id, its in places.items()}
            return {standing.player: standing for standing in standings(results, settings)}

        rows = sum(event.entries for event in ended)
        ranked = await self.outcomes.worked_out((settings, ended), rows, rank)
        page = paging.page(request, len(ranked), _MOST_STANDINGS)
        own = ranked.get(grant.subject) if grant.role == ROLE_PLAYER else None
        shown = list(ranked.values())[page.start : page.stop]
        names = await self.outcomes.names([*(each.player for each in shown), grant.subject], ended)
        deleted = (id for id in series.tournament_ids if id not in events)
        return pb.ListSeriesStandingsResponse(
            standings=[views.standing(each, names[each.player]) for each in shown],
            next_page_token=page.next_token,
            series=series,
            rounds=[
                *(_round(event, places.get(event.id)) for event in in_order),
                *(pb.Round(tournament_id=id, deleted=True) for id in deleted),
            ],
            total_size=page.total,
            own=views.standing(own, names[own.player]) if own else None,
        )

    async def _unless_deleted(self, id: str, grant: Grant) -> pb.Series | None:
        try:
            return await read_series(self.router, id, grant)
        except Relayed as refusal:
            if is_missing(refusal):
                return None
            raise


def _round(event: Event, places: Places | None) -> pb.Round:
    return pb.Round(
        tournament_id=event.id,
        name=event.name,
        state=event.state,
        start_time=wire.timestamp(event.starts_at),
        players=len(places.finishers) if places else 0,
    )
