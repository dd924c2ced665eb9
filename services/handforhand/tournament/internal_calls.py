"""A tournament's dealings with its tables, its worker and other tournaments."""

from contextlib import suppress
from typing import Final, TypeAlias, assert_never, cast

from handforhand.engine.alarms import Wake
from handforhand.engine.orders import Order
from handforhand.engine.phrases import phrase
from handforhand.engine.tournament import attendance, hands, places, tickets
from handforhand.engine.tournament.alarms import HandOver, NextHand, SeatClaim, ToStage
from handforhand.engine.tournament.state import Tournament
from handforhand.engine.units import SECOND, Millis
from handforhand.internal.v1 import internal_pb2 as pb
from handforhand.internal.v1.internal_pb2 import Caller
from handforhand.kinds import profiles
from handforhand.records import tables as table_records
from handforhand.records import tournaments as records
from handforhand.runtime.alarms.firing import OVERDUE_AFTER
from handforhand.runtime.journal.commits import Basis, HistoryLost, Position
from handforhand.runtime.process import presence
from handforhand.runtime.rpc.failures import Relayed, is_missing
from handforhand.store.v1.journal_pb2 import Alarm
from handforhand.store.v1.orders_pb2 import Instruction
from handforhand.store.v1.tournament_events_pb2 import TournamentMessage
from handforhand.tournament.stages import Stages
from handforhand.views import ids

_OwnMessage: TypeAlias = Wake | NextHand | SeatClaim | ToStage | HandOver

# In case a failover lost the order at the table, or the result here.
_ORDER_AGAIN_AFTER: Final[Millis] = 15 * SECOND


def is_timed(alarm: Alarm) -> bool:
    return TournamentMessage.FromString(alarm.message).WhichOneof("kind") in ("wake", "next_hand")


class InternalCalls(Stages):
    async def record_result(
        self, request: pb.RecordResultRequest, caller: Caller
    ) -> pb.RecordResultResponse:
        id, table = ids.split(request.table_id)
        result = table_records.RESULT.unpack(request.result)
        ending = Basis(request.table_id, Position.parse(request.position))
        with suppress(HistoryLost):  # the table plays the rest of that hand again
            await self._run_upon(
                ending, id, lambda t, now: hands.record(t, table, result, request.position, now)
            )
        return pb.RecordResultResponse()

    async def report_damage(
        self, request: pb.ReportDamageRequest, caller: Caller
    ) -> pb.ReportDamageResponse:
        id, table = ids.split(request.table_id)
        hand = request.hand if request.HasField("hand") else None
        await self._run(id, lambda t, _: hands.stop(t, table, phrase("record_damaged"), hand))
        return pb.ReportDamageResponse()

    async def admit(self, request: pb.AdmitRequest, caller: Caller) -> pb.AdmitResponse:
        id = request.tournament_id
        seat = request.ticket, request.player_id, request.display_name, request.value
        shut_out = (await profiles.read(self.node, request.player_id)).is_shut_out

        def present(t: Tournament, now: Millis) -> None:
            if shut_out:
                tickets.refuse(t, request.ticket)
            else:
                tickets.admit(t, *seat, request.currency)

        win = Basis(request.satellite_id, Position.parse(request.position))
        with suppress(HistoryLost):
            await self._run_upon(win, id, present)
        ticket, position = await self.journals.read(id, lambda t, _: t.tickets.get(request.ticket))
        if ticket is None:
            return pb.AdmitResponse()
        return pb.AdmitResponse(accepted=ticket.accepted, position=str(position))

    async def act_on(self, alarm: Alarm) -> Millis | None:
        id, stored = alarm.journal, TournamentMessage.FromString(alarm.message)
        if stored.HasField("to_table"):  # which goes on as it is, undecoded
            return await self._instruct(id, stored.to_table.table, stored.to_table.message)
        match message := cast(_OwnMessage, records.MESSAGE.unpack(stored)):
            case NextHand(table, scheduled_for):
                await self._run(id, lambda t, now: hands.deal(t, table, scheduled_for, now))
            case Wake():  # like every command, this one also does whatever has fallen due
                connected = await presence.connected(self.node, id)
                await self._run(id, lambda t, now: attendance.count(t, connected, now))
            case SeatClaim():
                if not await self._claim(id, message, alarm.position):
                    return self.node.clock.now() + OVERDUE_AFTER
            case ToStage():
                return await self._tell_stage(alarm, message)
            case HandOver():
                return await self._hand_over(id, message)
            case _:
                assert_never(message)
        return None

    async def _instruct(self, id: str, table: int, instruction: Instruction) -> Millis | None:
        table_id = ids.within(id, table)
        request = pb.InstructRequest(table_id=table_id, instruction=instruction)
        answer = await self.node.peers.call("table", table_id, request)
        if instruction.HasField("recall"):
            return None
        if answer.HasField("overtaken_by"):
            order = cast(Order, table_records.INSTRUCTION.unpack(instruction))
            await self._run(id, lambda t, _: hands.overtaken(t, table, order, answer.overtaken_by))
        return self.node.clock.now() + _ORDER_AGAIN_AFTER

    async def _claim(self, satellite: str, claim: SeatClaim, won_at: str) -> bool:
        """False if a failover has lost the claim or its answer."""
        request = pb.AdmitRequest(
            tournament_id=claim.target,
            ticket=f"{satellite}/{claim.entry}",
            player_id=claim.player,
            display_name=claim.name,
            value=claim.value,
            currency=claim.currency,
            satellite_id=satellite,
            position=won_at,
        )
        try:
            answer = await self.node.peers.call("tournament", claim.target, request)
        except Relayed as refusal:
            if not is_missing(refusal):
                raise
            await self._run(satellite, lambda t, _: places.settle_seat(t, claim.entry, False))
            return True
        if not answer.position:
            return False
        basis = Basis(claim.target, Position.parse(answer.position))
        try:
            await self._run_upon(
                basis, satellite, lambda t, _: places.settle_seat(t, claim.entry, answer.accepted)
            )
        except HistoryLost:
            return False
        return True
