"""`handforhand demo`, and the histories that it writes."""

import json
import subprocess
import sys
import tomllib

COMMAND = [sys.executable, "-m", "handforhand.cli"]


def run(*arguments, cwd):
    return subprocess.run(
        [*COMMAND, *arguments], capture_output=True, text=True, cwd=cwd, check=False
    )


def test_the_demo_plays_to_a_winner_and_its_histories_replay(tmp_path):
    options = ["--players", "14", "--table-size", "6", "--histories", "demo.phhs", "--json"]
    ran = run("demo", *options, cwd=tmp_path)
    assert ran.returncode == 0, ran.stderr
    assert "players left" in ran.stderr and "Leaders" in ran.stderr
    results = json.loads(ran.stdout)
    standings = results["standings"]
    assert results["entries"] == len({row["player"] for row in standings}) == 14
    assert sum(row["prize"] for row in standings) == results["prize_pool"] > 0
    assert [row["place"] for row in standings] == sorted(row["place"] for row in standings)

    hands = check_histories(tmp_path, results)
    assert {hand["seat_count"] for hand in hands} == {6}
    assert len({hand["level"] for hand in hands}) > 2
    assert len({hand["table"] for hand in hands}) == 4


def check_histories(directory, results):
    standings = results["standings"]
    hands = list(tomllib.loads((directory / "demo.phhs").read_text()).values())
    assert len(hands) == results["hands"]
    decisions = [a for hand in hands for a in hand["actions"] if a.split()[1] in ("f", "cc", "cbr")]
    assert len(decisions) == results["actions"]
    assert not any("?" in action for hand in hands for action in hand["actions"])
    stacks = {row["player"]: results["starting_stack"] for row in standings}
    for hand in hands:
        assert hand["starting_stacks"] == [stacks[player] for player in hand["players"]]
        stacks |= zip(hand["players"], hand["finishing_stacks"], strict=True)
    assert stacks[standings[0]["player"]] == results["entries"] * results["starting_stack"]
    assert run("replay", "demo.phhs", cwd=directory).returncode == 0
    return hands


def test_a_histories_file_that_cannot_be_written_is_refused_before_play(tmp_path):
    ran = run("demo", "--histories", "nowhere/demo.phhs", cwd=tmp_path)
    assert ran.returncode == 1
    assert ran.stderr == "error: cannot write nowhere/demo.phhs: no such file or directory\n"
