"""Reading finished hands from their records."""

import asyncio
from dataclasses import dataclass

from handforhand.internal.v1 import internal_pb2 as pb
from handforhand.internal.v1.internal_pb2 import Caller
from handforhand.records import audit_trail
from handforhand.runtime.journal.collections import HANDS
from handforhand.runtime.process.node import Node
from handforhand.v1.auth_service_pb2 import ROLE_PLAYER
from handforhand.v1.table_service_pb2 import HISTORY_FORMAT_PHH
from handforhand.views import histories, ids


@dataclass(frozen=True)
class Histories:
    node: Node

    async def read_hands(
        self, request: pb.ReadHandsRequest, caller: Caller
    ) -> pb.ReadHandsResponse:
        render = histories.as_phh if request.format == HISTORY_FORMAT_PHH else histories.as_events
        player = caller.subject if caller.role == ROLE_PLAYER else ""
        wanted = [ids.split(hand_id) for hand_id in request.hand_ids]
        found = await asyncio.gather(
            *(self.node.history.numbered(id, HANDS, [n]) for id, n in wanted)
        )
        response = pb.ReadHandsResponse()
        for (table_id, number), (stored,) in zip(wanted, found, strict=True):
            if stored is None:
                response.hands.add(hand_id=ids.within(table_id, number), lost=True)
                continue
            history = audit_trail.decode_hand(stored)
            visible = None if request.all_cards else histories.visible_to(history, player)
            response.hands.append(render(table_id, history, visible))
            await asyncio.sleep(0)  # a page of hands must not hold up play
        return response
