"""What players do away from their turns: buy, withdraw and sit out. Staff may do it for them."""

from collections.abc import Callable
from typing import Final, TypeVar

from google.protobuf.message import Message

from handforhand.engine.purchases import Purchase
from handforhand.engine.refusals import Refusal
from handforhand.engine.tournament import cashier, hands, tickets
from handforhand.engine.tournament.alternates import withdraw
from handforhand.engine.tournament.state import Tournament
from handforhand.engine.units import Millis
from handforhand.internal.v1.internal_pb2 import Caller, GetSnapshotRequest
from handforhand.kinds import profiles
from handforhand.records.books import LINE
from handforhand.runtime.journal.approvals import Decision
from handforhand.runtime.journal.collections import LEDGER
from handforhand.runtime.rpc.callers import sign_if_staff
from handforhand.runtime.rpc.failures import Relayed, failure_of, is_missing
from handforhand.tournament import entering
from handforhand.tournament.servicer import Servicer
from handforhand.v1 import play_service_pb2, tournament_pb2
from handforhand.v1 import tournament_service_pb2 as pb
from handforhand.v1.game_pb2 import Player
from handforhand.views import alternates, books, ids, requests, tournaments

T = TypeVar("T")
M = TypeVar("M", bound=Message)
Bought = TypeVar("Bought", pb.BuyRebuyResponse, pb.BuyAddOnResponse)
AboutAnEntry = pb.BuyRebuyRequest | pb.BuyAddOnRequest | pb.DeclineRebuyRequest
ForAPlayer = (
    AboutAnEntry
    | pb.RegisterRequest
    | pb.UnregisterRequest
    | play_service_pb2.SitOutRequest
    | play_service_pb2.SitInRequest
)

_MOST_ON_A_ROSTER: Final = 100
_LINES_AT_ONCE: Final = 1000


