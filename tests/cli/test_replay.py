import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from handforhand.cli.main import app


def hand(*actions, result=None):
    dealt = ["d dh p1 AsAh", "d dh p2 ????"]
    return (
        "variant = 'NT'\nantes = [0, 0]\nblinds_or_straddles = [50, 100]\nmin_bet = 100\n"
        f"starting_stacks = [1000, 1000]\nactions = {[*dealt, *actions]}\n"
    ) + (f"finishing_stacks = {result}\n" if result else "")


def many(*hands):
    return "".join(f"[{number}]\n{text}\n" for number, text in enumerate(hands, 1))


GOOD = hand("p2 f", result=[1050, 950])
WRONG = hand("p2 f", result=[1000, 1000])
ILLEGAL = hand("p2 cbr 150")
UNFINISHED = hand("p2 cc")
UNRECORDED = hand("p2 f")


@pytest.fixture(autouse=True)
def save(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save(name, text, encoding="utf-8"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding=encoding)
        return name

    return save


def replay(*arguments):
    return CliRunner().invoke(app, ["replay", *arguments], catch_exceptions=False)


def lines(run):
    return [json.loads(line) for line in run.stdout.splitlines()]


def test_hands_that_match_need_only_a_summary(save):
    run = replay(save("a.phhs", many(GOOD, GOOD)), save("b.phh", GOOD, "utf-16"))
    assert (run.exit_code, run.stdout) == (0, "3 hands: 3 matched.\n")


def test_every_other_hand_gets_a_line_that_says_where_and_why(save):
    run = replay(save("a.phhs", many(WRONG, ILLEGAL, UNFINISHED, UNRECORDED, GOOD)))
    assert run.stdout.splitlines() == [
        "a.phhs [1]: ends with [1050, 950], but the record says [1000, 1000]",
        "a.phhs [2]: refused at action 2, 'p2 cbr 150': cannot raise to 150: the least is 200",
        "a.phhs [3]: the record stops before the hand is over: p1 is to act",
        "a.phhs [4]: ends with [1050, 950]; no result is recorded",
        "5 hands: 1 matched, 1 with no recorded result, 1 differed, 2 refused.",
    ]


def test_json_is_a_line_for_each_hand(save):
    run = replay(save("a.phhs", many(ILLEGAL, UNFINISHED, WRONG, GOOD)), "--json")
    illegal, unfinished, wrong, good = lines(run)
    assert (illegal["action"], unfinished["action"]) == (2, None)
    assert "the least is 200" in illegal["error"]
    assert "finishing_stacks" not in illegal
    assert (wrong["finishing_stacks"], wrong["recorded_stacks"]) == ([1050, 950], [1000, 1000])
    assert good == {
        "file": "a.phhs",
        "hand": "4",
        "verdict": "matched",
        "finishing_stacks": [1050, 950],
    }


@pytest.mark.parametrize("options", [(), ("--json",)])
@pytest.mark.parametrize(
    ("text", "status"), [(GOOD, 0), (UNRECORDED, 0), (WRONG, 1), (ILLEGAL, 1), (UNFINISHED, 1)]
)
def test_it_exits_1_if_any_hand_was_refused_or_differed(save, text, status, options):
    assert replay(save("a.phhs", many(text, GOOD)), *options).exit_code == status


def test_the_raise_rule_can_be_chosen(save):
    file = save("a.phh", hand("p2 cbr 300", "p1 cbr 500", "p2 f"))
    assert replay(file).exit_code == 0
    assert "the least is 600" in replay(file, "--min-raise", "double").stdout


def test_a_broken_file_is_named_with_its_cause_and_the_rest_are_played(save):
    files = [save("cut.phh", GOOD[:25]), "gone.phh", save("empty.phh", ""), save("a.phh", GOOD)]
    run = replay(*files)
    cut, gone, empty = run.stderr.splitlines()
    assert cut.startswith("cut.phh: not valid TOML")
    assert gone == "gone.phh: No such file or directory"
    assert empty.startswith("empty.phh: no hand found")
    assert (run.exit_code, run.stdout) == (1, "1 hand: 1 matched. 3 files could not be read.\n")
    verdicts = [line["verdict"] for line in lines(replay(*files, "--json"))]
    assert verdicts == ["unreadable"] * 3 + ["matched"]


def test_a_folder_stands_for_the_histories_under_it(save):
    save("day/b.PHH", GOOD)
    save("day/a/a.phhs", many(GOOD))
    save("day/notes/notes.txt", "no hands here")
    assert [line["file"] for line in lines(replay("day", "--json"))] == [
        "day/a/a.phhs",
        "day/b.PHH",
    ]
    assert replay("day/notes").stderr == "day/notes: no .phh or .phhs file in this folder\n"


def test_a_file_cannot_drive_the_terminal(save):
    run = replay(save("a.phhs", f'["\\u001b]0;x\\u0007"]\n{WRONG}'))
    assert run.stdout.startswith(r"a.phhs [\x1b]0;x\x07]: ")


def test_a_large_archive_is_reported_in_order_and_loads_no_server_code(save):
    files = [save("big.phhs", many(*[GOOD] * 3000)), "gone.phh", save("small.phh", WRONG)]
    command = [sys.executable, "-X", "importtime", "-m", "handforhand.cli", "replay", "--json"]
    run = subprocess.run([*command, *files], capture_output=True, text=True)
    assert run.returncode == 1
    assert [line["hand"] for line in lines(run)] == [*map(str, range(1, 3001)), None, None]
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert imported & {"rtoml", "grpc", "redis", "celery"} == {"rtoml"}
