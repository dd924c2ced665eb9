"""The prizes that a mystery bounty draws from."""

from typing import Final

from handforhand.engine.money.bands import Band, fill
from handforhand.engine.money.payouts import MOST_ENTRIES
from handforhand.engine.refusals import require_between
from handforhand.engine.units import MOST_CHIPS, Money

_BASE_DIVISOR: Final = 3  # no envelope holds much less than a third of the average


def envelopes(pool: Money, count: int) -> list[Money]:
    """From the largest: tiers of 1, 2, 4… envelopes, each worth 2/5 of the last above the base."""
    require_between("pool", pool, 0, MOST_CHIPS)
    require_between("count", count, 1 if pool else 0, MOST_ENTRIES)
    if not count:
        return []
    tiers = max(min(count, 2), (count + 1).bit_length() - 1)
    widths = [2**tier for tier in range(tiers - 1)]
    widths.append(count - sum(widths))
    bands = [Band(width, 2**tier * 5 ** (tiers - tier)) for tier, width in enumerate(widths)]
    least = min(1, pool // count)
    return fill(pool, bands, max(least, pool // count // _BASE_DIVISOR), least)
