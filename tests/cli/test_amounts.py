import re

import pytest

from handforhand.cli import amounts
from handforhand.cli.printing import money


@pytest.mark.parametrize(
    ("typed", "currency", "minor_units"),
    [
        ("20", "EUR", 20),
        ("20.00", "eur", 2000),
        ("20.5", "USD", 2050),
        (".50", "USD", 50),
        ("0.29", "USD", 29),
        ("20,00", "EUR", 2000),
        ("1,000.00", "USD", 100_000),
        ("1.000,50", "EUR", 100_050),
        ("€20", "EUR", 2000),
        ("20 €", "eur", 2000),
        ("$1,000", "CAD", 100_000),
        ("20 eur", "EUR", 2000),
        ("20.00", "TRY", 2000),
        ("90071992547409.93", "USD", 9_007_199_254_740_993),
        ("1,000", "JPY", 1000),
        ("¥500", "jpy", 500),
        ("300 points", "points", 300),
        ("1.000", "KWD", 1000),
        ("1.5", "kwd", 1500),
    ],
)
def test_digits_are_minor_units_and_anything_else_is_as_it_is_spoken(typed, currency, minor_units):
    assert amounts.read("--fee", typed, currency) == minor_units


@pytest.mark.parametrize(
    ("typed", "currency", "cause"),
    [
        ("1,000", "EUR", "could be 1,000.00 EUR or 10.00 EUR: write 1000.00 or 10.00"),
        ("1,500 KWD", "KWD", "could be 1,500.000 KWD or 1.500 KWD"),
        ("1.000", "eur", "EUR has 2 decimals"),
        ("20.005", "USD", "USD has 2 decimals"),
        ("20.00", "JPY", "JPY has no decimals"),
        ("€20", "USD", 'is "€20", but the currency is USD'),
        ("20 GBP", "USD", "the currency is USD"),
        ("-5", "USD", "cannot be negative"),
        ("-$5.00", "USD", "cannot be negative"),
        *((odd, "USD", "such as 20.00, or 2000 in") for odd in ("", "1e3", "2k", "1.2.3", "٢٠")),
        ("9" * 5000, "USD", "must be an amount"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(typed, currency, cause):
    with pytest.raises(amounts.NotAnAmount, match=f"^--fee .*{re.escape(cause)}"):
        amounts.read("--fee", typed, currency)


def prizes(typed, currency="EUR"):
    return amounts.read_all("prizes", amounts.split("prizes", typed), currency)


def test_commas_part_a_list_unless_it_has_semicolons():
    assert prizes("500,300,200") == prizes("500, 300,200", "JPY") == [500, 300, 200]
    assert prizes("5.00,3.00,0") == prizes("5,00; 3,00; 0") == [500, 300, 0]
    assert prizes("1,500.00;900.00") == [150_000, 90_000]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("1,000,500", "a comma inside a number"), ("50.00,30,20", '"30", which is 0.30 EUR')],
)
def test_a_list_that_could_be_read_in_two_ways_is_refused(typed, cause):
    with pytest.raises(amounts.NotAnAmount, match=cause):
        prizes(typed)


@pytest.mark.parametrize(
    ("currency", "shown"),
    [
        ("eur", "-1,234.05 EUR"),
        ("jpy", "-123,405 JPY"),
        ("KWD", "-123.405 KWD"),
        ("points", "-123,405 points"),
    ],
)
def test_an_amount_is_shown_in_its_currency_and_can_be_typed_back(currency, shown):
    assert money(-123_405, currency) == shown
    assert amounts.read("--fee", shown[1:], currency) == 123_405
