"""What players do at a standalone table: sit, buy, sit out and leave. Staff may do it for them."""

from collections.abc import Callable
from typing import TypeVar

from google.protobuf.message import Message

from handforhand.engine.purchases import Purchase
from handforhand.engine.refusals import NotInLine
from handforhand.engine.room import guests, line
from handforhand.engine.room.state import Room
from handforhand.engine.table import host
from handforhand.engine.table.host import room_of
from handforhand.engine.table.state import Table
from handforhand.engine.units import Millis
from handforhand.internal.v1.internal_pb2 import Caller
from handforhand.internal.v1.profiles_pb2 import HeedProfileRequest, HeedProfileResponse
from handforhand.kinds import profiles
from handforhand.runtime.journal.approvals import Decision
from handforhand.runtime.rpc.callers import sign_if_staff
from handforhand.table.servicer import Servicer
from handforhand.v1 import play_service_pb2
from handforhand.v1 import table_service_pb2 as pb
from handforhand.views import books, tables
from handforhand.views.guests import buy_in, waiter_left, waiting_list

Bought = TypeVar("Bought", pb.SitDownResponse, pb.TopUpResponse)


class Players(Servicer):
    async def get_buy_in(self, request: pb.GetBuyInRequest, caller: Caller) -> pb.GetBuyInResponse:
        return await self.journals.run(
            request.table_id, lambda table, now: buy_in(room_of(table), request.player_id, now)
        )

    async def sit_down(self, request: pb.SitDownRequest, caller: Caller) -> pb.SitDownResponse:
        player, chips, posts = request.player_id, request.chips, request.post_blind
        profile = await profiles.for_entering(self.node, player)

        def sit(table: Table, now: Millis) -> pb.SitDownResponse:
            room, name = room_of(table), profile.admit(request.display_name) or player
            if request.wait_if_full and not room.has_seat_for(player):
                line.join(room, player, name, chips, now, posts)
                sign_if_staff(caller, room, "sit_down", player)
                (place,) = (each for each in waiting_list(room) if each.player_id == player)
                return pb.SitDownResponse(alternate=place)
            waiting = guests.sit_down(room, player, name, request.seat, chips, now, posts)
            sign_if_staff(caller, room, "sit_down", player)
            return self._bought(pb.SitDownResponse, request, table, waiting, now)

        return await self._run(request.table_id, request, caller, sit)

    async def top_up(self, request: pb.TopUpRequest, caller: Caller) -> pb.TopUpResponse:
        def buy(table: Table, now: Millis) -> pb.TopUpResponse:
            waiting = guests.top_up(room_of(table), request.player_id, request.chips, now)
            sign_if_staff(caller, room_of(table), "top_up", request.player_id)
            return self._bought(pb.TopUpResponse, request, table, waiting, now)

        return await self._run(request.table_id, request, caller, buy)

    async def leave_table(
        self, request: pb.LeaveTableRequest, caller: Caller
    ) -> pb.LeaveTableResponse:
        def leave(table: Table, now: Millis) -> pb.LeaveTableResponse:
            room, player = room_of(table), request.player_id
            if player in room.line:
                left = line.leave(room, player)
                sign_if_staff(caller, room, "leave_table", player)
                return pb.LeaveTableResponse(alternate=waiter_left(left))
            if request.alternate_only:
                raise NotInLine
            guests.leave(room, player)
            sign_if_staff(caller, room, "leave_table", player)
            host.proceed(table, now, self.node.chance)
            if room.guest(player):
                return pb.LeaveTableResponse()
            theirs = (each for each in books.lines_among(table.news) if each.player == player)
            return pb.LeaveTableResponse(cashed_out=sum(each.amount for each in theirs))

        return await self._run(request.table_id, request, caller, leave)

    async def sit_out(
        self, request: play_service_pb2.SitOutRequest, caller: Caller
    ) -> play_service_pb2.SitOutResponse:
        def sit_out(table: Table, now: Millis) -> play_service_pb2.SitOutResponse:
            host.set_away(table, request.player_id, True)
            sign_if_staff(caller, room_of(table), "sit_out", request.player_id)
            return play_service_pb2.SitOutResponse()

        return await self._run(request.event_id, request, caller, sit_out)

    async def sit_in(
        self, request: play_service_pb2.SitInRequest, caller: Caller
    ) -> play_service_pb2.SitInResponse:
        def sit_in(table: Table, now: Millis) -> play_service_pb2.SitInResponse:
            host.set_away(table, request.player_id, False, request.post_blind)
            sign_if_staff(caller, room_of(table), "sit_in", request.player_id)
            return play_service_pb2.SitInResponse()

        return await self._run(request.event_id, request, caller, sit_in)

    async def heed_profile(
        self, request: HeedProfileRequest, caller: Caller
    ) -> HeedProfileResponse:
        def heed(table: Table, now: Millis) -> None:
            if request.display_name:
                guests.rename(room_of(table), request.player_id, request.display_name)
            if request.turn_away:
                line.turn_away(room_of(table), request.player_id)
            if table.news:
                host.allow_for(table, self.node.replicas.outage(), now)
                host.proceed(table, now, self.node.chance)

        await self.journals.run(request.event_id, heed)
        return HeedProfileResponse()

    async def at_the_till(
        self, request: Decision, caller: Caller, decide: Callable[[Room], Message]
    ) -> Message:
        return await self._run(
            request.event_id, request, caller, lambda table, _: decide(room_of(table))
        )

    def _bought(
        self,
        response: type[Bought],
        request: pb.SitDownRequest | pb.TopUpRequest,
        table: Table,
        waiting: Purchase | None,
        now: Millis,
    ) -> Bought:
        id = request.table_id
        if waiting:
            return response(purchase=books.purchase(id, room_of(table).currency, waiting))
        host.proceed(table, now, self.node.chance)
        seats = tables.seen_by(id, table, "").seats
        return response(seat=next((s for s in seats if s.player_id == request.player_id), None))
