"""What is true of a table. Only its room, histories and decks are stored: the rest follows."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from handforhand.engine.hand.state import Hand, OfHand, Stake
from handforhand.engine.orders import Order, Sitter, Wish
from handforhand.engine.room.state import Room
from handforhand.engine.table.sealed import Decks
from handforhand.engine.units import EntryId, Millis, PlayerId, Seat

if TYPE_CHECKING:  # events import the state that they change
    from handforhand.engine.table.events import TableEvent


@dataclass(frozen=True, slots=True)
class Turn:
    number: int  # from 1 in each hand
    seat: Seat
    bank_starts_at: Millis
    deadline: Millis
    extensions: int = 0


class OfTable:
    """Marks the events that change the table itself, and not its hand or its room."""

    __slots__ = ()


class StoredWhole(OfTable):
    """Joins no history, since what it changes is stored whole: the room, or the decks."""

    __slots__ = ()


class OpensHistory(OfTable):
    """Nothing that came before such an event bears on the table any more."""

    __slots__ = ()


class Afterword(OfTable):
    """Joins the history of its `hand`, which has ended, though the next may have begun."""

    __slots__ = ()


@dataclass(slots=True, eq=False)
class Table:
    room: Room | None = None  # of a standalone table, which orders its own hands
    history: "list[TableEvent]" = field(default_factory=list)  # the events of the latest hand
    earlier: "list[TableEvent]" = field(default_factory=list)  # of the one before, until that ends
    decks: Decks | None = None  # None in a rehearsal, which seals nothing

    news: "list[TableEvent]" = field(init=False, default_factory=list)
    last_hand: int = field(init=False, default=0)
    closed: bool = field(init=False, default=False)
    order: Order | None = field(init=False, default=None)
    withdrawn: Order | None = field(init=False, default=None)  # the latest, once it was recalled
    # What was brought to the latest hand, if the rest of its record was damaged and is lost.
    salvaged: tuple[Stake, ...] = field(init=False, default=())
    hand: Hand | None = field(init=False, default=None)
    turn: Turn | None = field(init=False, default=None)
    paused: Wish = field(init=False, default=Wish())
    away: dict[EntryId, Wish] = field(init=False, default_factory=dict)
    penalised: set[EntryId] = field(init=False, default_factory=set)
    time_banks: dict[EntryId, Millis] = field(init=False, default_factory=dict)

    def __post_init__(self) -> None:
        for event in self.history:
            self.record(event)
        self.news.clear()
        if self.room:
            self.room.news = self.news

    def record(self, event: "TableEvent") -> None:
        if isinstance(event, OfTable):
            event.apply(self)
        elif isinstance(event, OfHand) and self.hand:
            event.apply(self.hand)
        elif not isinstance(event, OfHand) and self.room:
            event.apply(self.room)
        else:
            raise ValueError(f"{type(event).__name__} came with no hand or room to change")
        self.news.append(event)

    def take_news(self) -> "list[TableEvent]":
        """The events recorded since the last call."""
        news = self.news[:]
        self.news.clear()
        for event in news:
            if isinstance(event, OpensHistory):
                self.earlier, self.history = self.history, [event]
            elif isinstance(event, Afterword):
                is_latest = self.order is not None and self.order.hand == event.hand
                (self.history if is_latest else self.earlier).append(event)
            elif isinstance(event, (OfHand, OfTable)) and not isinstance(event, StoredWhole):
                self.history.append(event)
        if self.earlier and self.hand and self.hand.over:
            self.earlier = []
        return news

    @property
    def playing(self) -> bool:
        return self.hand is not None and not self.hand.over

    def seat_of(self, entry: EntryId) -> Seat:
        order = self.order or self.withdrawn
        sitters = order.sitters if order else ()
        return next(sitter.seat for sitter in sitters if sitter.entry == entry)

    def sitter(self, player: PlayerId) -> Sitter | None:
        """The player's part in the latest hand."""
        sitters = self.order.sitters if self.order else ()
        return next((s for s in sitters if s.player == player and s.dealt_in), None)
