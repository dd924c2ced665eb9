"""One entry. A player may have several in a tournament, but only one alive at a time."""

from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum

from handforhand.engine.ledger import Line, LineKind
from handforhand.engine.orders import Wish
from handforhand.engine.units import Chips, EntryId, Millis, Money, PlayerId, Seat


class MoveReason(Enum):
    FIRST_DRAW = "first_draw"
    LATE_ENTRY = "late_entry"
    BALANCE = "balance"
    TABLE_BROKE = "table_broke"
    FINAL_TABLE = "final_table"
    DIRECTOR = "director"
    REDRAW = "redraw"  # at an adjournment

    @property
    def is_drawn(self) -> bool:
        return self not in (MoveReason.BALANCE, MoveReason.DIRECTOR)


class SeatPrize(Enum):
    CLAIMED = "claimed"  # the target has not answered yet
    TAKEN = "taken"
    PAID_IN_CASH = "paid_in_cash"


@dataclass(slots=True)
class Account:
    """The sum of the ledger's lines of each kind, with their signs."""

    buy_in: Money = 0
    rebuy: Money = 0
    add_on: Money = 0
    bounty_stake: Money = 0
    fee: Money = 0
    prize: Money = 0
    bounty: Money = 0
    seat: Money = 0
    overlay: Money = 0
    fees_kept: Money = 0
    carried: Money = 0
    adjustment: Money = 0

    @property
    def paid(self) -> Money:
        return -(self.buy_in + self.rebuy + self.add_on + self.bounty_stake + self.fee)

    def total(self, kind: LineKind) -> Money:
        return int(getattr(self, kind.value, 0))

    def add(self, line: Line) -> None:
        setattr(self, line.kind.value, self.total(line.kind) + line.amount)

    def take_over(self, other: "Account") -> None:
        for kind in LineKind:
            if amount := other.total(kind):
                setattr(self, kind.value, self.total(kind) + amount)


@dataclass(frozen=True, slots=True)
class Destination:
    table: int
    seat: Seat  # 0 is whichever takes the big blind soonest


@dataclass(frozen=True, slots=True)
class Bust:
    """An entry has no chips, and no place yet."""

    started_with: Chips
    beaten_by: tuple[EntryId, ...]
    rebuy_by: Millis = 0  # 0 if it cannot rebuy


@dataclass(frozen=True, slots=True)
class Finish:
    """Counted from the bottom, since later entries change what place that is."""

    outlasted: int
    tied: int  # entries that share the place, this one included

    def place_among(self, entries: int) -> int:
        return entries - self.outlasted - self.tied + 1


@dataclass(frozen=True, slots=True)
class FirstResult:
    """As it stood before any amendment."""

    place: int
    prize: Money


class Fate(IntEnum):
    """The better is the higher."""

    OUT = 1
    SECOND_STACK = 2  # its player qualified twice, and goes on with the other
    THROUGH = 3


@dataclass(frozen=True, slots=True)
class Passage:
    """How an entry came from an earlier stage."""

    stage: int
    entry: EntryId  # its id there
    fate: Fate
    merit: int = 0  # orders those of one fate who are out: see `Format.merit`


@dataclass(slots=True)
class Entry:
    id: EntryId
    player: PlayerId
    name: str
    stack: Chips  # before any hand under way
    time_bank: Millis
    bounty: Money = 0  # on its head
    away: Wish = Wish()
    table: int = 0
    seat: Seat = 0
    arrived_by: MoveReason | None = None  # until it has been dealt in at this table
    chips_due: Chips = 0
    move_due: Destination | None = None
    disqualified: bool = False
    bust: Bust | None = None
    finish: Finish | None = None
    rebuys: int = 0
    added_on: bool = False
    knockouts: int = 0
    seat_prize: SeatPrize | None = None
    account: Account = field(default_factory=Account)  # with what it brought from earlier stages
    came: Passage | None = None
    penalty: int = 0  # hands still to be served
    warnings: int = 0
    first_result: FirstResult | None = None  # once the result has been amended

    @property
    def came_out(self) -> bool:
        """It is here only for its place."""
        return self.came is not None and self.came.fate is not Fate.THROUGH

    def take_penalties_of(self, other: "Entry") -> None:
        self.penalty, other.penalty = self.penalty + other.penalty, 0
        self.warnings, other.warnings = self.warnings + other.warnings, 0

    def copy(self) -> "Entry":
        return replace(self, account=replace(self.account))
