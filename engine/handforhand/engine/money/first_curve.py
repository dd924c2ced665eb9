"""The generated prizes of events that were created in format 1. They keep them, so this never
changes: an audit of their archives works them out again.
"""

from itertools import pairwise
from math import log
from typing import Final

from handforhand.engine.money.bands import Band, fill, spans
from handforhand.engine.money.payouts import MOST_ENTRIES, part_of
from handforhand.engine.units import Money

# Percentages that players expect when few places are paid.
_CUSTOMARY: Final = {
    1: (100,),
    2: (65, 35),
    3: (50, 30, 20),
    4: (44, 27, 17, 12),
    5: (38, 24, 17, 12, 9),
    6: (34, 22, 16, 12, 9, 7),
}
# First prize's part of the pool, by the number of places paid.
_FIRST_PRIZE: Final = (
    (2, 0.65),
    (3, 0.50),
    (6, 0.34),
    (9, 0.29),
    (15, 0.25),
    (150, 0.16),
    (1500, 0.11),
    (37_500, 0.07),
    (MOST_ENTRIES, 0.03),
)
_BASE_DIVISOR: Final = 4  # the curve falls towards a quarter of the average prize
_WEIGHT_OF_FIRST: Final = 10**15


def generate(entries: int, pool: Money, buy_in: Money, paid_share: int) -> list[Money]:
    places = part_of(entries, paid_share)
    if not pool and not buy_in:
        return [0] * places  # an event played for nothing still has a bubble
    least = max(buy_in, 1)
    places = min(places, pool // least)
    if places <= 1:
        return [pool]
    customary = _CUSTOMARY.get(places)
    if customary and pool * customary[-1] // 100 >= least:
        return fill(pool, [Band(1, percent) for percent in customary], 0, least)
    return fill(pool, _curve(places), max(least, pool // places // _BASE_DIVISOR), least)


def _curve(places: int) -> list[Band]:
    """Place i claims 1 / i^a, with `a` solved so that first prize gets its part of the pool."""
    bands = spans(places)
    on_base = 1 / _BASE_DIVISOR
    claims = (1 - on_base) / (_first_prize(places) - on_base / places)
    flat, steep = 0.0, 4.0
    for _ in range(30):
        a = (flat + steep) / 2
        if sum(width * middle**-a for width, middle in bands) > claims:
            flat = a
        else:
            steep = a
    return [Band(width, round(_WEIGHT_OF_FIRST * middle**-a)) for width, middle in bands]


def _first_prize(places: int) -> float:
    (fewer, high), (more, low) = next(
        anchors for anchors in pairwise(_FIRST_PRIZE) if places <= anchors[1][0]
    )
    return high + (low - high) * log(places / fewer) / log(more / fewer)
