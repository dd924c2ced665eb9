"""The facts of a table, around those of its hand."""

from dataclasses import dataclass
from typing import TypeAlias

from handforhand.engine.cards import Cards
from handforhand.engine.fairness import Contribution
from handforhand.engine.hand.events import HandEvent
from handforhand.engine.hand.state import Hand, Stake
from handforhand.engine.orders import Order, Wish
from handforhand.engine.room.events import RoomEvent
from handforhand.engine.room.state import Room, RoomSettings
from handforhand.engine.table.sealed import CutDeck, Pledge, Promise, SealedDeck
from handforhand.engine.table.state import (
    Afterword,
    OfTable,
    OpensHistory,
    StoredWhole,
    Table,
    Turn,
)
from handforhand.engine.units import EntryId, Millis, PlayerId, Seat


@dataclass(slots=True)
class RoomOpened(StoredWhole):
    settings: RoomSettings
    at: Millis
    draw_key: bytes = b""

    def apply(self, table: Table) -> None:
        table.room = Room(self.settings, self.at, draw_key=self.draw_key)
        table.room.news = table.news


@dataclass(slots=True)
class OrderTaken(OpensHistory):
    order: Order
    at: Millis
    deck: CutDeck | None = None  # neither is set in a rehearsal, or in format 1
    next_deal: Promise | None = None

    def apply(self, table: Table) -> None:
        order = table.order = self.order
        table.last_hand, table.closed = order.hand, False
        table.hand = Hand(order.setup(), table.news)
        table.turn = table.withdrawn = None
        table.salvaged = ()
        table.paused = order.paused
        table.away = {sitter.entry: sitter.away for sitter in order.sitters}
        table.penalised = {sitter.entry for sitter in order.sitters if sitter.penalised}
        table.time_banks = {sitter.entry: sitter.time_bank for sitter in order.sitters}


@dataclass(slots=True)
class DeckSealed(StoredWhole):
    """Seen by nobody. The commitments of those who have left the table go with the last deck."""

    deck: SealedDeck | None  # None if the one that was sealed must not be dealt

    def apply(self, table: Table) -> None:
        if decks := table.decks:
            decks.sealed = self.deck
            decks.pledges = {e: p for e, p in decks.pledges.items() if e in table.time_banks}


@dataclass(slots=True)
class Contributed(StoredWhole):
    """Seen by nobody."""

    entry: EntryId
    seat: Seat
    seed: bytes  # for the sealed deck, or empty
    pledge: Pledge | None  # what the table now holds for the entry

    def apply(self, table: Table) -> None:
        if not (decks := table.decks):
            return
        if self.pledge:
            decks.pledges[self.entry] = self.pledge
        else:
            decks.pledges.pop(self.entry, None)
        if self.seed and (deck := decks.sealed):
            given = [
                Contribution(c.seat, c.commitment, self.seed) if c.seat == self.seat else c
                for c in deck.contributions
            ]
            decks.sealed = SealedDeck(deck.key, deck.cards, deck.seal, deck.promised_in, (*given,))


@dataclass(slots=True)
class TurnTimed(OfTable):
    """A turn began, or was given its time again after a pause or an outage."""

    turn: Turn

    def apply(self, table: Table) -> None:
        table.turn = self.turn


@dataclass(slots=True)
class TimeBankUsed(OfTable):
    entry: EntryId
    left: Millis

    def apply(self, table: Table) -> None:
        table.time_banks[self.entry] = self.left


@dataclass(slots=True)
class PresenceChanged(OfTable):
    entry: EntryId
    away: Wish
    timed_out: bool = False

    def apply(self, table: Table) -> None:
        table.away[self.entry] = self.away


@dataclass(slots=True)
class PauseChanged(OfTable):
    paused: Wish

    def apply(self, table: Table) -> None:
        table.paused = self.paused


@dataclass(slots=True)
class ResultRepeated(OfTable):
    """The order came again after its hand had ended, so the result may have been lost."""

    def apply(self, table: Table) -> None:
        pass


@dataclass(slots=True)
class Recalled(OfTable):
    hand: int
    voided: int  # the hand that was on the table and no longer counts, or 0
    closed: bool
    restored: tuple[Stake, ...] = ()  # what the players brought to that hand, or to a lost one

    def apply(self, table: Table) -> None:
        table.last_hand = self.hand
        table.closed = self.closed
        table.salvaged = () if self.voided else self.restored
        if table.order and (self.voided or self.closed):
            table.withdrawn = table.order
            table.order = table.hand = table.turn = None


@dataclass(slots=True)
class Revealed(Afterword):
    """A player chose to show cards. These are all that they have shown of that hand."""

    hand: int
    seat: Seat
    player: PlayerId
    cards: Cards

    def apply(self, table: Table) -> None:
        pass


# Add one here, and mypy names each place that must say what it does with it.
TableEvent: TypeAlias = (
    HandEvent
    | RoomEvent
    | RoomOpened
    | OrderTaken
    | DeckSealed
    | Contributed
    | TurnTimed
    | TimeBankUsed
    | PresenceChanged
    | PauseChanged
    | ResultRepeated
    | Recalled
    | Revealed
)
