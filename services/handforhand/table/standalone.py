"""What staff do with a standalone table: open it, edit it, void a hand and close it."""

from contextlib import suppress

from handforhand.engine import fairness
from handforhand.engine.phrases import phrase
from handforhand.engine.purchases import PurchaseDecided, Verdict
from handforhand.engine.room import editing, premises
from handforhand.engine.room.state import Room
from handforhand.engine.table import host
from handforhand.engine.table.host import room_of
from handforhand.engine.table.state import Table
from handforhand.engine.units import Millis
from handforhand.internal.v1.internal_pb2 import Caller
from handforhand.runtime.journal.receipts import once
from handforhand.runtime.journal.store import JournalDamaged
from handforhand.runtime.rpc.callers import signature
from handforhand.table.servicer import Servicer
from handforhand.v1 import director_service_pb2, ledger_pb2
from handforhand.v1 import table_service_pb2 as pb
from handforhand.views import books, ids, masks, preconditions, tables, terms
from handforhand.views.preconditions import PreviewOutdated


class Standalone(Servicer):
    async def create_table(
        self, request: pb.CreateTableRequest, caller: Caller
    ) -> pb.CreateTableResponse:
        settings, receipt = terms.read_table(request.settings), once(request, caller)
        id = await self.journals.id_for(receipt, ids.new_standalone, request.external_id)

        def create(table: Table, now: Millis) -> pb.CreateTableResponse:
            host.open_room(table, settings, now, fairness.new_key(self.node.chance))
            return pb.CreateTableResponse(table=tables.seen_by(id, table, ""))

        return await self.journals.create(id, create, receipt, request)

    async def update_table(
        self, request: pb.UpdateTableRequest, caller: Caller
    ) -> pb.UpdateTableResponse:
        id, by = request.table_id, signature(caller, request.reason)
        paths = masks.paths(request.settings, request.update_mask)

        def update(table: Table, now: Millis) -> pb.UpdateTableResponse:
            room = room_of(table)
            precondition = preconditions.check(request, premises.of_edit(room))
            wanted = terms.edited(terms.table(room.latest_settings), request.settings, paths)
            changed = editing.edit(room, terms.read_table(wanted), by)
            host.proceed(table, now, self.node.chance)
            return pb.UpdateTableResponse(
                table=tables.seen_by(id, table, ""),
                changed_settings=changed,
                precondition=precondition,
            )

        return await self._run(id, request, caller, update)

    async def close_table(
        self, request: pb.CloseTableRequest, caller: Caller
    ) -> pb.CloseTableResponse:
        id, by = request.table_id, signature(caller, request.reason)

        def close(table: Table, now: Millis) -> pb.CloseTableResponse:
            precondition = _check_closing(request, room_of(table))
            host.close(table, by)
            host.proceed(table, now, self.node.chance)
            return pb.CloseTableResponse(
                table=tables.seen_by(id, table, ""),
                ledger_lines=_just_booked(id, table, now),
                lapsed_purchases=_just_lapsed(id, table),
                precondition=precondition,
            )

        return await self._run(id, request, caller, close)

    async def void_hand(
        self, request: director_service_pb2.VoidHandRequest, caller: Caller
    ) -> director_service_pb2.VoidHandResponse:
        (id, hand), by = ids.split(request.hand_id), signature(caller, request.reason)
        salvaged = False

        def check(table: Table) -> str:
            return preconditions.check(request, premises.of_void(room_of(table)))

        def still_holds(table: Table) -> bool:
            check(table)
            return True

        def void(table: Table, now: Millis) -> director_service_pb2.VoidHandResponse:
            precondition = check(table)
            if salvaged and not room_of(table).lent:
                by.sign(room_of(table), "void_hand", phrase("stopped_between_hands"))
            else:
                host.void_hand(table, hand, by)
            host.proceed(table, now, self.node.chance)
            effect = director_service_pb2.Effect(
                ledger_lines=_just_booked(id, table, now),
                lapsed_purchases=_just_lapsed(id, table),
                precondition=precondition,
            )
            return director_service_pb2.VoidHandResponse(effect=effect)

        try:
            return await self._run(id, request, caller, void)
        except JournalDamaged:
            salvaged = True
            if request.validate_only:
                if preview := await self.journals.preview_salvaged(id, void):
                    return preview
                raise
            if not await self.journals.salvage(id, still_holds):
                raise
        return await self._run(id, request, caller, void)


def _just_booked(id: str, table: Table, now: Millis) -> list[ledger_pb2.LedgerLine]:
    currency = room_of(table).currency
    return [books.line(id, currency, each, now) for each in books.lines_among(table.news)]


def _just_lapsed(id: str, table: Table) -> list[ledger_pb2.Purchase]:
    currency = room_of(table).currency
    decided = (event for event in table.news if isinstance(event, PurchaseDecided))
    return [books.purchase(id, currency, e) for e in decided if e.verdict is Verdict.LAPSED]


def _check_closing(request: pb.CloseTableRequest, room: Room) -> str:
    """A preview that was made during a hand still holds in the pause after one."""
    if not (room.lent or request.validate_only):
        just_played = [seat for seat, guest in room.guests.items() if not guest.newcomer]
        with suppress(PreviewOutdated):
            return preconditions.check(request, premises.of_close(room, just_played))
    return preconditions.check(request, premises.of_close(room, room.lent))
