"""A finished hand as one viewer may see it, as events or as PHH."""

from collections.abc import Collection, Sequence

from handforhand.engine import phh
from handforhand.engine.hand.events import HoleCardsDealt
from handforhand.engine.orders import Order
from handforhand.engine.table.events import OrderTaken, Revealed, TableEvent
from handforhand.engine.table.state import Table
from handforhand.engine.units import EntryId, PlayerId
from handforhand.v1 import table_pb2 as pb
from handforhand.views import ids, table_events, wire


def visible_to(history: Sequence[TableEvent], player: PlayerId) -> list[EntryId]:
    return [sitter.entry for sitter in _order(history).sitters if sitter.player == player]


def as_events(
    table_id: str, history: Sequence[TableEvent], visible: Collection[EntryId] | None
) -> pb.HandHistory:
    """`visible` names the entries whose cards may be seen unshown; None is all of them."""
    table = Table()
    told = pb.HandHistory(hand_id=ids.within(table_id, _order(history).hand))
    for event in history:
        if table.hand and table.hand.over and not isinstance(event, Revealed):
            continue
        table.record(event)
        table_events.tell(told.events, table_id, table, event)
        if isinstance(event, HoleCardsDealt) and (visible is None or event.entry in visible):
            seats = told.events[0].hand_started.seats
            owner = next(seat for seat in seats if seat.entry_id == event.entry)
            owner.cards.extend(wire.cards(event.cards))
    return told


def as_phh(
    table_id: str, history: Sequence[TableEvent], visible: Collection[EntryId] | None
) -> pb.HandHistory:
    table, order = Table(), _order(history)
    for event in history:
        table.record(event)
    if table.hand is None:
        raise ValueError("a history starts with its order")
    sitters = {sitter.seat: sitter for sitter in order.sitters}
    in_order = [sitters[player.seat] for player in table.hand.players]
    details = {
        "table": ids.split(table_id)[1] if ids.in_tournament(table_id) else table_id,
        "hand": order.hand,
        "level": order.level,
        "seat_count": order.seat_count,
        "players": [sitter.name for sitter in in_order],
        "_entries": [sitter.entry for sitter in in_order],
    }
    text = phh.write(table.hand, details=details, visible=visible)
    return pb.HandHistory(hand_id=ids.within(table_id, order.hand), phh=text)


def _order(history: Sequence[TableEvent]) -> Order:
    if not isinstance(history[0], OrderTaken):
        raise ValueError("a history starts with its order")
    return history[0].order
