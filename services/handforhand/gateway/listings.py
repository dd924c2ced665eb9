"""Lists of tournaments and tables: a page of a directory, and a snapshot of each."""

import asyncio
from dataclasses import dataclass
from typing import Any, Final

from handforhand.gateway.routing import Router
from handforhand.gateway.tokens import Grant
from handforhand.internal.v1 import internal_pb2 as internal
from handforhand.kinds.table import TABLES
from handforhand.kinds.tournament import TOURNAMENTS
from handforhand.runtime.journal import directories
from handforhand.runtime.rpc.failures import Relayed, is_missing
from handforhand.v1 import table_service_pb2, tournament_service_pb2
from handforhand.views import paging

_DIRECTORY_TOKEN: Final = r"[0-9]{15}\.[a-z0-9]{17}"
_UNREADABLE: Final = ("JOURNAL_DAMAGED", "NEWER_FORMAT")


@dataclass(frozen=True)
class Listings:
    router: Router

    async def list_tables(
        self, request: table_service_pb2.ListTablesRequest, grant: Grant
    ) -> table_service_pb2.ListTablesResponse:
        if request.tournament_id:
            return await self.router.forward(request, grant)  # type: ignore[no-any-return]
        directory = TABLES.open_directory if request.open_only else TABLES.directory
        found, next_token = await self._listed(directory, request, grant)
        tables = [seen.snapshot.table for seen in await self._still_there(found)]
        return table_service_pb2.ListTablesResponse(tables=tables, next_page_token=next_token)

    async def list_tournaments(
        self, request: tournament_service_pb2.ListTournamentsRequest, grant: Grant
    ) -> tournament_service_pb2.ListTournamentsResponse:
        directory = TOURNAMENTS.open_directory if request.open_only else TOURNAMENTS.directory
        if request.entered_by:
            directory = directories.entered_by(request.entered_by)
        found, next_token = await self._listed(directory, request, grant)
        response = tournament_service_pb2.ListTournamentsResponse(next_page_token=next_token)
        for seen in await self._still_there(found):
            tournament = seen.snapshot.tournament
            del tournament.settings.steps[:]
            if not (request.open_only and tournament.HasField("end_time")):
                response.tournaments.append(tournament)
        return response

    async def _still_there(self, events: list[str]) -> list[internal.GetSnapshotResponse]:
        """An event may have just been deleted. One that cannot be read must not hide the rest."""

        async def look(event: str) -> internal.GetSnapshotResponse | None:
            try:
                return await self.router.snapshot(event)
            except Relayed as refusal:
                if is_missing(refusal) or refusal.failure.reason in _UNREADABLE:
                    return None
                raise

        return [seen for seen in await asyncio.gather(*map(look, events)) if seen]

    async def _listed(self, directory: str, request: Any, grant: Grant) -> tuple[list[str], str]:
        size = paging.size(request, paging.DEFAULT_SIZE)
        token = paging.token(request, _DIRECTORY_TOKEN)
        if grant.event_id:
            listed = await self.router.node.history.is_listed(directory, grant.event_id)
            return [grant.event_id] * listed, ""
        return await directories.page(self.router.node.history, directory, size, token)
