from math import comb
from random import Random

import pytest

from handforhand.simulation import confidence
from handforhand.simulation.confidence import estimate


def chance_of(counts, trials, rate):
    return sum(comb(trials, k) * rate**k * (1 - rate) ** (trials - k) for k in counts)


@pytest.mark.parametrize(("hits", "trials"), [(1, 10), (15, 100), (49, 50)])
def test_for_a_count_each_limit_leaves_a_binomial_tail_of_a_fortieth(hits, trials):
    found = estimate([1] * hits + [0] * (trials - hits), 0, 1)
    assert found.mean == hits / trials
    assert chance_of(range(hits, trials + 1), trials, found.low) == pytest.approx(0.025, abs=0.005)
    assert chance_of(range(hits + 1), trials, found.high) == pytest.approx(0.025, abs=0.005)


def test_a_bot_that_has_yet_to_cash_may_still_win():
    found = estimate([0] * 100, 0, 5000)
    assert (found.low, found.high) == (0, pytest.approx(5000 * (1 - 0.025**0.01), rel=0.05))


def test_it_covers_the_mean_of_top_heavy_prizes(monkeypatch):
    monkeypatch.setattr(confidence, "_DRAWS", 400)
    prizes, random = [3000, 1000, 500, 500] + [0] * 46, Random(1)
    found = [estimate(random.choices(prizes, k=40), 0, 3000) for _ in range(200)]
    assert sum(each.low <= 100 <= each.high for each in found) >= 190