class Players(Servicer):
    async def register(self, request: pb.RegisterRequest, caller: Caller) -> pb.RegisterResponse:
        id, player = request.tournament_id, request.player_id
        profile = await profiles.for_entering(self.node, player)

        def register(t: Tournament, now: Millis) -> Purchase | None:
            entering.require_invitation(id, t, caller)
            return entering.enter(
                t, player, request.display_name, profile, request.wait_if_full, now
            )

        return await self._for_player(
            request,
            caller,
            "register",
            register,
            lambda t, waiting, _: entering.outcome(pb.RegisterResponse, id, t, player, waiting),
        )

    async def register_players(
        self, request: pb.RegisterPlayersRequest, caller: Caller
    ) -> pb.RegisterPlayersResponse:
        id = request.tournament_id
        requests.check_players(request.players, _MOST_ON_A_ROSTER)
        listed = (each.player_id for each in request.players)
        known = await profiles.read_all(self.node, listed, profiles.for_entering)

        def enter(t: Tournament, now: Millis, player: Player) -> pb.Registration:
            who = player.player_id

            def register(t: Tournament, now: Millis) -> Purchase | None:
                if who in t.by_player:  # a roster that is sent again must not buy a re-entry
                    raise cashier.AlreadyRegistered(who)
                waiting = entering.enter(
                    t, who, player.display_name, known[who], request.wait_if_full, now
                )
                sign_if_staff(caller, t, "register", who)
                return waiting

            try:
                waiting = self._flow(t, now, register)
            except Refusal as refusal:
                return pb.Registration(player_id=who, failure=failure_of(refusal))
            registration = entering.outcome(pb.Registration, id, t, who, waiting)
            registration.player_id = who
            return registration

        def enter_all(t: Tournament, now: Millis) -> pb.RegisterPlayersResponse:
            outcomes = [enter(t, now, player) for player in request.players]
            return pb.RegisterPlayersResponse(registrations=outcomes)

        return await self.journals.answer(id, request, caller, enter_all)

    async def buy_rebuy(self, request: pb.BuyRebuyRequest, caller: Caller) -> pb.BuyRebuyResponse:
        return await self._sell(
            request,
            caller,
            "rebuy",
            lambda t, now: cashier.rebuy(t, request.player_id, now),
            pb.BuyRebuyResponse,
        )

    async def buy_add_on(self, request: pb.BuyAddOnRequest, caller: Caller) -> pb.BuyAddOnResponse:
        return await self._sell(
            request,
            caller,
            "add_on",
            lambda t, now: cashier.add_on(t, request.player_id, now),
            pb.BuyAddOnResponse,
        )

    async def decline_rebuy(
        self, request: pb.DeclineRebuyRequest, caller: Caller
    ) -> pb.DeclineRebuyResponse:
        return await self._for_player(
            request,
            caller,
            "decline_rebuy",
            lambda t, _: cashier.decline_rebuy(t, request.player_id),
            lambda t, *_: pb.DeclineRebuyResponse(entry=_their_entry(request, t)),
        )

    async def unregister(
        self, request: pb.UnregisterRequest, caller: Caller
    ) -> pb.UnregisterResponse:
        await self._trace_tickets(request.tournament_id)
        return await self._for_player(
            request,
            caller,
            "unregister",
            lambda t, _: withdraw(t, request.player_id, request.alternate_only),
            lambda t, left, _: pb.UnregisterResponse(
                alternate=alternates.gone(left) if left else None
            ),
        )

    async def sit_out(
        self, request: play_service_pb2.SitOutRequest, caller: Caller
    ) -> play_service_pb2.SitOutResponse:
        return await self._for_player(
            request,
            caller,
            "sit_out",
            lambda t, _: hands.set_away(t, request.player_id, True),
            lambda *_: play_service_pb2.SitOutResponse(),
        )

    async def sit_in(
        self, request: play_service_pb2.SitInRequest, caller: Caller
    ) -> play_service_pb2.SitInResponse:
        timed_out = await self._may_have_timed_out(request.event_id, request.player_id)
        return await self._for_player(
            request,
            caller,
            "sit_in",
            lambda t, _: hands.set_away(t, request.player_id, False, timed_out),
            lambda *_: play_service_pb2.SitInResponse(),
        )

    async def at_the_till(
        self, request: Decision, caller: Caller, decide: Callable[[Tournament], Message]
    ) -> Message:
        return await self._answer(
            request.event_id, request, caller, lambda t, _: decide(t), lambda t, reply, _: reply
        )

    async def _may_have_timed_out(self, id: str, player: str) -> bool:
        try:
            table = await self.journals.run(id, lambda t, _: hands.could_time_out_at(t, player))
            if not table:
                return False
            request = GetSnapshotRequest(journal=ids.within(id, table))
            seen = await self.node.peers.call("table", request.journal, request)
        except Relayed as refusal:
            return not is_missing(refusal)
        except Refusal:  # the command is refused likewise, unless it has a receipt or can go on
            return True
        return any(seat.away and seat.player_id == player for seat in seen.snapshot.table.seats)

    async def _for_player(
        self,
        request: ForAPlayer,
        caller: Caller,
        name: str,
        command: Callable[[Tournament, Millis], T],
        reply: Callable[[Tournament, T, Millis], M],
    ) -> M:
        def signed(t: Tournament, now: Millis) -> T:
            outcome = command(t, now)
            sign_if_staff(caller, t, name, request.player_id)
            return outcome

        return await self._answer(ids.named_in(request)[1], request, caller, signed, reply)

    async def _sell(
        self,
        request: AboutAnEntry,
        caller: Caller,
        name: str,
        sale: Callable[[Tournament, Millis], Purchase | None],
        response: type[Bought],
    ) -> Bought:
        def reply(t: Tournament, waiting: Purchase | None, now: Millis) -> Bought:
            if waiting:
                return response(purchase=books.purchase(request.tournament_id, t.currency, waiting))
            return response(entry=_their_entry(request, t))

        return await self._for_player(request, caller, name, sale, reply)

    async def _trace_tickets(self, id: str) -> None:
        """Once for a tournament whose tickets were stored in format 1."""
        lacking, lines = await self.journals.run(id, lambda t, _: (tickets.untraced(t), t.lines))
        if not lacking:
            return
        numbers, found = range(1, lines + 1), []
        for start in range(0, lines, _LINES_AT_ONCE):
            stored = await self.node.history.numbered(id, LEDGER, numbers[start:][:_LINES_AT_ONCE])
            page = (LINE.decode(record).line for record in stored if record)
            found += [line for line in page if line.reference in lacking]
        await self.journals.run(id, lambda t, _: tickets.trace(t, found))


def _their_entry(request: AboutAnEntry, t: Tournament) -> tournament_pb2.Entry:
    return tournaments.entry(request.tournament_id, t, t.by_player[request.player_id][-1])
