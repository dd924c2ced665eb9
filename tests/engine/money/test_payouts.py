import os
import random
from itertools import groupby

import pytest

from handforhand.engine.money.payouts import by_amounts, by_shares, generate, paid_places
from handforhand.engine.refusals import InvalidField
from handforhand.engine.units import MOST_CHIPS

SCALE = int(os.environ.get("HANDFORHAND_TEST_SCALE", "1"))


def band_widths(prizes):
    return [len(list(band)) for _, band in groupby(prizes)]


@pytest.mark.parametrize(("entries", "places"), [(0, 1), (2, 1), (9, 1), (10, 2), (1000, 150)])
def test_fifteen_percent_are_paid_and_at_least_one(entries, places):
    assert paid_places(entries) == places


def test_small_fields_get_the_customary_shares():
    assert generate(10, 10_000, 1000) == [6500, 3500]
    assert generate(20, 20_000, 1000) == [10_000, 6000, 4000]


@pytest.mark.parametrize(
    ("entries", "least_first", "most_first"),
    [(100, 0.22, 0.30), (1000, 0.14, 0.20), (10_000, 0.09, 0.14), (250_000, 0.05, 0.10)],
)
def test_large_fields_get_a_round_table_of_the_usual_shape(entries, least_first, most_first):
    buy_in = 10_000
    prizes = generate(entries, entries * buy_in, buy_in)
    assert len(prizes) == entries * 15 // 100
    assert least_first < prizes[0] / sum(prizes) < most_first
    assert 1.5 * buy_in < prizes[-1] < 3.5 * buy_in
    assert band_widths(prizes)[:9] == [1] * 9
    assert len(band_widths(prizes)) < 45
    assert all(len(str(prize).rstrip("0")) <= 3 for prize in set(prizes[1:]))


def test_a_pool_that_cannot_give_everyone_the_buy_in_pays_fewer():
    assert generate(1000, 301, 100) == [101, 100, 100]
    assert generate(1000, 99, 100) == [99]


def test_an_event_played_for_nothing_keeps_its_paid_places():
    assert generate(20, 0, 0) == [0, 0, 0]


def test_no_place_is_paid_nothing_from_a_tiny_pool():
    assert generate(100, 2, 0) == [1, 1]


def test_any_generated_table_keeps_the_rules():
    rng = random.Random(1)
    for _ in range(600 * SCALE):
        entries, buy_in = int(10 ** rng.uniform(0, 4.3)), int(10 ** rng.uniform(-1, 8))
        pool = 1 + int(max(buy_in, 1) * entries * 10 ** rng.uniform(-2, 2))
        share = rng.choice([1500, 10_000, rng.randint(1, 10_000)])
        case = (entries, pool, buy_in, share)
        prizes = generate(*case)
        assert sum(prizes) == pool, case
        assert prizes == sorted(prizes, reverse=True), case
        assert prizes[-1] >= min(buy_in, pool), case
        affordable = max(1, pool // max(buy_in, 1))
        assert len(prizes) == min(paid_places(entries, share), affordable), case
        if len(prizes) > 1 and prizes[0] > prizes[1]:
            assert band_widths(prizes) == sorted(band_widths(prizes)), case


def test_the_largest_pool_is_exact():
    assert sum(generate(250_000, MOST_CHIPS - 11, 1)) == MOST_CHIPS - 11


def test_shares_are_rescaled_when_they_outnumber_the_entries():
    assert by_shares([5000, 3000, 2000], 9, 1001) == [501, 300, 200]
    assert by_shares([5000, 3000, 2000], 2, 800) == [500, 300]


def test_amounts_stand_if_they_sum_to_the_pool_and_are_scaled_if_not():
    assert by_amounts([701, 199, 100], 9, 1000) == [701, 199, 100]
    assert by_amounts([700, 200, 100], 9, 2000) == [1400, 400, 200]
    assert by_amounts([700, 200, 100], 2, 900) == [700, 200]


@pytest.mark.parametrize(
    ("call", "arguments", "field"),
    [
        (generate, (-1, 100, 1), "entries"),
        (generate, (9, -1, 1), "pool"),
        (generate, (9, 100, -1), "buy_in"),
        (generate, (9, 100, 1, 0), "paid_share"),
        (by_shares, ([5000, 3000], 9, 100), "shares"),
        (by_shares, ([3000, 7000], 9, 100), "shares"),
        (by_shares, ([10_000, 0], 9, 100), "shares"),
        (by_amounts, ([], 9, 100), "amounts"),
        (by_amounts, ([0], 9, 100), "amounts"),
        (by_amounts, ([5, -1], 9, 100), "amounts"),
    ],
)
def test_a_refusal_names_the_field(call, arguments, field):
    with pytest.raises(InvalidField, match=f"^{field} "):
        call(*arguments)
