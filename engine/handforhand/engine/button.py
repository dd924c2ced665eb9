"""Where the button and the blinds fall, and who waits a hand."""

from bisect import bisect_right
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from handforhand.engine.rules import ButtonRule
from handforhand.engine.units import Seat


@dataclass(frozen=True, slots=True)
class Positions:
    """Under the dead button rule, `button` and `small_blind` may be empty seats."""

    button: Seat
    small_blind: Seat
    big_blind: Seat

    @property
    def heads_up(self) -> bool:
        return self.button == self.small_blind


def clockwise(seats: Iterable[Seat], after: Seat) -> list[Seat]:
    """The seats in order of play, starting left of `after`, which comes last if it is one."""
    order = sorted(seats)
    split = bisect_right(order, after)
    return order[split:] + order[:split]


def between(seats: Iterable[Seat], start: Seat, end: Seat) -> list[Seat]:
    """The seats after `start` and before `end`, in order of play."""
    order = clockwise({*seats, end}, start)
    return order[: order.index(end)]


def from_button(button: Seat, dealt_in: Collection[Seat]) -> Positions:
    order = clockwise(dealt_in, button)
    if len(order) == 2:
        return Positions(button, button, order[0])
    return Positions(button, order[0], order[1])


def move(
    rule: ButtonRule, last: Positions, seated: Collection[Seat], newcomers: Collection[Seat]
) -> tuple[Positions, set[Seat]]:
    """The next hand's positions, and the seats dealt into it. At least two must be seated.

    `newcomers` are the seated who were not dealt into the last hand, those who waited included.
    """
    waiting = _between_button_and_small_blind(rule, last, seated, newcomers)
    dealt_in = set(seated) - waiting
    needed = max(0, 2 - len(dealt_in))
    dealt_in.update(clockwise(waiting, last.big_blind)[:needed])
    if last.heads_up or len(dealt_in) == 2:
        return _behind_next_big_blind(last, dealt_in), dealt_in
    if rule is ButtonRule.FORWARD:
        return from_button(clockwise(dealt_in, last.button)[0], dealt_in), dealt_in
    big_blind = clockwise(dealt_in, last.big_blind)[0]
    return Positions(last.small_blind, last.big_blind, big_blind), dealt_in


def _behind_next_big_blind(last: Positions, dealt_in: Collection[Seat]) -> Positions:
    """Into, during and out of heads-up the big blind leads, so nobody posts it twice running."""
    big_blind, *others = clockwise(dealt_in, last.big_blind)
    return Positions(others[-2:][0], others[-1], big_blind)


def _between_button_and_small_blind(
    rule: ButtonRule, last: Positions, seated: Collection[Seat], newcomers: Collection[Seat]
) -> set[Seat]:
    """Dealing one of these newcomers in would make somebody post the same blind again."""
    if last.heads_up or not newcomers:
        return set()
    if rule is ButtonRule.DEAD:
        return set(between(newcomers, last.small_blind, last.big_blind))
    # A forward button cannot jump a player who is dealt in, so they wait until it has gone by.
    passed_over = set(between(newcomers, last.button, last.small_blind))
    from_next_button = between(set(seated) - passed_over, last.button, last.big_blind)
    return passed_over | {seat for seat in from_next_button[1:] if seat in newcomers}
