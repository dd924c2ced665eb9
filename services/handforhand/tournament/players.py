"""What players do away from their turns: buy, withdraw and sit out."""

from collections.abc import Callable
from typing import Any, Final, TypeVar

from handforhand.engine import purchases
from handforhand.engine.purchases import Purchase
from handforhand.engine.refusals import Refusal
from handforhand.engine.tournament import cashier, hands
from handforhand.engine.tournament.state import Tournament
from handforhand.engine.units import Millis
from handforhand.internal.v1.internal_pb2 import Caller
from handforhand.runtime.failures import failure_of
from handforhand.tournament.servicer import Servicer
from handforhand.v1 import ledger_service_pb2, play_service_pb2, tournament_pb2
from handforhand.v1 import tournament_service_pb2 as pb
from handforhand.v1.game_pb2 import Player
from handforhand.views import books, requests, tournaments

Bought = TypeVar("Bought", pb.RegisterResponse, pb.BuyRebuyResponse, pb.BuyAddOnResponse)

_MOST_ON_A_ROSTER: Final = 100


class Players(Servicer):
    async def register(self, request: pb.RegisterRequest, caller: Caller) -> pb.RegisterResponse:
        player, name = request.player_id, request.display_name or request.player_id
        return await self._sell(
            request,
            caller,
            pb.RegisterResponse,
            lambda t, now: cashier.register(t, player, name, now),
        )

    async def register_players(
        self, request: pb.RegisterPlayersRequest, caller: Caller
    ) -> pb.RegisterPlayersResponse:
        id = request.tournament_id
        requests.check_players(request.players, _MOST_ON_A_ROSTER)

        def enter(t: Tournament, now: Millis, player: Player) -> pb.Registration:
            who, name = player.player_id, player.display_name or player.player_id
            try:
                if who in t.by_player:  # a roster that is sent again must not buy a re-entry
                    raise cashier.AlreadyRegistered(who)
                waiting = self._flow(t, now, lambda t, now: cashier.register(t, who, name, now))
            except Refusal as refusal:
                return pb.Registration(player_id=who, failure=failure_of(refusal))
            if waiting:
                purchase = books.purchase(id, t.settings.currency, waiting)
                return pb.Registration(player_id=who, purchase=purchase)
            entry = tournaments.entry(id, t, t.by_player[who][-1])
            return pb.Registration(player_id=who, entry=entry)

        def enter_all(t: Tournament, now: Millis) -> pb.RegisterPlayersResponse:
            outcomes = [enter(t, now, player) for player in request.players]
            return pb.RegisterPlayersResponse(registrations=outcomes)

        return await self.journals.answer(id, request, caller, enter_all)

    async def buy_rebuy(self, request: pb.BuyRebuyRequest, caller: Caller) -> pb.BuyRebuyResponse:
        player = request.player_id
        return await self._sell(
            request, caller, pb.BuyRebuyResponse, lambda t, now: cashier.rebuy(t, player, now)
        )

    async def buy_add_on(self, request: pb.BuyAddOnRequest, caller: Caller) -> pb.BuyAddOnResponse:
        player = request.player_id
        return await self._sell(
            request, caller, pb.BuyAddOnResponse, lambda t, now: cashier.add_on(t, player, now)
        )

    async def decline_rebuy(
        self, request: pb.DeclineRebuyRequest, caller: Caller
    ) -> pb.DeclineRebuyResponse:
        return await self._answer(
            request.tournament_id,
            request,
            caller,
            lambda t, _: cashier.decline_rebuy(t, request.player_id),
            lambda t, *_: pb.DeclineRebuyResponse(entry=_their_entry(request, t)),
        )

    async def unregister(
        self, request: pb.UnregisterRequest, caller: Caller
    ) -> pb.UnregisterResponse:
        return await self._answer(
            request.tournament_id,
            request,
            caller,
            lambda t, _: cashier.unregister(t, request.player_id),
            lambda *_: pb.UnregisterResponse(),
        )

    async def approve_purchase(
        self, request: ledger_service_pb2.ApprovePurchaseRequest, caller: Caller
    ) -> ledger_service_pb2.ApprovePurchaseResponse:
        return await self._answer(
            request.event_id,
            request,
            caller,
            lambda t, _: cashier.approve(t, request.purchase_id, request.reference),
            lambda t, decided, _: ledger_service_pb2.ApprovePurchaseResponse(
                purchase=books.purchase(request.event_id, t.settings.currency, decided)
            ),
        )

    async def refuse_purchase(
        self, request: ledger_service_pb2.RefusePurchaseRequest, caller: Caller
    ) -> ledger_service_pb2.RefusePurchaseResponse:
        return await self._answer(
            request.event_id,
            request,
            caller,
            lambda t, _: purchases.refuse(t, request.purchase_id, request.reason),
            lambda t, decided, _: ledger_service_pb2.RefusePurchaseResponse(
                purchase=books.purchase(request.event_id, t.settings.currency, decided)
            ),
        )

    async def sit_out(
        self, request: play_service_pb2.SitOutRequest, caller: Caller
    ) -> play_service_pb2.SitOutResponse:
        return await self._answer(
            request.event_id,
            request,
            caller,
            lambda t, _: hands.set_away(t, request.player_id, True),
            lambda *_: play_service_pb2.SitOutResponse(),
        )

    async def sit_in(
        self, request: play_service_pb2.SitInRequest, caller: Caller
    ) -> play_service_pb2.SitInResponse:
        return await self._answer(
            request.event_id,
            request,
            caller,
            lambda t, _: hands.set_away(t, request.player_id, False),
            lambda *_: play_service_pb2.SitInResponse(),
        )

    async def _sell(
        self,
        request: Any,
        caller: Caller,
        response: type[Bought],
        sale: Callable[[Tournament, Millis], Purchase | None],
    ) -> Bought:
        id = request.tournament_id

        def reply(t: Tournament, waiting: Purchase | None, now: Millis) -> Bought:
            if waiting:
                return response(purchase=books.purchase(id, t.settings.currency, waiting))
            return response(entry=_their_entry(request, t))

        return await self._answer(id, request, caller, sale, reply)


def _their_entry(request: Any, t: Tournament) -> tournament_pb2.Entry:
    return tournaments.entry(request.tournament_id, t, t.by_player[request.player_id][-1])
