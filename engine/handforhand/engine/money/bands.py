"""Turning a smooth curve of prizes into round amounts, shared by bands of places.

Bands are paid from the bottom, each rounded down, and what rounding saves is spread over those
above. So no band gets less than the one below, and the top band, of one place, takes what is left.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from handforhand.engine.units import Money

FINAL_TABLE: Final = 9


@dataclass(frozen=True, slots=True)
class Band:
    places: int
    weight: int  # one place's claim on the money above the base


def fill(pool: Money, bands: Sequence[Band], base: Money, least: Money) -> list[Money]:
    """One prize a place: about `base` plus its claim on the rest, and never under `least`.

    From the top, bands must not narrow nor weights rise, and the pool must cover every base.
    """
    unpaid = sum(band.places for band in bands)
    claims = sum(band.places * band.weight for band in bands)
    paid: list[tuple[int, Money]] = []  # places and their prize, from the bottom
    for band in reversed(bands[1:]):
        due = base + (pool - base * unpaid) * band.weight // claims
        places, prize = band.places, max(least, round_down(due))
        pool -= places * prize
        # Bands that round alike become one. If that is wider than the band below, it joins it too.
        while paid and (prize == paid[-1][1] or places > paid[-1][0]):
            places_below, prize_below = paid.pop()
            pool += places * (prize - prize_below)
            places, prize = places + places_below, prize_below
        paid.append((places, prize))
        unpaid -= band.places
        claims -= band.places * band.weight
    prizes = [pool]
    for places, prize in reversed(paid):
        prizes += [prize] * places
    return prizes


def spans(places: int) -> list[tuple[int, float]]:
    """The width and the middle place of each band: one place, then three, then whole tables."""
    found, above = [], 0
    while above < places:
        width = _width_after(above)
        if places - above < 2 * width:  # what it would leave is too few for a band
            width = places - above
        found.append((width, above + (width + 1) / 2))
        above += width
    return found


def round_down(amount: Money) -> Money:
    """To two figures, and to half steps after a leading 1, so that it costs under 5%."""
    digits = str(amount)
    if len(digits) <= 2:
        return amount
    step: int = 10 ** (len(digits) - 2)
    if digits[0] == "1":
        step //= 2
    return amount - amount % step


def _width_after(place: int) -> int:
    if place < FINAL_TABLE:
        return 1
    if place < 2 * FINAL_TABLE:
        return 3
    return FINAL_TABLE * max(1, round(place / 3 / FINAL_TABLE))
