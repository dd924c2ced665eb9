"""What is stored of a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Final, TypeAlias

from handforhand.engine.directives import Directed
from handforhand.engine.hand import events as hand
from handforhand.engine.ledger import Booked
from handforhand.engine.orders import Order, Recall, Result
from handforhand.engine.purchases import PurchaseAsked, PurchaseDecided
from handforhand.engine.room import events as room
from handforhand.engine.room.state import Room
from handforhand.engine.table import events as table
from handforhand.engine.table.alarms import TableMessage
from handforhand.engine.table.state import Table
from handforhand.records.codec import Codec
from handforhand.store.v1 import orders_pb2, table_pb2

TableEvent: TypeAlias = (
    hand.DeckShuffled
    | hand.HoleCardsDealt
    | hand.Posted
    | hand.TurnPassed
    | hand.Acted
    | hand.BetReturned
    | hand.BoardDealt
    | hand.Shown
    | hand.Mucked
    | hand.PotAwarded
    | hand.HandEnded
    | table.RoomOpened
    | table.OrderTaken
    | table.TurnTimed
    | table.TimeBankUsed
    | table.PresenceChanged
    | table.PauseChanged
    | table.ResultRepeated
    | table.Recalled
    | room.GuestChanged
    | room.GuestLeft
    | room.DealScheduled
    | room.SeatsLent
    | room.SeatsReturned
    | room.ClosingCalled
    | Booked
    | PurchaseAsked
    | PurchaseDecided
    | Directed
)


@dataclass(frozen=True, slots=True)
class TableEvents:
    events: list[TableEvent]


@dataclass(frozen=True, slots=True)
class TableSnapshot:
    room: Room | None
    history: list[TableEvent]


_EVENTS: Final = Codec[TableEvents, Any](TableEvents, table_pb2.TableEvents)
_SNAPSHOT: Final = Codec[TableSnapshot, Any](TableSnapshot, table_pb2.TableSnapshot)
MESSAGE: Final = Codec[TableMessage, Any](TableMessage, table_pb2.TableMessage)
INSTRUCTION: Final = Codec[Order | Recall, orders_pb2.Instruction](
    Order | Recall, orders_pb2.Instruction
)
RESULT: Final = Codec[Result, orders_pb2.Result](Result, orders_pb2.Result)


def encode_events(events: Sequence[Any]) -> bytes:
    return _EVENTS.encode(TableEvents(list(events)))


def decode_events(stored: bytes) -> list[Any]:
    return _EVENTS.decode(stored).events


def encode_state(state: Table) -> bytes:
    history = state.history
    if state.closed:  # its last hand is on the shelf
        history = [e for e in history if isinstance(e, table.OrderTaken | table.Recalled)]
    return _SNAPSHOT.encode(TableSnapshot(state.room, history))


def decode_state(stored: bytes) -> Table:
    snapshot = _SNAPSHOT.decode(stored)
    return Table(snapshot.room, snapshot.history)
