import hashlib
import os
import random
from itertools import groupby

import pytest

from handforhand.engine.money import first_curve
from handforhand.engine.money.payouts import by_amounts, by_shares, generate, paid_places
from handforhand.engine.refusals import InvalidField
from handforhand.engine.units import MOST_CHIPS

SCALE = int(os.environ.get("HANDFORHAND_TEST_SCALE", "1"))


def band_widths(prizes):
    return [len(list(band)) for _, band in groupby(prizes)]


@pytest.mark.parametrize(("entries", "places"), [(0, 1), (25, 4), (29, 4), (30, 5), (1000, 150)])
def test_larger_fields_pay_fifteen_percent_and_at_least_four(entries, places):
    assert paid_places(entries) == places


def test_another_share_of_the_field_is_paid_as_it_is_given():
    assert [paid_places(entries, 1000) for entries in (2, 9, 20)] == [1, 1, 2]


@pytest.mark.parametrize(
    ("fields", "percentages"),
    [
        (range(2, 5), [100]),
        (range(5, 8), [65, 35]),
        (range(8, 16), [50, 30, 20]),
        (range(16, 25), [42, 26, 18, 14]),
    ],
)
def test_small_fields_get_the_customary_shares(fields, percentages):
    for entries in fields:
        assert generate(entries, entries * 1100, 1100) == [entries * 11 * p for p in percentages]


@pytest.mark.parametrize(("buy_in", "spent"), [(100, 100), (10_400, 10_400), (2150, 3 * 2150)])
def test_from_25_entries_the_prizes_look_like_a_card_rooms(buy_in, spent):
    for entries in *range(25, 400), *range(400, 20_000, 331), 253_692:
        prizes = generate(entries, entries * spent, buy_in)
        assert 0.60 <= prizes[1] / prizes[0] <= 0.78, entries
        assert 1.5 * buy_in <= prizes[-1] <= 3 * buy_in, entries


@pytest.mark.parametrize(
    ("entries", "real_first"),
    [(30, 40), (49, 38.2), (104, 21), (176, 25), (276, 27.5), (6643, 15.5), (9735, 11.05)],
)
def test_first_prize_is_within_30_percent_of_a_real_tables(entries, real_first):
    first = generate(entries, entries * 10_000, 10_000)[0] / (entries * 100)
    assert first == pytest.approx(real_first, rel=0.3)


def test_the_first_curve_never_changes():
    assert first_curve.generate(9, 9000, 1000, 1500) == [9000]
    tables = [first_curve.generate(n, n * 1100, 1100, 1500) for n in range(2, 3000, 7)]
    assert hashlib.sha256(repr(tables).encode()).hexdigest()[:16] == "da374bfa9e7770fc"


@pytest.mark.parametrize(
    ("entries", "least_first", "most_first"),
    [(100, 0.22, 0.30), (1000, 0.14, 0.20), (10_000, 0.09, 0.14), (250_000, 0.08, 0.12)],
)
def test_large_fields_get_a_round_table_of_the_usual_shape(entries, least_first, most_first):
    buy_in = 10_000
    prizes = generate(entries, entries * buy_in, buy_in)
    assert len(prizes) == entries * 15 // 100
    assert least_first < prizes[0] / sum(prizes) < most_first
    assert 1.5 * buy_in < prizes[-1] < 3 * buy_in
    assert band_widths(prizes)[:9] == [1] * 9
    assert len(band_widths(prizes)) < 45
    assert all(len(str(prize).rstrip("0")) <= 3 for prize in set(prizes[1:]))


def test_a_pool_that_cannot_give_everyone_the_buy_in_pays_fewer():
    assert generate(1000, 301, 100) == [101, 100, 100]
    assert generate(1000, 99, 100) == [99]


def test_an_event_played_for_nothing_keeps_its_paid_places():
    assert generate(20, 0, 0) == [0, 0, 0, 0]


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
