import json

import pytest
from typer.testing import CliRunner

from handforhand.cli.main import app


def run(line):
    return CliRunner().invoke(app, line.split())


def prizes(options):
    return json.loads(run(f"payouts {options} --json").stdout)["prizes"]


def test_payouts_lists_one_prize_a_paid_place():
    listed = prizes("--entries 250000 --pool 2500000001 --buy-in 10000")
    assert (len(listed), sum(listed)) == (37_500, 2_500_000_001)


def test_a_director_may_give_the_share_paid_percentages_or_amounts():
    assert len(prizes("--entries 200 --pool 200000 --paid-percent 12.5")) == 25
    assert prizes("--entries 9 --pool 1000 --percentages 62.5,37.5") == [625, 375]
    assert prizes("--entries 9 --pool 1000 --amounts 701,299") == [701, 299]


def test_amounts_may_be_typed_as_they_are_spoken():
    assert prizes("--entries 9 --pool 10.00 --amounts 5.00,3.00,2.00") == [500, 300, 200]
    assert "Pool: 10.00 EUR." in run("payouts --entries 9 --pool €10 --currency eur").stdout
    line = "icm --stacks 1,1 --prizes 7.00,3.00 --left-to-play-for 1.00 --currency KWD --json"
    assert json.loads(run(line).stdout)["icm"] == [4500, 4500]


def test_people_see_equal_prizes_as_one_band():
    lines = run("payouts --entries 9 --pool 10000 --amounts 5000,2500,2500").stdout.splitlines()
    assert ["2-3", "25.00", "USD", "25.0000%", "50.00", "USD"] in [line.split() for line in lines]


@pytest.mark.parametrize(
    ("line", "warning"),
    [
        ("payouts --entries 9 --pool 2000 --amounts 700,300", "scaled"),
        ("payouts --entries 100 --pool 300 --buy-in 100", "only 3 of 15 places"),
        ("payouts --entries 9 --pool 900 --buy-in 100 --percentages 90,10", "less than the buy-in"),
        ("icm --stacks 1,1 --prizes 5,3,2", "left out"),
    ],
)
def test_what_is_not_as_asked_is_said_apart_from_the_json(line, warning):
    result = run(f"{line} --json")
    assert json.loads(result.stdout)
    assert warning in result.stderr


def test_icm_gives_equities_and_both_deals():
    shown = json.loads(run("icm --stacks 5000,3000,2000 --prizes 50,30,20 --json").stdout)
    assert shown["equities"] == pytest.approx([38.3929, 32.75, 28.8571], abs=5e-5)
    assert (shown["icm"], shown["chip_chop"]) == ([38, 33, 29], [40, 32, 28])


def test_people_see_the_deals_less_what_is_left_to_play_for():
    lines = run("icm --stacks 3,1 --prizes 700,300 --left-to-play-for 200").stdout.splitlines()
    assert ["1", "3", "6.0000", "4.50", "USD", "4.50", "USD"] in [line.split() for line in lines]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("payouts --entries 0 --pool 1", "--entries"),
        ("payouts --entries 9 --pool -1", "--pool cannot be negative"),
        ("payouts --entries 9 --pool 10.505", '--pool is "10.505", but USD has 2 decimals'),
        ("payouts --entries 9 --pool 1 --percentages 50,30", "must sum to 100%, not 80%"),
        ("payouts --entries 9 --pool 1 --percentages 50,nan", "not a percentage"),
        ("payouts --entries 9 --pool 1 --paid-percent 0", "not a percentage"),
        ("payouts --entries 9 --pool 1 --amounts 1 --percentages 100", "only one"),
        (
            "icm --stacks 5,000,3,000 --prizes 5",
            '--stacks has a comma inside a number, before "000"',
        ),
        ("icm --stacks [/red] --prizes 5", "'[/red]' is not a whole number"),
        ("icm --stacks 0,0 --prizes 5", "--stacks must include one with chips"),
        (
            "icm --stacks 1,1 --prizes 5,3 --left-to-play-for 3",
            "-for must be from 0.00 USD to 0.02 USD",
        ),
    ],
)
def test_a_wrong_option_is_explained(line, message):
    result = run(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
