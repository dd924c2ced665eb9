"""A confidence interval for the mean of a bounded figure, however skewed it is.

Most tournaments pay nothing and a few pay a great deal. The usual mean ± 1.96 standard errors then
misses far more often than it says, and has no width at all for a bot that has yet to cash.

This is Gaffke's interval. The sample's mean is taken again and again with random weights, and with
one more value: the least possible for the lower limit, and the most for the upper. It allows for
the prize that has not come yet. For a count of successes it is the Clopper-Pearson interval.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from operator import mul
from random import Random
from statistics import fmean
from typing import Final

CONFIDENCE: Final = 0.95

_DRAWS: Final = 10_000
_MOST_BANDS: Final = 100


@dataclass(frozen=True, slots=True)
class Estimate:
    mean: float
    low: float
    high: float


def estimate(sample: Sequence[float], least: float, most: float) -> Estimate:
    """The values must be independent, and could not have been outside `least` and `most`."""
    bands, random = _bands(sample), Random(0)
    means, lows, highs = [fmean(band) for band in bands], [], []
    for _ in range(_DRAWS):
        weights = [random.gammavariate(len(band), 1) for band in bands]
        unseen = random.expovariate(1)
        seen, whole = sum(map(mul, weights, means)), sum(weights) + unseen
        lows.append((seen + unseen * least) / whole)
        highs.append((seen + unseen * most) / whole)
    tail = round(_DRAWS * (1 - CONFIDENCE) / 2)
    return Estimate(fmean(sample), sorted(lows)[tail - 1], sorted(highs)[-tail])


def _bands(sample: Sequence[float]) -> list[list[float]]:
    """Values that are all but equal share one weight, so a large sample costs no more."""
    in_order, bands = sorted(sample), defaultdict(list)
    width = (in_order[-1] - in_order[0]) / _MOST_BANDS or 1
    for value in in_order:
        bands[(value - in_order[0]) // width].append(value)
    return list(bands.values())
