"""`handforhand simulate --bot`."""

import re
from pathlib import Path

import pytest

from tests.cli.test_simulate import QUICK, figures, run

TIGHT = Path(__file__).parents[2] / "examples" / "bots" / "tight.py"
BOTS = """\
import random

def folder(spot):
    return spot.check_or_fold()

def coin(spot):
    print("tossing")
    return random.choice([spot.check_or_fold(), spot.all_in()])

def broken(spot):
    return spot.nothing

def stuck(spot):
    __import__("threading").Event().wait()
"""


@pytest.fixture
def bots(tmp_path):
    (tmp_path / "bots.py").write_text(BOTS)
    return tmp_path / "bots.py"


@pytest.fixture
def sit_and_go(tmp_path):
    (tmp_path / "event.toml").write_text(QUICK + "fee = 100\n")
    return tmp_path / "event.toml", "--players", 4, "--seed", 1


def test_each_bot_has_its_figures_within_their_intervals(sit_and_go, bots):
    told = figures(*sit_and_go, "--bot", TIGHT, "--bot", f"{bots}:folder", "--runs", 20)
    tight, folder = told["bots"]
    assert (tight["player"], folder["player"], tight["cost"]) == ("tight", "folder", 1100)
    for bot in tight, folder:
        for name in "place", "in_the_money", "first_place", "winnings", "roi":
            assert bot[name]["low"] <= bot[name]["mean"] < bot[name]["high"]
        assert bot["roi"]["mean"] == pytest.approx(bot["winnings"]["mean"] / 1100 - 1)
    assert folder["first_place"]["mean"] == 0 < tight["first_place"]["mean"]


def test_one_run_scores_the_bots_line_of_the_standings(sit_and_go):
    told = figures(*sit_and_go, "--bot", TIGHT, "--bot", TIGHT, "--runs", 1)
    places = {line["player"]: line["place"] for line in told["standings"]}
    assert {bot["player"]: bot["place"]["mean"] for bot in told["bots"]} == {
        name: places[name] for name in ("tight", "tight-2")
    }


def test_bots_whose_names_differ_only_by_case_both_play(sit_and_go, tmp_path):
    (tmp_path / "Tight.py").write_text(TIGHT.read_text())
    told = figures(*sit_and_go, "--bot", TIGHT, "--bot", tmp_path / "Tight.py", "--runs", 1)
    assert [bot["player"] for bot in told["bots"]] == ["tight", "Tight-2"]


def test_a_seed_repeats_a_bots_own_chance_and_its_prints_stay_out_of_the_json(sit_and_go, bots):
    line = *sit_and_go, "--bot", f"{bots}:coin", "--runs", 3
    assert figures(*line) == figures(*line)
    assert "tossing" in run(*line).stderr


def test_the_report_gives_a_verdict_only_when_the_interval_does(sit_and_go, bots):
    line = *sit_and_go, "--bot", f"{bots}:folder", "--runs"
    assert "do not show whether folder makes or loses" in run(*line, 2).stdout
    report = run(*line, 20).stdout
    assert "folder loses money in this field." in report
    assert re.search(r"First place +0\.0% \(0\.0% to 1[67]\.\d%\) +25\.0%", report), report


@pytest.mark.parametrize(
    ("function", "did", "line"),
    [("broken", "raised AttributeError", 11), ("stuck", "took longer than the action time", 14)],
)
def test_a_fault_ends_it_with_the_seed_the_spot_and_the_line(sit_and_go, bots, function, did, line):
    sit_and_go[0].write_text(QUICK + 'timing = { action_time = "1s" }')
    result = run(*sit_and_go, "--bot", f"{bots}:{function}", "--runs", 1)
    assert (result.exit_code, result.stdout) == (1, "")
    what, spot, *where = result.stderr.splitlines()
    assert f"in run 1 with seed 1, {bots}:{function} {did}" in what
    assert re.match(r"  In hand \d+ it held \w\w \w\w before the flop", spot)
    assert any(f"line {line}, in {function}" in each for each in where)


def test_the_field_must_have_room_for_the_bots():
    result = run("--players", 2, *["--bot", TIGHT] * 3)
    assert result.exit_code == 2
    assert "--players" in result.stderr
