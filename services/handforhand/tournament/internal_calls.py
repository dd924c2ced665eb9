"""A tournament's dealings with its tables, its worker and other tournaments."""

from contextlib import suppress
from typing import Final, TypeAlias, assert_never, cast

from handforhand.engine.alarms import Wake
from handforhand.engine.orders import Order
from handforhand.engine.phrases import phrase
from handforhand.engine.tournament import attendance, hands
from handforhand.engine.tournament.alarms import HandOver, NextHand, SeatClaim, ToStage
from handforhand.engine.units import SECOND, Millis
from handforhand.internal.v1 import internal_pb2 as pb
from handforhand.internal.v1.internal_pb2 import Caller
from handforhand.records import tables as table_records
from handforhand.records import tournaments as records
from handforhand.runtime.alarms.firing import OVERDUE_AFTER
from handforhand.runtime.journal.commits import Basis, HistoryLost, Position
from handforhand.runtime.process import presence
from handforhand.store.v1.journal_pb2 import Alarm
from handforhand.store.v1.orders_pb2 import Instruction
from handforhand.store.v1.tournament_events_pb2 import TournamentMessage
from handforhand.tournament.satellites import Satellites
from handforhand.tournament.stages import Stages
from handforhand.views import ids

_OwnMessage: TypeAlias = Wake | NextHand | SeatClaim | ToStage | HandOver

# In case a failover lost the order at the table, or the result here.
_ORDER_AGAIN_AFTER: Final[Millis] = 15 * SECOND


def is_timed(alarm: Alarm) -> bool:
    return TournamentMessage.FromString(alarm.message).WhichOneof("kind") in ("wake", "next_hand")


class InternalCalls(Stages, Satellites):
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
