"""What is true of a standalone table between hands."""

from dataclasses import dataclass, field
from typing import Any

from handforhand.engine.button import Positions
from handforhand.engine.ledger import Line
from handforhand.engine.orders import Wish
from handforhand.engine.purchases import Till
from handforhand.engine.refusals import require_between
from handforhand.engine.rules import HOUSE, LEAST_SEATS, MOST_SEATS, Blinds, Rules
from handforhand.engine.structure import check_blinds
from handforhand.engine.text import require_currency, require_name
from handforhand.engine.timing import Timing
from handforhand.engine.units import MOST_AT_ONCE, Chips, EntryId, Millis, Money, PlayerId, Seat


@dataclass(frozen=True, slots=True)
class RoomSettings:
    name: str
    blinds: Blinds
    least_buy_in: Chips
    most_buy_in: Chips
    seat_count: int = 9
    currency: str = "USD"
    rules: Rules = HOUSE
    timing: Timing = Timing()

    def check(self) -> None:
        require_name("name", self.name)
        require_currency(self.currency)
        require_between("table_size", self.seat_count, LEAST_SEATS, MOST_SEATS)
        check_blinds("blinds", self.blinds, MOST_AT_ONCE)
        require_between("min_buy_in", self.least_buy_in, self.blinds.big, MOST_AT_ONCE)
        require_between("max_buy_in", self.most_buy_in, self.least_buy_in, MOST_AT_ONCE)
        self.timing.check()


@dataclass(slots=True)
class Guest:
    seat: Seat
    entry: EntryId
    player: PlayerId
    name: str
    stack: Chips
    time_bank: Millis
    owes_blind: bool = False
    will_post: bool = False  # would rather post the blind that they owe than wait for it
    newcomer: bool = True  # was not in the last hand
    away: Wish = Wish()
    chips_due: Chips = 0  # bought during a hand
    leaving: bool = False


@dataclass(slots=True)
class Room:
    settings: RoomSettings
    opened_at: Millis
    guests: dict[Seat, Guest] = field(default_factory=dict)
    entries: int = 0
    recently_left: list[PlayerId] = field(default_factory=list)
    positions: Positions | None = None  # of the last hand that counted
    hands: int = 0  # that counted
    lent: tuple[Seat, ...] = ()  # to the hand under way
    deal_at: Millis | None = None
    closing: bool = False
    till: Till = field(default_factory=Till)
    lines: int = 0
    held: Money = 0  # bought in and not cashed out
    directives: int = 0

    news: list[Any] = field(init=False, default_factory=list, compare=False)

    def record(self, event: Any) -> None:
        event.apply(self)
        self.news.append(event)

    def tally(self, line: Line) -> None:
        self.held -= line.amount

    def guest(self, player: PlayerId) -> Guest | None:
        return next((guest for guest in self.guests.values() if guest.player == player), None)
