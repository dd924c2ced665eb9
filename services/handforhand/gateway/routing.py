"""Unary calls. Most go, as they are, to the service that keeps what they name."""

import asyncio
from dataclasses import dataclass
from typing import Any, Final

from handforhand.engine.refusals import InvalidField
from handforhand.gateway import access
from handforhand.gateway.tokens import Grant
from handforhand.internal.v1 import internal_pb2 as internal
from handforhand.runtime import directories
from handforhand.runtime.failures import Relayed, is_missing
from handforhand.runtime.node import Node
from handforhand.v1 import table_pb2, table_service_pb2, tournament_service_pb2
from handforhand.v1.auth_service_pb2 import ROLE_PLAYER
from handforhand.views import ids, paging

_DIRECTORY_TOKEN: Final = r"[0-9]{15}\.[a-z0-9]{17}"


@dataclass(frozen=True)
class Router:
    node: Node

    async def forward(self, request: Any, grant: Grant) -> Any:
        field, id = ids.named_in(request)
        if field == "table_id" or isinstance(request, table_service_pb2.CreateTableRequest):
            return await self.node.peers.call("table", id, request, access.caller_of(grant))
        return await self._ask(ids.event_of(id), request, grant)

    async def snapshot(self, journal: str, player: str = "") -> internal.GetSnapshotResponse:
        """A tournament's table that has not been dealt yet has no journal, and gives nothing."""
        request = internal.GetSnapshotRequest(journal=journal, player_id=player)
        service = "tournament" if ids.is_tournament(journal) else "table"
        try:
            seen: internal.GetSnapshotResponse = await self.node.peers.call(
                service, journal, request
            )
        except Relayed as refusal:
            if is_missing(refusal) and journal != ids.event_of(journal):
                return internal.GetSnapshotResponse()
            raise
        return seen

    async def table_snapshot(self, id: str, player: str = "") -> internal.GetSnapshotResponse:
        """With no hand on a tournament's table, only the tournament knows who sits there."""
        seen = await self.snapshot(id, player)
        table = seen.snapshot.table
        in_use = table.state != table_pb2.TABLE_STATE_CLOSED
        if ids.in_tournament(id) and in_use and not table.HasField("hand"):
            request = table_service_pb2.GetTableRequest(table_id=id)
            table.CopyFrom(
                (await self.node.peers.call("tournament", ids.event_of(id), request)).table
            )
        return seen

    async def get_table(
        self, request: table_service_pb2.GetTableRequest, grant: Grant
    ) -> table_service_pb2.GetTableResponse:
        player = grant.subject if grant.role == ROLE_PLAYER else ""
        seen = await self.table_snapshot(request.table_id, player)
        return table_service_pb2.GetTableResponse(table=seen.snapshot.table)

    async def list_tables(
        self, request: table_service_pb2.ListTablesRequest, grant: Grant
    ) -> table_service_pb2.ListTablesResponse:
        if request.tournament_id:
            return await self.forward(request, grant)  # type: ignore[no-any-return]
        directory = directories.OPEN_TABLES if request.open_only else directories.TABLES
        found, next_token = await self._listed(directory, request, grant)
        tables = [seen.snapshot.table for seen in await self._still_there(found)]
        return table_service_pb2.ListTablesResponse(tables=tables, next_page_token=next_token)

    async def list_tournaments(
        self, request: tournament_service_pb2.ListTournamentsRequest, grant: Grant
    ) -> tournament_service_pb2.ListTournamentsResponse:
        directory = directories.OPEN_TOURNAMENTS if request.open_only else directories.TOURNAMENTS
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

    async def get_hand(
        self, request: table_service_pb2.GetHandRequest, grant: Grant
    ) -> table_service_pb2.GetHandResponse:
        wanted = internal.FindHandsRequest(
            event_id=ids.event_of(request.hand_id), hand_id=request.hand_id
        )
        (hand,), _ = await self._hands(wanted, request.format, grant)
        if hand.lost:
            raise ids.HandNotFound(request.hand_id)
        return table_service_pb2.GetHandResponse(hand=hand)

    async def list_hands(
        self, request: table_service_pb2.ListHandsRequest, grant: Grant
    ) -> table_service_pb2.ListHandsResponse:
        wanted = internal.FindHandsRequest(
            event_id=request.event_id,
            page_size=request.page_size,
            page_token=request.page_token,
            newest_first=request.newest_first,
        )
        hands, next_token = await self._hands(wanted, request.format, grant)
        return table_service_pb2.ListHandsResponse(hands=hands, next_page_token=next_token)

    async def _hands(
        self, wanted: internal.FindHandsRequest, format: Any, grant: Grant
    ) -> tuple[list[table_pb2.HandHistory], str]:
        if format not in table_service_pb2.HistoryFormat.values():
            raise InvalidField("format", "must be one of EVENTS, PHH")
        found = await self._ask(wanted.event_id, wanted, grant)
        request = internal.ReadHandsRequest(
            hand_ids=found.hand_ids, format=format, all_cards=found.all_cards
        )
        read = await self.node.peers.call(
            "table", wanted.event_id, request, access.caller_of(grant)
        )
        return list(read.hands), found.next_page_token

    async def _still_there(self, events: list[str]) -> list[internal.GetSnapshotResponse]:
        """An event may be deleted just after its directory was read."""

        async def look(event: str) -> internal.GetSnapshotResponse | None:
            try:
                return await self.snapshot(event)
            except Relayed as refusal:
                if is_missing(refusal):
                    return None
                raise

        return [seen for seen in await asyncio.gather(*map(look, events)) if seen]

    async def _listed(self, directory: str, request: Any, grant: Grant) -> tuple[list[str], str]:
        size = paging.size(request, paging.DEFAULT_SIZE)
        token = paging.token(request, _DIRECTORY_TOKEN)
        if grant.event_id:
            listed = await directories.holds(self.node.store, directory, grant.event_id)
            return [grant.event_id] * listed, ""
        return await directories.page(self.node.store, directory, size, token)

    async def _ask(self, event: str, request: Any, grant: Grant) -> Any:
        service = "table" if event and not ids.in_tournament(event) else "tournament"
        return await self.node.peers.call(service, event, request, access.caller_of(grant))
