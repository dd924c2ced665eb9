"""The operator's word on a waiting purchase, served alike for every kind that sells."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from google.protobuf.message import Message

from handforhand.engine import purchases
from handforhand.engine.phrases import phrase
from handforhand.engine.purchases import PurchaseDecided
from handforhand.engine.room.state import Room
from handforhand.engine.tournament.state import Tournament
from handforhand.internal.v1.internal_pb2 import Caller
from handforhand.runtime.rpc.callers import sign_if_staff
from handforhand.v1 import ledger_service_pb2 as pb
from handforhand.v1.ledger_pb2 import Purchase
from handforhand.views import books

G = TypeVar("G", Tournament, Room)
Decision = pb.ApprovePurchaseRequest | pb.RefusePurchaseRequest


@dataclass(frozen=True)
class Approvals(Generic[G]):
    # Runs a command on the event, with all that follows from it, and commits.
    answer: Callable[[Decision, Caller, Callable[[G], Message]], Awaitable[Message]]
    approve: Callable[[G, int, str], PurchaseDecided]

    async def approve_purchase(self, request: pb.ApprovePurchaseRequest, caller: Caller) -> Message:
        def approve(game: G) -> Message:
            decided = self.approve(game, request.purchase_id, request.reference)
            purchase = _signed(request.event_id, game, decided, caller, "approve_purchase")
            return pb.ApprovePurchaseResponse(purchase=purchase)

        return await self.answer(request, caller, approve)

    async def refuse_purchase(self, request: pb.RefusePurchaseRequest, caller: Caller) -> Message:
        def refuse(game: G) -> Message:
            decided = purchases.refuse(game, request.purchase_id, request.reason)
            purchase = _signed(request.event_id, game, decided, caller, "refuse_purchase")
            return pb.RefusePurchaseResponse(purchase=purchase)

        return await self.answer(request, caller, refuse)


def _signed(
    id: str, game: Tournament | Room, decided: PurchaseDecided, caller: Caller, command: str
) -> Purchase:
    purchase = decided.purchase
    detail = phrase("purchase_for_player", purchase=purchase.number, player=purchase.player)
    sign_if_staff(caller, game, command, detail)
    return books.purchase(id, game.currency, decided)
