"""A final table's hands with their cards up, once each is old enough."""

from dataclasses import dataclass
from typing import Final

from handforhand.engine.refusals import InvalidField, NotNow
from handforhand.engine.units import SECOND, Millis
from handforhand.gateway.hands.histories import Histories
from handforhand.gateway.routing import Router
from handforhand.gateway.security.tokens import Grant
from handforhand.internal.v1.internal_pb2 import FindHandsResponse
from handforhand.runtime.journal.collections import BROADCAST
from handforhand.store.v1.review_pb2 import BroadcastHand
from handforhand.v1 import broadcast_service_pb2 as pb
from handforhand.v1.table_service_pb2 import HISTORY_FORMAT_EVENTS
from handforhand.views import ids

# The process that dates a hand may hear a moment late that the clock has been set forward.
MARGIN: Final[Millis] = 2 * SECOND


class NoBroadcast(NotNow):
    def __init__(self) -> None:
        super().__init__("this tournament's final table is not broadcast")


@dataclass(frozen=True)
class Broadcasts:
    router: Router

    async def get_broadcast(
        self, request: pb.GetBroadcastRequest, grant: Grant
    ) -> pb.GetBroadcastResponse:
        id, node, histories = request.tournament_id, self.router.node, Histories(self.router)
        if request.number < 0:
            raise InvalidField("number", "must not be negative")
        tournament = await histories.tournament(id)
        delay, is_over = tournament.settings.broadcast_delay, tournament.HasField("end_time")
        if not (length := delay.ToMilliseconds()) or tournament.stage.next_tournament_id:
            raise NoBroadcast
        length += MARGIN
        played = await node.history.length(id, BROADCAST)
        await node.clock.read()  # or those hands might be dated by a clock set back unknown to us
        shown, hidden_from = 0, played + 1
        if node.clock.has_run_for(length):
            long_ago = node.clock.earliest_within(length)
            while (middle := (shown + hidden_from) // 2) > shown:
                if (await self._hand(id, middle)).at < long_ago:
                    shown = middle
                else:
                    hidden_from = middle
        response = pb.GetBroadcastResponse(
            total_size=shown, complete=is_over and shown == played, delay=delay
        )
        if 0 < (number := request.number or shown) <= shown:
            hand = await self._hand(id, number)
            hand_id = ids.within(ids.within(id, hand.table), hand.hand)
            found = FindHandsResponse(hand_ids=[hand_id], all_cards=True)
            response.hand.CopyFrom(*await histories.read(found, HISTORY_FORMAT_EVENTS, grant))
            response.number = number
        return response

    async def _hand(self, id: str, number: int) -> BroadcastHand:
        (stored,) = await self.router.node.history.appended(id, BROADCAST, number - 1, number)
        return BroadcastHand.FromString(stored)
