"""The shape of a card room's prizes. docs/play/rules.md has the figures.

At the final table each place claims the same part of what the place above it does. Below that, the
claims fall as a power of the place. One steepness sets both, and is solved for the first prize.
"""

from itertools import pairwise
from math import exp, log
from typing import Final

from handforhand.engine.money.bands import FINAL_TABLE, Band, fill, spans
from handforhand.engine.units import Money

# Each is by the number of places paid, and runs straight between them on a scale of logarithms.
_FIRST_OF_THE_POOL: Final = (
    (2, 0.65),
    (4, 0.42),
    (7, 0.33),
    (15, 0.25),
    (40, 0.21),
    (150, 0.17),
    (1500, 0.122),
    (10_000_000, 0.06),
)
_LEAST_OF_THE_AVERAGE: Final = ((2, 0.7), (4, 0.4), (7, 0.36), (15, 0.31), (10_000_000, 0.31))

_TAIL: Final = 3  # below the final table, 2.7 times the place is as steep as this many places at it
_WEIGHT_OF_FIRST: Final = 10**15


def prizes(places: int, pool: Money, buy_in: Money) -> list[Money]:
    """For two places or more, from a pool that can give each the buy-in."""
    average, floor = pool // places, max(buy_in, 1)
    least = max(floor, _least_prize(places, average, buy_in))
    first = pool * _at(places, _FIRST_OF_THE_POOL)
    claims = (pool - least * places) / max(first - least, 1)
    return fill(pool, _bands(places, claims), least, floor)


def _least_prize(places: int, average: Money, buy_in: Money) -> Money:
    """Rebuys or an overlay swell the top prizes, until three buy-ins would be next to nothing."""
    usual = int(average * _at(places, _LEAST_OF_THE_AVERAGE))
    if buy_in:
        usual = max(min(usual, 3 * buy_in), usual // 3)
    return max(usual, min(buy_in * 8 // 5, average // 2))  # rounding down leaves over 1.5 buy-ins


def _bands(places: int, claims: float) -> list[Band]:
    """First place claims 1 and the last band nothing. All places together claim `claims`."""
    widths, depths = zip(*((width, _depth(middle)) for width, middle in spans(places)), strict=True)
    flat, steep = 0.001, 8.0
    for _ in range(40):
        steepness = (flat + steep) / 2
        last = exp(-steepness * depths[-1])
        each = [(exp(-steepness * depth) - last) / (1 - last) for depth in depths]
        if sum(width * claim for width, claim in zip(widths, each, strict=True)) > claims:
            flat = steepness
        else:
            steep = steepness
    return [Band(w, round(_WEIGHT_OF_FIRST * c)) for w, c in zip(widths, each, strict=True)]


def _depth(place: float) -> float:
    return min(place, FINAL_TABLE) - 1 + _TAIL * log(max(1, place / FINAL_TABLE))


def _at(places: int, anchors: tuple[tuple[int, float], ...]) -> float:
    (fewer, high), (more, low) = next(pair for pair in pairwise(anchors) if places <= pair[1][0])
    return high + (low - high) * log(places / fewer) / log(more / fewer)
