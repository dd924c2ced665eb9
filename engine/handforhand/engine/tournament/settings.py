"""The description of an event. docs/directing.md explains each format."""

from dataclasses import dataclass
from enum import Enum
from typing import Final

from handforhand.engine import structure
from handforhand.engine.money import first_curve, payouts
from handforhand.engine.refusals import InvalidField, require_between
from handforhand.engine.rules import HOUSE, LEAST_SEATS, MOST_SEATS, Rules
from handforhand.engine.structure import MOST_STEPS, Break, Step
from handforhand.engine.text import require_currency, require_name
from handforhand.engine.timing import Timing
from handforhand.engine.units import MOST_AT_ONCE, MOST_CHIPS, Chips, Millis, Money

MOST_ENTRIES: Final = 500_000
MOST_GUARANTEE: Final[Money] = MOST_CHIPS // 10
MOST_REPEATS: Final = 1000  # re-entries or rebuys, for each player


@dataclass(frozen=True, slots=True)
class TopUp:
    """The terms of a rebuy or of the add-on."""

    chips: Chips
    price: Money
    fee: Money
    level: int  # rebuys last through this level and its break; the add-on is offered in that break
    most: int = 1  # for each entry

    def check(self, field: str) -> None:
        require_between(f"{field}.chips", self.chips, 1, MOST_AT_ONCE)
        require_between(f"{field}.price", self.price, 0, MOST_AT_ONCE)
        require_between(f"{field}.fee", self.fee, 0, MOST_AT_ONCE)
        require_between(f"{field}.level", self.level, 1, MOST_STEPS)
        require_between(f"{field}.max_count", self.most, 1, MOST_REPEATS)


class BountyKind(Enum):
    KNOCKOUT = "knockout"
    PROGRESSIVE = "progressive"
    MYSTERY = "mystery"


@dataclass(frozen=True, slots=True)
class Bounty:
    kind: BountyKind
    amount: Money  # paid with each entry, besides the buy-in


@dataclass(frozen=True, slots=True)
class Payouts:
    """With neither shares nor amounts, prizes are generated for `paid_share` of the entries."""

    paid_share: int = payouts.USUAL_SHARE  # basis points
    shares: tuple[int, ...] = ()  # basis points of the pool, from first place down
    amounts: tuple[Money, ...] = ()
    curve: int = 1  # an event keeps the one that it was created with; 0 is `first_curve`

    def check(self) -> None:
        require_between("payouts.paid_basis_points", self.paid_share, 1, payouts.WHOLE)
        if self.shares and self.amounts:
            raise InvalidField("payouts", "must give shares or amounts, not both")
        if self.shares:
            payouts.require_descending("payouts.share_basis_points", self.shares, least=1)
            if (total := sum(self.shares)) != payouts.WHOLE:
                problem = f"must sum to 100%, which is 10,000, not {total / 100:g}%"
                raise InvalidField("payouts.share_basis_points", problem)
        if self.amounts:
            payouts.require_descending("payouts.amounts", self.amounts, least=0)
            require_between("payouts.amounts[0]", self.amounts[0], 1, MOST_CHIPS)

    def most_places(self, entries: int) -> int:
        """Quick to work out. `divide` may pay fewer."""
        count = payouts.paid_places if self.curve else payouts.part_of
        return len(self.shares or self.amounts) or count(entries, self.paid_share)

    def divide(self, pool: Money, entries: int, buy_in: Money) -> list[Money]:
        if self.shares:
            return payouts.by_shares(self.shares, entries, pool)
        if self.amounts:
            return payouts.by_amounts(self.amounts, entries, pool)
        generate = payouts.generate if self.curve else first_curve.generate
        return generate(entries, pool, buy_in, self.paid_share)


@dataclass(frozen=True, slots=True)
class Satellite:
    target: str
    seat_value: Money  # all that an entry to the target costs


@dataclass(frozen=True, slots=True)
class Settings:
    name: str
    starting_stack: Chips
    steps: tuple[Step, ...]
    table_size: int = 9
    rules: Rules = HOUSE
    timing: Timing = Timing()
    currency: str = "USD"
    buy_in: Money = 0
    fee: Money = 0
    guarantee: Money = 0
    payouts: Payouts = Payouts()
    least_entries: int = 2
    most_entries: int = MOST_ENTRIES
    start_at: Millis | None = None
    start_when_full: bool = False
    late_levels: int = 0  # registration closes when this level ends; 0 is at the start
    re_entries: int = 0
    rebuy: TopUp | None = None
    add_on: TopUp | None = None
    bounty: Bounty | None = None
    satellite: Satellite | None = None
    hand_for_hand: int | None = None  # eliminations from the money; None: by the tables; 0: never
    seats_refundable: bool = False  # those won in satellites

    @property
    def bounty_amount(self) -> Money:
        return self.bounty.amount if self.bounty else 0

    @property
    def entry_cost(self) -> Money:
        return self.buy_in + self.bounty_amount + self.fee

    def check(self) -> None:
        require_name("name", self.name)
        require_between("starting_stack", self.starting_stack, 1, MOST_AT_ONCE)
        require_between("table_size", self.table_size, LEAST_SEATS, MOST_SEATS)
        structure.check_steps(self.steps)
        self.timing.check()
        if self.hand_for_hand is not None:
            require_between("hand_for_hand_eliminations", self.hand_for_hand, 0, 100)
        self._check_entries()
        self._check_money()

    def _check_entries(self) -> None:
        require_between("max_entries", self.most_entries, 2, MOST_ENTRIES)
        require_between("min_entries", self.least_entries, 2, self.most_entries)
        require_between("late_registration_levels", self.late_levels, 0, MOST_STEPS)
        require_between("max_re_entries", self.re_entries, 0, MOST_REPEATS)
        if self.re_entries and not self.late_levels:
            raise InvalidField("max_re_entries", "needs late_registration_levels to re-enter in")
        if self.start_when_full and self.most_entries == MOST_ENTRIES:
            raise InvalidField("start_when_full", "needs max_entries")
        if self.rebuy:
            self.rebuy.check("rebuy")
        if self.add_on:
            self.add_on.check("add_on")
            after = structure.index_of_level(self.steps, self.add_on.level) + 1
            if not isinstance(structure.step_at(self.steps, after), Break):
                raise InvalidField("add_on", f"needs a break after level {self.add_on.level}")

    def _check_money(self) -> None:
        require_currency(self.currency)
        require_between("buy_in", self.buy_in, 0, MOST_AT_ONCE)
        require_between("fee", self.fee, 0, MOST_AT_ONCE)
        require_between("guarantee", self.guarantee, 0, MOST_GUARANTEE)
        self.payouts.check()
        if self.bounty:
            require_between("bounty.amount", self.bounty.amount, 1, MOST_AT_ONCE)
        if self.satellite:
            require_between("satellite.seat_value", self.satellite.seat_value, 1, 3 * MOST_AT_ONCE)
            if self.payouts != Payouts(curve=self.payouts.curve):
                raise InvalidField("payouts", "cannot be set for a satellite, which pays in seats")
