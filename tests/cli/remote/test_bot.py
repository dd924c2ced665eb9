"""`handforhand bot`, against the real services."""

import json
import signal
import subprocess
import sys
import textwrap
import tomllib
from contextlib import contextmanager
from datetime import UTC, date, datetime, timedelta

import pytest

from handforhand.engine.tournament.hands import TIME_TO_REBUY
from tests.docs.commands import ROOT
from tests.faults.wire import Wire

SHOVE = "return spot.all_in()"
TWO_WITH_FEW_CHIPS = "starting_stack = 500\nmax_entries = 2\nstart_when_full = true\n"
TIGHT = ROOT / "examples" / "bots" / "tight.py"


def bot_file(cli, body, name="mine"):
    path = cli.directory / f"{name}.py"
    path.write_text(f"turns = []\n\ndef act(spot):\n{textwrap.indent(body, '    ')}\n")
    return path


@contextmanager
def seated(cli, line):
    """The bot's process and its greeting, once it has its place."""
    with cli.process(f"bot {line}", stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        yield process, process.stderr.readline()


def outcome(process):
    printed, complaints = process.communicate(timeout=60)
    print(complaints, file=sys.stderr)
    return process.returncode, printed


def entry_of(cli, id, player):
    return next(e for e in standings(cli, id) if e["player_id"] == player)


def standings(cli, id):
    return cli.json(f"tournament standings {id}")["entries"]


def against_a_shover(cli, file, keys=""):
    id = cli.tournament(keys=TWO_WITH_FEW_CHIPS + keys)
    with seated(cli, f"{bot_file(cli, SHOVE, 'shover')} {id}") as (other, greeting):
        assert greeting.startswith("shover is in ")
        result = cli.run(f"bot {file} {id} --display-name Mine --json")
        code, printed = outcome(other)
    assert code == 0
    assert printed.startswith(f"shover took place {entry_of(cli, id, 'shover')['place']} of 2 ")
    return id, result


def test_the_example_enters_plays_to_the_end_and_tells_its_place(cli):
    id, result = against_a_shover(cli, TIGHT)
    told = json.loads(result.stdout)
    assert (result.exit_code, told["missed_turns"]) == (0, 0)
    assert told["entry"] == entry_of(cli, id, "tight")
    assert told["entry"]["display_name"] == "Mine"
    assert told["turns"] > 0 < told["entry"]["place"]
    assert "a bot does not re-enter" in cli.run(f"bot {TIGHT} {id}").stderr


def test_a_bot_that_fails_is_told_why_once_and_its_seat_is_still_played(cli):
    script = """\
print("thinking")
turns.append(spot)
match len(turns):
    case 1 | 2: return 1 / 0
    case 3: return "fold"
    case 4: return type(spot.all_in())(kind=spot.check_or_call().kind, raise_to=7)
return spot.all_in()"""
    deep = "starting_stack = 100000\nmax_entries = 2\nstart_when_full = true\n"
    id = cli.tournament(keys=deep)
    with seated(cli, f"{bot_file(cli, SHOVE, 'shover')} {id}"):
        result = cli.run(f"bot {bot_file(cli, script)} {id} --json")
    told = json.loads(result.stdout)
    assert (result.exit_code, told["missed_turns"]) == (1, 4)
    assert told["entry"]["place"] in (1, 2)
    for words in "mine.py raised ZeroDivisionError", "returned 'fold'", "gave a raise_to with a":
        assert result.stderr.count(words) == 1
    assert 'mine.py", line 7, in act' in result.stderr
    assert result.stderr.count("thinking") == told["turns"]


def test_a_bot_that_never_answers_is_told_where_it_is_stuck(cli):
    stuck = bot_file(cli, "import threading\nthreading.Event().wait()")
    timing = 'timing = { action_time = "1s", time_bank = "0s", hand_pause = "0s" }'
    id = cli.tournament("other", TWO_WITH_FEW_CHIPS + timing)
    with seated(cli, f"{stuck} {id}") as (process, _):
        cli.text(f"tournament sit-out {id} other")
        assert "mine.py ran out of time" in process.stderr.readline()
        assert "In hand" in process.stderr.readline()
        assert "It had got to" in process.stderr.readline()
        assert "line 5, in act" in process.stderr.readline()
        cli.text(f"tournament cancel {id} --refund")
        assert outcome(process) == (1, "mine's entry was refunded.\n")


def test_ctrl_c_sits_it_out_and_the_same_command_takes_the_seat_again(cli):
    id = cli.tournament("ann bob", start=True)
    line = f"{bot_file(cli, SHOVE)} {id} --player ann"
    with seated(cli, line) as (process, greeting):
        assert "already, and the bot takes over" in greeting
        process.send_signal(signal.SIGINT)
        assert outcome(process) == (0, "ann sits out until this is run again.\n")
    assert entry_of(cli, id, "ann")["away"]
    with seated(cli, line):
        cli.until(f"tournament standings {id}", lambda s: not any(e["away"] for e in s["entries"]))


def test_it_declines_a_rebuy_and_so_holds_nobody_up(cli):
    id = cli.tournament(keys="starting_stack = 500\nrebuy = { level = 1 }")
    line = f"{bot_file(cli, SHOVE)} {id} --player"
    with seated(cli, f"{line} ann") as (ann, _), seated(cli, f"{line} bob") as (bob, _):
        cli.text(f"tournament start {id}")
        assert [outcome(ann)[0], outcome(bob)[0]] == [0, 0]
    assert [(each["place"], each["rebuys"]) for each in standings(cli, id)] == [(1, 0), (2, 0)]
    ended = datetime.fromisoformat(cli.json(f"tournament show {id}")["tournament"]["end_time"])
    *_, last = tomllib.loads(cli.text(f"export {id} --format phh")).values()
    dealt = datetime.combine(date(last["year"], last["month"], last["day"]), last["time"], UTC)
    assert ended < dealt + timedelta(milliseconds=TIME_TO_REBUY)


def test_it_declines_a_deal(cli):
    id = cli.tournament("ann bob", start=True)
    with seated(cli, f"{TIGHT} {id} --player ann"):
        cli.text(f"tournament deal propose {id} icm")
        cli.until(f"tournament show {id}", lambda shown: "OFFERED" not in json.dumps(shown))
    assert [entry["prize"] for entry in standings(cli, id)] == [0, 0]


def test_it_plays_on_when_its_connection_is_cut(cli, stack):
    id, wire = cli.tournament(keys=TWO_WITH_FEW_CHIPS), Wire()
    port = wire.to(int(stack.address.rpartition(":")[2]))
    line = f"{bot_file(cli, SHOVE)} {id}"
    with seated(cli, f"{line} --player ann --server 127.0.0.1:{port}") as (process, _):
        wire.request_to_lose = id.encode()  # its first action: a turn's id starts with the event's
        assert cli.run(f"bot {line} --player bob").exit_code == 0
        code, printed = outcome(process)
    assert (code, wire.request_to_lose) == (0, b"")
    assert printed.startswith(f"ann took place {entry_of(cli, id, 'ann')['place']} ")


def test_at_a_standalone_table_it_buys_in_and_ctrl_c_cashes_it_out(cli):
    id = cli.json("table create --name Bots --blinds 5/10")["table"]["id"]
    with seated(cli, f"{TIGHT} {id} --chips 400") as (process, greeting):
        assert greeting.endswith("with 400 chips.\n")
        process.send_signal(signal.SIGINT)
        assert outcome(process) == (0, "tight left with 400 chips.\n")
    assert [line["amount"] for line in cli.json(f"table ledger {id}")["lines"]] == [-400, 400]


def test_back_at_a_table_it_brings_what_it_won_though_that_is_above_the_most(cli):
    line = "table create --name Bots --blinds 5/10 --hand-pause 0s --action-time 1h"
    id = cli.json(line)["table"]["id"]
    for player in "ann", "bob":
        cli.text(f"table sit-down {id} {player} 1000")
    table = cli.until(f"table show {id}", lambda shown: shown["table"]["hand"])["table"]
    folder, winner = (s["player_id"] for s in sorted(table["seats"], key=lambda s: s["bet"]))
    cli.text(f"table leave {id} {winner} {folder}")
    cli.until(f"table show {id}", lambda shown: not shown["table"]["seats"])
    with seated(cli, f"{TIGHT} {id} --player {winner}") as (_, greeting):
        assert "for 10.05 USD, with 1,005 chips." in greeting


def test_it_stops_if_its_purchase_is_refused(cli):
    id = cli.tournament(keys='timing = { approval_time = "1h" }')
    with seated(cli, f"{TIGHT} {id}") as (process, greeting):
        assert "approv" in greeting
        cli.text(f"tournament refuse {id} 1 --reason 'No bots'")
        assert "tight's purchase was refused: No bots" in process.stderr.readline()
        assert outcome(process) == (1, "")


def test_a_players_token_names_the_player_and_the_event(cli):
    id = cli.tournament()
    token = cli.text(f"token create player ann --event {id}").strip()
    with seated(cli, f"{TIGHT} --token {token}"):
        assert [entry["player_id"] for entry in standings(cli, id)] == ["ann"]
    assert "the token is 'ann'" in cli.refusal(f"bot {TIGHT} --token {token} --player bob")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (None, "cannot read"),
        (b"def act(:", "does not load: SyntaxError"),
        (b"import sys; sys.exit(0)", "does not load: SystemExit"),
        (b"def play(spot): pass", "has no function act"),
        (b"def act(): pass", "must take one argument"),
        (b"async def act(spot): pass", "must be a plain function"),
        ("def act(spot): pass".encode("utf-16"), "is not Python source in UTF-8"),
    ],
)
def test_a_file_that_is_no_bot_enters_nothing(cli, source, cause):
    id, path = cli.tournament(), cli.directory / "mine.py"
    if source:
        path.write_bytes(source)
    result = cli.run(f"bot {path} {id}")
    assert result.exit_code == 1
    assert cause in result.stderr.splitlines()[0]
    assert standings(cli, id) == []
