"""A command whose reply is really lost, and the director who runs it again."""

import signal
import subprocess
import uuid

import pytest

from handforhand.cli.remote.calling import desk
from handforhand.v1.tournament_service_pb2 import BuyRebuyRequest
from tests.e2e.cardroom import PATIENCE
from tests.faults.wire import Wire


@pytest.fixture
def wire(stack):
    wire = Wire()
    wire.server = f"--server 127.0.0.1:{wire.to(int(stack.address.rpartition(':')[2]))}"
    return wire


@pytest.fixture
def lose(cli, wire, monkeypatch):
    """Runs a command whose request with these bytes arrives, and gets no reply."""

    def lose(line, request):
        wire.mend()
        wire.mute_after(request.encode())
        with monkeypatch.context() as patch:
            patch.setattr(desk, "_PATIENCE_SECONDS", 0.2)
            result = cli.run(f"{line} {wire.server}")
        assert result.exit_code == 1
        return result

    return lose


def table_with_ann(cli):
    id = cli.json("table create --name Cash --blinds 50/100")["table"]["id"]
    cli.text(f"table sit-down {id} ann 2000")
    return id


def until_booked(cli, id, count):
    lines = cli.until(f"table ledger {id}", lambda ledger: len(ledger["lines"]) >= count)["lines"]
    return [-line["amount"] for line in lines]


def test_a_top_up_is_bought_once_until_it_is_answered_and_then_again(cli, lose):
    id = table_with_ann(cli)
    for _ in range(2):
        assert "Run the same command again" in lose(f"table top-up {id} ann 500", "TopUp").stderr
    assert until_booked(cli, id, 2) == [2000, 500]
    cli.text(f"table top-up {id} ann 100")
    again = cli.run(f"table top-up {id} ann 5.00")
    assert (again.exit_code, "taken effect only once" in again.stderr) == (0, True)
    assert until_booked(cli, id, 3) == [2000, 500, 100]
    assert cli.run(f"table top-up {id} ann 500").stderr == ""
    assert until_booked(cli, id, 4) == [2000, 500, 100, 500]
    assert not list(cli.directory.glob("state/*/unanswered/*/*"))


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=lambda how: how.name)
def test_a_command_that_is_stopped_takes_effect_once_and_a_live_one_is_left_alone(cli, wire, how):
    id = table_with_ann(cli)
    wire.hold_after(b"TopUp")
    with cli.process(f"table top-up {id} ann 500 {wire.server}", stderr=subprocess.PIPE) as first:
        assert until_booked(cli, id, 2) == [2000, 500]
        cli.text(f"table top-up {id} ann 500")
        first.send_signal(how)
        told = first.communicate(timeout=PATIENCE)[1]
    assert ("Run the same command again" in told) == (how == signal.SIGINT)
    cli.text(f"table top-up {id} ann 500")
    assert until_booked(cli, id, 3) == [2000, 500, 500]


def test_a_tournament_that_starts_in_ten_minutes_is_created_once(cli, lose):
    name = uuid.uuid4().hex
    line = f"tournament create --name {name} --start-time 'in 10 min'"
    lose(line, "CreateTournament")
    listed = cli.until("tournament list --open", lambda listed: name in str(listed))["tournaments"]
    [first] = [each["id"] for each in listed if each["settings"]["name"] == name]
    assert cli.json(line)["tournament"]["id"] == first


def rebuy_event(cli):
    """Its first hand is a minute off, so nobody's chips are in a pot."""
    keys = "late_registration_levels = 5\ntiming.hand_pause = '1m'\n[rebuy]\nchips = 1"
    id = cli.tournament("ann second", keys, start=True)
    for player in "ann", "second":
        cli.text(f"tournament correct-stack {id} {player} --by -100")
    return id


def rebuys(cli, id):
    entries = cli.json(f"tournament standings {id}")["entries"]
    return {entry["player_id"]: entry["rebuys"] for entry in entries}


@pytest.mark.parametrize(
    ("then", "anns"), [(["ann second"], 1), (["second"], 1), (["ann", "second"], 2)]
)
def test_one_lost_reply_among_several_charges_nobody_twice(cli, lose, then, anns):
    id = rebuy_event(cli)
    seconds_rebuy = BuyRebuyRequest(player_id="second").SerializeToString().decode()
    assert "ann: rebought" in lose(f"tournament rebuy {id} ann second", seconds_rebuy).stdout
    cli.until(f"tournament standings {id}", lambda s: all(e["rebuys"] for e in s["entries"]))
    for players in then:
        cli.text(f"tournament rebuy {id} {players}")
    assert rebuys(cli, id) == {"ann": anns, "second": 1}
    cli.text(f"tournament rebuy {id} ann second second")
    assert rebuys(cli, id) == {"ann": anns + 1, "second": 3}


def lose_order(cli, lose, id, line):
    """Only the command itself has a precondition, so the reply to its preview comes through."""
    precondition = cli.json(f"{line} --preview")["effect"]["precondition"]
    given = len(cli.json(f"tournament directives {id}")["directives"])
    lose(line, precondition)
    cli.until(f"tournament directives {id}", lambda log: len(log["directives"]) > given)


def test_a_stack_is_corrected_once(cli, lose):
    id = cli.tournament("ann bob", "timing.hand_pause = '1m'", start=True)
    line = f"tournament correct-stack {id} ann --by -500"
    lose_order(cli, lose, id, line)
    assert [cli.json(line)["effect"]["entries"][0]["stack"] for _ in range(2)] == [19_500, 19_000]


def test_a_void_that_is_run_again_spares_the_next_hand(cli, lose):
    id = cli.tournament("ann bob", start=True)
    cli.until_dealt(id)
    line = f"tournament void-hand {id} --table 1"
    lose_order(cli, lose, id, line)
    cli.until(f"table show {id}-1", lambda shown: (shown["table"]["hand"] or {}).get("number") == 2)
    assert cli.text(line).startswith("Hand 1 is void.")
    assert cli.text(f"tournament directives {id}").count("void_hand") == 1


def test_a_pause_after_a_resume_is_a_new_one(cli, lose):
    id = cli.tournament("ann bob", start=True)
    lose_order(cli, lose, id, f"tournament pause {id}")
    cli.text(f"tournament resume {id}")
    cli.text(f"tournament pause {id}")
    assert "Paused" in cli.text(f"tournament show {id}")


def test_with_nowhere_to_keep_a_request_the_command_works_and_promises_nothing(cli, lose):
    id = table_with_ann(cli)
    (cli.directory / "file").touch()
    cli.env["XDG_STATE_HOME"] = str(cli.directory / "file")
    sold = cli.run(f"table top-up {id} ann 500")
    assert (sold.exit_code, sold.stderr.count("cannot keep this request")) == (0, 1)
    assert "Run the same" not in lose(f"table top-up {id} ann 500", "TopUp").stderr
