"""Prizes in money. Every event has this format, and another may overrule it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from handforhand.engine.declaring import Unit, setting
from handforhand.engine.money import first_curve, payouts
from handforhand.engine.refusals import InvalidField, require_between
from handforhand.engine.tournament.formats.format import Format, Prizes
from handforhand.engine.units import MOST_CHIPS, Money

if TYPE_CHECKING:
    from handforhand.engine.tournament.settings import Settings


@dataclass(frozen=True, slots=True)
class Payouts(Format):
    """With neither shares nor amounts, prizes are generated for `paid_share` of the entries."""

    paid_share: int = setting(
        payouts.USUAL_SHARE, name="paid_basis_points", between=(1, payouts.WHOLE)
    )
    shares: tuple[int, ...] = setting((), name="share_basis_points")  # from first place down
    amounts: tuple[Money, ...] = setting((), unit=Unit.MONEY)
    curve: int = 1  # an event keeps the one that it was created with; 0 is `first_curve`

    def check(self, settings: "Settings") -> None:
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

    def most_places(self, pool: Money, entries: int) -> int:
        count = payouts.paid_places if self.curve else payouts.part_of
        return len(self.shares or self.amounts) or count(entries, self.paid_share)

    def prizes(self, pool: Money, entries: int, unplaced: int, buy_in: Money) -> Prizes:
        if self.shares:
            return Prizes(payouts.by_shares(self.shares, entries, pool))
        if self.amounts:
            return Prizes(payouts.by_amounts(self.amounts, entries, pool))
        generate = payouts.generate if self.curve else first_curve.generate
        return Prizes(generate(entries, pool, buy_in, self.paid_share))
