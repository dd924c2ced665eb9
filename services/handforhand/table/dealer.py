"""What every table does: take orders and actions, keep time, report results and show itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import assert_never

from handforhand.engine.cards import BY_NAME, Cards
from handforhand.engine.orders import Order, Recall
from handforhand.engine.refusals import InvalidField
from handforhand.engine.room import editing
from handforhand.engine.table import decks, host, play, showing
from handforhand.engine.table.state import Table
from handforhand.engine.units import Millis
from handforhand.internal.v1 import internal_pb2 as pb
from handforhand.internal.v1.internal_pb2 import Caller
from handforhand.records import tables as records
from handforhand.runtime.journal.journals import Journals
from handforhand.runtime.journal.store import JournalDamaged
from handforhand.runtime.monitoring import metrics, tracing
from handforhand.runtime.process.node import Node
from handforhand.store.v1.journal_pb2 import Alarm
from handforhand.store.v1.table_pb2 import TableMessage
from handforhand.table.damage import what_is_left
from handforhand.v1.play_service_pb2 import (
    ActRequest,
    ActResponse,
    ShowCardsRequest,
    ShowCardsResponse,
)
from handforhand.views import ids, requests, tables, terms


@dataclass(frozen=True)
class Dealer:
    journals: Journals[Table]
    node: Node

    async def instruct(self, request: pb.InstructRequest, caller: Caller) -> pb.InstructResponse:
        instruction = records.INSTRUCTION.unpack(request.instruction)
        tracing.end_here()  # or hands in which nobody acts would make one endless trace

        def heed(table: Table, now: Millis) -> pb.InstructResponse:
            match instruction:
                case Order():
                    host.allow_for(table, self.node.replicas.outage(), now)
                    decks.allow_for_restore(table, self.node.lineage.restored_at)
                    play.take_order(table, instruction, now, self.node.chance)
                    overtaken = play.has_overtaken(table, instruction)
                    return pb.InstructResponse(overtaken_by=table.last_hand if overtaken else None)
                case Recall():
                    play.recall(table, instruction)
                    return pb.InstructResponse()
                case _:
                    assert_never(instruction)

        def voids_its_hand(table: Table) -> bool:
            return instruction.hand >= table.last_hand + isinstance(instruction, Order)

        try:
            return await self.journals.run(request.table_id, heed, creates=True)
        except JournalDamaged:
            if not await self.journals.salvage(request.table_id, voids_its_hand):
                raise
        return await self.journals.run(request.table_id, heed)

    async def act(self, request: ActRequest, caller: Caller) -> ActResponse:
        hand_id, turn = ids.split(request.turn_id)
        table_id, hand = ids.split(hand_id)

        def act(table: Table, now: Millis) -> None:
            host.allow_for(table, self.node.replicas.outage(), now)
            action, offering = requests.action(request.action), requests.offering(request)
            allowance = self._allowance(table, now)
            play.act(table, caller.subject, hand, turn, action, now, offering, allowance)
            host.proceed(table, now, self.node.chance)

        await self.journals.run(table_id, act)
        return ActResponse()

    async def show_cards(self, request: ShowCardsRequest, caller: Caller) -> ShowCardsResponse:
        (table_id, hand), shown = ids.split(request.hand_id), _named(request.cards)
        await self.journals.run(
            table_id, lambda table, _: showing.show(table, caller.subject, hand, shown)
        )
        return ShowCardsResponse()

    async def on_alarm(self, alarm: Alarm) -> None:
        message = TableMessage.FromString(alarm.message)
        if message.HasField("result"):
            report = pb.RecordResultRequest(
                table_id=alarm.journal, result=message.result, position=alarm.position
            )
            await self.node.peers.call("tournament", ids.event_of(alarm.journal), report)
        else:
            metrics.ALARM_LATENESS.observe(max(0, self.node.clock.now() - alarm.due) / 1000)
            await self._wake(alarm)

    async def get_snapshot(
        self, request: pb.GetSnapshotRequest, caller: Caller
    ) -> pb.GetSnapshotResponse:
        def look(table: Table, now: Millis) -> pb.GetSnapshotResponse:
            seen = pb.GetSnapshotResponse()
            seen.snapshot.table.CopyFrom(tables.seen_by(request.journal, table, request.player_id))
            if (asked := tables.prompt(request.journal, table)) and asked[0] == request.player_id:
                seen.prompt.CopyFrom(asked[1])
            if owner := table.sitter(request.player_id):
                seen.hole_cards.CopyFrom(tables.hole_cards(request.journal, table, owner))
            if room := table.room:
                fixed = terms.fixed_settings(room.settings, editing.reached(room))
                seen.fixed_settings.extend(fixed)
            return seen

        try:
            response, position = await self.journals.read(request.journal, look)
        except JournalDamaged:
            response = pb.GetSnapshotResponse()
            position = (await self.node.store.head(request.journal)).position
            response.snapshot.table.CopyFrom(await what_is_left(self.journals, request.journal))
        response.position = str(position)
        return response

    async def _wake(self, alarm: Alarm) -> None:
        # Another replica's reading of the time may be a little ahead.
        at_least = 0 if self.journals.alarms.is_early(alarm) else alarm.due
        woken_at = max(self.node.clock.now(), at_least)

        def out_of_time(table: Table, now: Millis) -> bool:
            return host.is_out_of_time(table, max(now, at_least))

        def wake(table: Table, now: Millis) -> None:
            now = max(now, at_least)
            outage = self.node.replicas.outage()
            host.allow_for(table, outage, now)
            if (play.deadline(table) or 0) <= woken_at:  # a later one has its own alarm and wait
                play.enforce_deadline(table, now)
            host.free_seats(table, outage, now)
            host.proceed(table, now, self.node.chance)

        if await self.journals.run(alarm.journal, out_of_time):
            await self._wait_for_late_actions(alarm.journal, at_least)
        await self.journals.run(alarm.journal, wake)

    async def _wait_for_late_actions(self, table_id: str, deadline: Millis) -> None:
        """One that was sent in time may still be in a queue."""
        waited = 0
        while True:
            await self.node.replicas.hear_from_all_since(deadline + waited)
            allowance = await self.journals.run(table_id, self._allowance)
            if allowance <= waited:
                return
            await self.node.clock.sleep_until(min(deadline, self.node.clock.now()) + allowance)
            waited = allowance

    def _allowance(self, table: Table, now: Millis) -> Millis:
        """For the server's lateness, once the turn would cost its player something."""
        turn, order = table.turn, table.order
        if not (turn and order and play.deadline(table)) or now < turn.bank_starts_at:
            return 0
        return self.node.replicas.allowance_since(turn.bank_starts_at - order.action_time)


def _named(names: Sequence[str]) -> Cards:
    if not 1 <= len(names) <= 2 or not all(name in BY_NAME for name in names):
        raise InvalidField("cards", "must be one or two cards, such as As")
    return tuple(BY_NAME[name] for name in names)
