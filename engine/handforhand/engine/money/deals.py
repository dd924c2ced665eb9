"""What the stacks are worth when the players left agree to share the prizes."""

from collections import defaultdict
from collections.abc import Sequence
from math import comb
from typing import Final

from handforhand.engine.money.payouts import require_descending
from handforhand.engine.money.split import apportion
from handforhand.engine.refusals import InvalidField, require_between
from handforhand.engine.units import MOST_CHIPS, Chips, Money

# Enough for 18 players with a prize each, or 171 with three prizes between them.
_MOST_STEPS: Final = 2_500_000
# Equities are rounded to this many parts, so that float noise does not decide who gets an odd cent.
_PARTS: Final = 10**13


def icm_equities(stacks: Sequence[Chips], prizes: Sequence[Money]) -> list[float]:
    """Each stack's expected prize, when each place in turn is won in proportion to chips.

    Empty stacks share the last places. Prizes for places below the last player are not in play.
    """
    _require_stacks(stacks)
    require_descending("prizes", prizes, least=0)
    live = [stack for stack in stacks if stack]
    equities = iter(_malmuth_harville(live, [prize for prize in prizes[: len(live)] if prize]))
    for_the_empty = sum(prizes[len(live) : len(stacks)])
    empty = len(stacks) - len(live)
    return [next(equities) if stack else for_the_empty / empty for stack in stacks]


def icm(
    stacks: Sequence[Chips], prizes: Sequence[Money], left_to_play_for: Money = 0
) -> list[Money]:
    """The equities in whole minor units, after `left_to_play_for` is taken off first prize."""
    assured, above = _on_the_table(stacks, prizes, left_to_play_for)
    equities = icm_equities(stacks, above)
    total = sum(above)
    weights = [round(equity / max(total, 1) * _PARTS) for equity in equities]
    return [assured + share for share in apportion(total, weights)]


def chip_chop(
    stacks: Sequence[Chips], prizes: Sequence[Money], left_to_play_for: Money = 0
) -> list[Money]:
    """Each gets the lowest prize left, and the rest goes by chips."""
    assured, above = _on_the_table(stacks, prizes, left_to_play_for)
    return [assured + share for share in apportion(sum(above), stacks)]


def _on_the_table(
    stacks: Sequence[Chips], prizes: Sequence[Money], left_to_play_for: Money
) -> tuple[Money, list[Money]]:
    """What every player is sure of, and what each place adds to it."""
    _require_stacks(stacks)
    require_descending("prizes", prizes, least=0)
    if len(prizes) > len(stacks):
        raise InvalidField("prizes", f"outnumber the players: {len(prizes)} for {len(stacks)}")
    shared = [*prizes, *[0] * (len(stacks) - len(prizes))]
    lead = shared[0] - (shared[1] if len(shared) > 1 else 0)
    require_between("left_to_play_for", left_to_play_for, 0, lead, " (first prize less second)")
    shared[0] -= left_to_play_for
    return shared[-1], [prize - shared[-1] for prize in shared]


def _require_stacks(stacks: Sequence[Chips]) -> None:
    for stack in stacks:
        require_between("stacks", stack, 0, MOST_CHIPS)
    if not any(stacks):
        raise InvalidField("stacks", "must include one with chips")


def _malmuth_harville(stacks: list[Chips], prizes: list[Money]) -> list[float]:
    """Who takes a place depends on who took those above, not on their order: so sum over sets."""
    _require_tractable(len(stacks), len(prizes))
    equities = [0.0] * len(stacks)
    chances = {0: 1.0}  # that this set of players, one bit each, took the places above
    for place, prize in enumerate(prizes, start=1):
        following: defaultdict[int, float] = defaultdict(float)
        for placed, chance in chances.items():
            rivals = [n for n in range(len(stacks)) if not placed >> n & 1]
            per_chip = chance / sum(stacks[n] for n in rivals)
            for n in rivals:
                takes_it = per_chip * stacks[n]
                equities[n] += takes_it * prize
                if place < len(prizes):
                    following[placed | 1 << n] += takes_it
        chances = following
    return equities


def _require_tractable(players: int, prizes: int) -> None:
    steps = 0
    for placed in range(prizes):
        steps += comb(players, placed) * (players - placed)
        if steps > _MOST_STEPS:
            raise InvalidField(
                "stacks",
                f"are too many for exact ICM: {players:,} players can have {placed} prizes at most",
            )
