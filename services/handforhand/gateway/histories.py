"""Finished hands: their event says which and with whose cards, and the table service reads them."""

from dataclasses import dataclass
from typing import Any

from handforhand.engine.refusals import InvalidField
from handforhand.gateway import access
from handforhand.gateway.routing import Router
from handforhand.gateway.tokens import Grant
from handforhand.internal.v1 import internal_pb2 as internal
from handforhand.v1 import table_pb2, table_service_pb2
from handforhand.views import ids


@dataclass(frozen=True)
class Histories:
    router: Router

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
        found = await self.router.ask_keeper(wanted.event_id, wanted, grant)
        request = internal.ReadHandsRequest(
            hand_ids=found.hand_ids, format=format, all_cards=found.all_cards
        )
        read = await self.router.node.peers.call(
            "table", wanted.event_id, request, access.caller_of(grant)
        )
        return list(read.hands), found.next_page_token
