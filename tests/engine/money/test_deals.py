import os
import random
from fractions import Fraction
from itertools import permutations

import pytest

from handforhand.engine.money.deals import chip_chop, icm, icm_equities
from handforhand.engine.refusals import InvalidField

SCALE = int(os.environ.get("HANDFORHAND_TEST_SCALE", "1"))


def by_every_finishing_order(stacks, prizes):
    equities = [Fraction()] * len(stacks)
    for order in permutations(range(len(stacks))):
        chance, chips = Fraction(1), sum(stacks)
        for player in order:
            chance *= Fraction(stacks[player], chips)
            chips -= stacks[player]
        for player, prize in zip(order, prizes, strict=False):
            equities[player] += chance * prize
    return [float(equity) for equity in equities]


def random_table(rng, most_players):
    stacks = [rng.randint(1, 10 ** rng.randint(1, 15)) for _ in range(rng.randint(2, most_players))]
    prizes = [rng.randrange(10 ** rng.randint(1, 12)) for _ in range(rng.randint(1, len(stacks)))]
    return stacks, sorted(prizes, reverse=True)


def test_the_rule_books_example():
    equities = icm_equities([5000, 3000, 2000], [50, 30, 20])
    assert equities == pytest.approx([38.3929, 32.75, 28.8571], abs=5e-5)


def test_equities_agree_with_counting_every_finishing_order():
    rng = random.Random(1)
    for _ in range(40 * SCALE):
        table = random_table(rng, 5)
        assert icm_equities(*table) == pytest.approx(by_every_finishing_order(*table))


def test_empty_stacks_share_the_last_places():
    assert icm_equities([0, 100, 0], [50, 30, 20]) == [25, 50, 25]


def test_prizes_below_the_last_player_are_no_ones_equity():
    assert icm_equities([1, 1], [50, 30, 20]) == [40, 40]


def test_a_large_field_is_valued_if_the_prizes_are_few():
    assert icm_equities([7] * 100, [600, 400]) == pytest.approx([10] * 100)


def test_equal_stacks_differ_by_the_odd_cent_which_goes_to_the_earlier():
    assert icm([7] * 7, [50, 30, 20]) == [15, 15, 14, 14, 14, 14, 14]


def test_a_chip_chop_gives_each_the_lowest_prize_and_the_rest_by_chips():
    assert chip_chop([5000, 3000, 2000], [500, 300, 200]) == [400, 320, 280]


def test_a_chip_chop_on_the_bubble_assures_nothing():
    assert chip_chop([5000, 3000, 2000], [700, 300]) == [500, 300, 200]


@pytest.mark.parametrize("deal", [icm, chip_chop])
def test_money_left_to_play_for_comes_off_first_prize_down_to_second(deal):
    assert deal([900, 100], [700, 300], 400) == [300, 300]
    with pytest.raises(InvalidField, match="left_to_play_for must be from 0 to 400"):
        deal([900, 100], [700, 300], 401)


@pytest.mark.parametrize("deal", [icm, chip_chop])
def test_a_deal_sums_exactly_and_never_pays_a_smaller_stack_more(deal):
    rng = random.Random(2)
    for _ in range(60 * SCALE):
        stacks, prizes = random_table(rng, 10)
        stacks.sort(reverse=True)
        left = rng.randint(0, prizes[0] - [*prizes, 0][1])
        shares = deal(stacks, prizes, left)
        assert sum(shares) == sum(prizes) - left
        assert shares == sorted(shares, reverse=True)


@pytest.mark.parametrize(
    ("stacks", "prizes", "message"),
    [
        ([0, 0], [1], "stacks must include one with chips"),
        ([5, -1], [1], "stacks must be from 0"),
        ([5, 5], [1, 2], "prizes cannot give place 2 more"),
        ([5, 5], [3, 2, 1], "prizes outnumber the players"),
        ([5] * 19, list(range(19, 0, -1)), "too many for exact ICM"),
    ],
)
def test_an_impossible_deal_is_refused(stacks, prizes, message):
    with pytest.raises(InvalidField, match=message):
        icm(stacks, prizes)
