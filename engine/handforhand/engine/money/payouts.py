"""How many places are paid, and how much. docs/prizes.md explains the curve."""

from collections.abc import Sequence
from itertools import pairwise
from math import log
from typing import Final

from handforhand.engine.money.bands import Band, fill
from handforhand.engine.money.split import apportion
from handforhand.engine.refusals import InvalidField, require_between
from handforhand.engine.units import MOST_CHIPS, Money

WHOLE: Final = 10_000  # basis points
MOST_ENTRIES: Final = 10_000_000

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
_TABLE: Final = 9
_WEIGHT_OF_FIRST: Final = 10**15


def paid_places(entries: int, paid_share: int = 1500) -> int:
    """`paid_share` basis points of the entries, to the nearest place, and at least one."""
    require_between("entries", entries, 0, MOST_ENTRIES)
    require_between("paid_share", paid_share, 1, WHOLE, " basis points")
    return max(1, (entries * paid_share + WHOLE // 2) // WHOLE)


def generate(entries: int, pool: Money, buy_in: Money, paid_share: int = 1500) -> list[Money]:
    """One prize a paid place. Fewer are paid if the pool cannot give each the buy-in."""
    require_between("pool", pool, 0, MOST_CHIPS)
    require_between("buy_in", buy_in, 0, MOST_CHIPS)
    places = paid_places(entries, paid_share)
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


def by_shares(shares: Sequence[int], entries: int, pool: Money) -> list[Money]:
    """`shares` are basis points. Those of places that nobody can take are spread over the rest."""
    require_descending("shares", shares, least=1)
    if sum(shares) != WHOLE:
        raise InvalidField("shares", f"must sum to 100%, not {sum(shares) / 100:g}%")
    return _in_proportion(shares, entries, pool)


def by_amounts(amounts: Sequence[Money], entries: int, pool: Money) -> list[Money]:
    """The amounts of the places that can be taken, scaled if they do not sum to the pool."""
    require_descending("amounts", amounts, least=0)
    if pool and not amounts[0]:
        raise InvalidField("amounts", "must include one above zero")
    return _in_proportion(amounts, entries, pool)


def require_descending(field: str, prizes: Sequence[int], least: int) -> None:
    if not prizes:
        raise InvalidField(field, "must include first place")
    for place, (above, below) in enumerate(pairwise(prizes), start=2):
        if below > above:
            raise InvalidField(field, f"cannot give place {place} more than place {place - 1}")
    require_between(field, prizes[0], least, MOST_CHIPS)
    require_between(field, prizes[-1], least, MOST_CHIPS)


def _in_proportion(weights: Sequence[int], entries: int, pool: Money) -> list[Money]:
    require_between("entries", entries, 0, MOST_ENTRIES)
    require_between("pool", pool, 0, MOST_CHIPS)
    return apportion(pool, weights[: max(1, entries)])


def _curve(places: int) -> list[Band]:
    """Place i claims 1 / i^a, with `a` solved so that first prize gets its part of the pool."""
    spans = _spans(places)
    on_base = 1 / _BASE_DIVISOR
    claims = (1 - on_base) / (_first_prize(places) - on_base / places)
    flat, steep = 0.0, 4.0
    for _ in range(30):
        a = (flat + steep) / 2
        if sum(width * middle**-a for width, middle in spans) > claims:
            flat = a
        else:
            steep = a
    return [Band(width, round(_WEIGHT_OF_FIRST * middle**-a)) for width, middle in spans]


def _spans(places: int) -> list[tuple[int, float]]:
    """The width and the middle place of each band: one place, then three, then whole tables."""
    spans, above = [], 0
    while above < places:
        width = _width_after(above)
        if places - above < 2 * width:  # what it would leave is too few for a band
            width = places - above
        spans.append((width, above + (width + 1) / 2))
        above += width
    return spans


def _width_after(place: int) -> int:
    if place < _TABLE:
        return 1
    if place < 2 * _TABLE:
        return 3
    return _TABLE * max(1, round(place / 3 / _TABLE))


def _first_prize(places: int) -> float:
    (fewer, high), (more, low) = next(
        anchors for anchors in pairwise(_FIRST_PRIZE) if places <= anchors[1][0]
    )
    return high + (low - high) * log(places / fewer) / log(more / fewer)
