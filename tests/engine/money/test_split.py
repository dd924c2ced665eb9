import os
import random
from fractions import Fraction

import pytest

from handforhand.engine.money.split import apportion
from handforhand.engine.refusals import InvalidField

SCALE = int(os.environ.get("HANDFORHAND_TEST_SCALE", "1"))


def test_odd_units_go_to_the_largest_remainders():
    assert apportion(10, [1, 2, 4]) == [1, 3, 6]


def test_a_tie_goes_to_the_earlier():
    assert apportion(101, [0, 1, 1, 1]) == [0, 34, 34, 33]


def test_nothing_can_be_shared_by_any_weights():
    assert apportion(0, [0, 0]) == [0, 0]


@pytest.mark.parametrize(("total", "weights"), [(-1, [1]), (1, []), (1, [0]), (1, [2, -1])])
def test_what_cannot_be_shared_is_refused(total, weights):
    with pytest.raises(InvalidField):
        apportion(total, weights)


def test_shares_sum_exactly_and_each_is_within_a_unit_of_its_due():
    rng = random.Random(1)
    for _ in range(300 * SCALE):
        total = rng.randrange(10 ** rng.randint(1, 18))
        weights = [rng.randint(1, 10 ** rng.randint(0, 15)) for _ in range(rng.randint(1, 12))]
        shares = apportion(total, weights)
        assert sum(shares) == total
        for share, weight in zip(shares, weights, strict=True):
            assert abs(share - Fraction(total * weight, sum(weights))) < 1
