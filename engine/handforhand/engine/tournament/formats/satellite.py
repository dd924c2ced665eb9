"""A satellite: the pool buys seats in another tournament, and play stops when all left have one."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from handforhand.engine.declaring import Unit, setting
from handforhand.engine.refusals import InvalidField
from handforhand.engine.tournament.formats.cash import Payouts
from handforhand.engine.tournament.formats.format import Format, Onward, Prizes
from handforhand.engine.units import MOST_AT_ONCE, Money

if TYPE_CHECKING:
    from handforhand.engine.tournament.settings import Settings
    from handforhand.engine.tournament.state import Tournament


@dataclass(frozen=True, slots=True)
class Satellite(Format):
    target: str = setting(name="target_tournament_id")
    # All that an entry to the target costs.
    seat_value: Money = setting(between=(1, 3 * MOST_AT_ONCE), unit=Unit.MONEY)

    def check(self, settings: "Settings") -> None:
        if settings.payouts != Payouts(curve=settings.payouts.curve):
            raise InvalidField("payouts", "cannot be set for a satellite, which pays in seats")

    def uses_payouts(self) -> bool:
        return False

    def most_places(self, pool: Money, entries: int) -> int:
        return -(-pool // self.seat_value)

    def prizes(self, pool: Money, entries: int, unplaced: int, buy_in: Money) -> Prizes:
        seats = min(pool // self.seat_value, unplaced)
        rest = pool - seats * self.seat_value
        return Prizes([self.seat_value] * seats + ([rest] if rest or not seats else []), seats)

    def bar_to_deals(self) -> str:
        return "a satellite's prizes are seats"

    def left_at_the_end(self, t: "Tournament") -> int:
        return max(1, t.seats_to_win)

    def onward(self) -> Onward:
        return Onward(self.target, self.seat_value)

    def leading_to(self, settings: "Settings", target: "Settings", is_open: bool) -> "Settings":
        field = "satellite.target_tournament_id"
        if not is_open:
            raise InvalidField(field, "names a tournament whose registration has closed")
        if target.currency.upper() != settings.currency.upper():
            raise InvalidField(field, f"names a tournament in {target.currency}, another currency")
        if not target.entry_cost:
            raise InvalidField(field, "names a free tournament, whose seats have no value")
        return replace(settings, satellite=replace(self, seat_value=target.entry_cost))
