"""Unary calls. Most go, as they are, to the service that keeps what they name."""

from dataclasses import dataclass
from typing import Any

from handforhand.gateway.security import access, earlier_hands
from handforhand.gateway.security.tokens import Grant
from handforhand.internal.v1 import internal_pb2 as internal
from handforhand.kinds import KINDS
from handforhand.runtime.journal.kind import kind_of
from handforhand.runtime.process.node import Node
from handforhand.runtime.rpc.failures import Relayed, is_missing
from handforhand.v1 import table_pb2, table_service_pb2
from handforhand.v1.auth_service_pb2 import ROLE_PLAYER
from handforhand.views import ids


@dataclass(frozen=True)
class Router:
    node: Node

    async def forward(self, request: Any, grant: Grant) -> Any:
        field, id = ids.named_in(request)
        if field == "table_id" or isinstance(request, table_service_pb2.CreateTableRequest):
            return await self.node.peers.call("table", id, request, access.caller_of(grant))
        return await self.ask_keeper(ids.event_of(id), request, grant)

    async def snapshot(self, journal: str, player: str = "") -> internal.GetSnapshotResponse:
        """A tournament's table that has not been dealt yet has no journal, and gives nothing."""
        request = internal.GetSnapshotRequest(journal=journal, player_id=player)
        service = kind_of(journal, KINDS).service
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
        earlier_hands.withhold(seen, grant)
        return table_service_pb2.GetTableResponse(
            table=seen.snapshot.table, fixed_settings=seen.fixed_settings
        )

    async def ask_keeper(self, event: str, request: Any, grant: Grant) -> Any:
        """The service that keeps the event."""
        service = kind_of(event, KINDS).service if event else "tournament"
        return await self.node.peers.call(service, event, request, access.caller_of(grant))
