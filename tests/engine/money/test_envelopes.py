import os
import random

import pytest

from handforhand.engine.money.envelopes import envelopes
from handforhand.engine.refusals import InvalidField

SCALE = int(os.environ.get("HANDFORHAND_TEST_SCALE", "1"))


def test_a_few_envelopes_are_large_and_most_are_small_and_round():
    amounts = envelopes(5_000_000, 150)
    average = 5_000_000 / 150
    assert amounts[0] > 10 * average
    assert sum(amount < average for amount in amounts) > 120
    assert all(amount % 500 == 0 for amount in amounts)


def test_a_pool_smaller_than_the_count_leaves_some_empty():
    assert envelopes(0, 2) == [0, 0]
    assert envelopes(1, 3) == [1, 0, 0]


def test_money_needs_an_envelope():
    assert envelopes(0, 0) == []
    with pytest.raises(InvalidField, match="count"):
        envelopes(1, 0)


def test_any_set_descends_and_sums_exactly():
    rng = random.Random(1)
    for _ in range(400 * SCALE):
        pool, count = int(10 ** rng.uniform(0, 15)), int(10 ** rng.uniform(0, 4))
        amounts = envelopes(pool, count)
        assert (len(amounts), sum(amounts)) == (count, pool)
        assert amounts == sorted(amounts, reverse=True)
        assert amounts[-1] >= (1 if pool >= count else 0)
