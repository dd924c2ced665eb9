"""Knockout, progressive and mystery bounties."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from handforhand.engine.declaring import Unit, setting
from handforhand.engine.money.envelopes import envelopes
from handforhand.engine.money.split import apportion
from handforhand.engine.tournament.formats.format import Format
from handforhand.engine.units import MOST_AT_ONCE, Money


class BountyKind(Enum):
    KNOCKOUT = "knockout"
    PROGRESSIVE = "progressive"
    MYSTERY = "mystery"


@dataclass(frozen=True, slots=True)
class Bounty(Format):
    kind: BountyKind = setting(otherwise=lambda _: BountyKind.KNOCKOUT)
    amount: Money = setting(between=(1, MOST_AT_ONCE), unit=Unit.MONEY)  # besides the buy-in

    def stake(self) -> Money:
        return self.amount

    def on_head(self, bounty: Money) -> Money:
        return 0 if self.kind is BountyKind.MYSTERY else bounty

    def carried(self, won: Money) -> Money:
        return won // 2 if self.kind is BountyKind.PROGRESSIVE else 0

    def envelopes(self, bounty_pool: Money, left: int) -> Sequence[Money]:
        return envelopes(bounty_pool, left) if self.kind is BountyKind.MYSTERY else ()

    def handed_back(self, heads: Sequence[Money], bounty_pool: Money) -> Sequence[Money]:
        """Each collects their own, or they share the envelopes that remain."""
        if self.kind is BountyKind.MYSTERY:
            return apportion(bounty_pool, [1] * len(heads))
        return heads
