"""A tournament's tables, indexed so that no hand needs to look at them all."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeAlias

from sortedcontainers import SortedList

from handforhand.engine.button import Positions
from handforhand.engine.rules import Blinds
from handforhand.engine.tournament.entry import Entry
from handforhand.engine.units import Millis, Seat

_Key: TypeAlias = tuple[int, int] | None  # a table's size and number, if it is in that index


@dataclass(frozen=True, slots=True)
class OrderedHand:
    number: int
    level: int
    blinds: Blinds
    positions: Positions
    dealt_in: tuple[Seat, ...]
    ordered_at: Millis
    penalised: tuple[Seat, ...] = ()


@dataclass(slots=True)
class Seating:
    """A table, as its tournament knows it."""

    number: int
    first_button: Seat  # drawn; the first player from this seat on takes it
    last_hand: OrderedHand | None = None  # that counted
    hand: OrderedHand | None = None  # whose result has not come
    deal_at: Millis | None = None
    bookmark: str = ""  # where the last result stands among the table's own events
    stopped: bool = False  # its hand failed a check, and waits for a director to void it
    seats: dict[Seat, Entry] = field(init=False, default_factory=dict, compare=False)
    keys: tuple[_Key, _Key, _Key] = field(init=False, default=(None, None, None), compare=False)

    @property
    def size(self) -> int:
        return len(self.seats)

    @property
    def with_chips(self) -> set[Seat]:
        return {seat for seat, entry in self.seats.items() if entry.stack}

    @property
    def latest_positions(self) -> Positions | None:
        latest = self.hand or self.last_hand
        return latest.positions if latest else None

    @property
    def newcomers(self) -> set[Seat]:
        """Those with chips who were not in the latest hand."""
        latest = self.hand or self.last_hand
        if latest is None:
            return set()
        # A lent seat cannot change hands, and its player may be playing their first.
        return {
            seat
            for seat, entry in self.seats.items()
            if entry.stack and (seat not in latest.dealt_in or (entry.arrived_by and not self.hand))
        }

    def penalised_among(self, seats: Iterable[Seat]) -> tuple[Seat, ...]:
        return tuple(sorted(seat for seat in seats if self.seats[seat].penalty))


@dataclass(slots=True)
class Layout:
    """A stopped table is in none of the indexes, so the others go on as if it were not there."""

    tables: dict[int, Seating] = field(default_factory=dict)
    opened: int = 0  # table numbers are not used twice

    seated: int = field(init=False, default=0, compare=False)
    by_size: "SortedList[tuple[int, int]]" = field(init=False, compare=False)
    between_hands: "SortedList[tuple[int, int]]" = field(init=False, compare=False)  # by size too
    due: set[int] = field(init=False, default_factory=set, compare=False)
    # By size too: those with no hand due, though two players have chips.
    resting: "SortedList[tuple[int, int]]" = field(init=False, compare=False)

    def __post_init__(self) -> None:
        self.by_size, self.between_hands, self.resting = SortedList(), SortedList(), SortedList()
        for table in self.tables.values():
            table.keys = (None, None, None)
            self._index(table)

    @property
    def dealing(self) -> int:
        return self.working - len(self.between_hands)

    @property
    def working(self) -> int:
        return len(self.by_size)

    @property
    def least_to_deal(self) -> int:
        """A table that is three or more short of the fullest waits for players."""
        return self.by_size[-1][0] - 2 if self.by_size else 0

    def open(self, table: Seating) -> None:
        self.tables[table.number] = table
        self.opened = table.number
        self._index(table)

    def close(self, number: int) -> None:
        self.due.discard(number)
        self._move(self.tables.pop(number), None, None, None)

    def recount(self, number: int) -> None:
        """The table has changed, or somebody there has run out of chips or has some again."""
        self._index(self.tables[number])

    def changing(self, number: int) -> "_Change":
        return _Change(self, self.tables[number])

    def _index(self, table: Seating) -> None:
        key = None if table.stopped else (table.size, table.number)
        between_hands = key if table.hand is None else None
        if between_hands and table.deal_at is not None:
            self.due.add(table.number)
        else:
            self.due.discard(table.number)
        rests = between_hands and table.deal_at is None and len(table.with_chips) >= 2
        self._move(table, key, between_hands, key if rests else None)

    def _move(self, table: Seating, by_size: _Key, between_hands: _Key, resting: _Key) -> None:
        """Only in those indexes where its key has changed: a hand leaves most as they were."""
        was, table.keys = table.keys, (by_size, between_hands, resting)
        if was[0] != by_size:
            self.seated += (by_size[0] if by_size else 0) - (was[0][0] if was[0] else 0)
            _replace(self.by_size, was[0], by_size)
        if was[1] != between_hands:
            _replace(self.between_hands, was[1], between_hands)
        if was[2] != resting:
            _replace(self.resting, was[2], resting)


@dataclass(slots=True)
class _Change:
    """A `contextmanager` would cost more than the change, three times in every hand."""

    layout: Layout
    table: Seating

    def __enter__(self) -> Seating:
        return self.table

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self.layout.recount(self.table.number)


def _replace(index: "SortedList[tuple[int, int]]", old: _Key, new: _Key) -> None:
    if old:
        index.remove(old)
    if new:
        index.add(new)
