"""How many places are paid, and how much. docs/play/rules.md explains the curve."""

from bisect import bisect
from collections.abc import Sequence
from itertools import pairwise
from typing import Final

from handforhand.engine.money import curve
from handforhand.engine.money.split import apportion
from handforhand.engine.refusals import InvalidField, require_between
from handforhand.engine.units import MOST_CHIPS, Money

WHOLE: Final = 10_000  # basis points
MOST_ENTRIES: Final = 10_000_000
USUAL_SHARE: Final = 1500  # of the entries

_SMALL_FIELD: Final = 24
_LEAST_ENTRIES_FOR_PLACE: Final = (0, 5, 8, 16)
_CUSTOMARY: Final = {2: (65, 35), 3: (50, 30, 20), 4: (42, 26, 18, 14)}  # percentages


def part_of(entries: int, share: int) -> int:
    """`share` basis points of the entries, to the nearest place, and at least one."""
    require_between("entries", entries, 0, MOST_ENTRIES)
    require_between("paid_share", share, 1, WHOLE, " basis points")
    return max(1, (entries * share + WHOLE // 2) // WHOLE)


def paid_places(entries: int, paid_share: int = USUAL_SHARE) -> int:
    """The usual share would leave a small field with one or two, so there custom decides."""
    customary = bisect(_LEAST_ENTRIES_FOR_PLACE, entries) if paid_share == USUAL_SHARE else 0
    return max(customary, part_of(entries, paid_share))


def generate(
    entries: int, pool: Money, buy_in: Money, paid_share: int = USUAL_SHARE
) -> list[Money]:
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
    if places < 4 or (places == 4 and entries <= _SMALL_FIELD):
        customary = apportion(pool, _CUSTOMARY[places])
        if customary[-1] >= least and len(set(customary)) == places:  # else the pool is tiny
            return customary
    return curve.prizes(places, pool, buy_in)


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
