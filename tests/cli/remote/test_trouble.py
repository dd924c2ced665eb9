"""What a director is told when play is held up, and what they can do about it."""

import asyncio

import pytest

from handforhand.cli.remote.calling import desk
from handforhand.cli.remote.showing import commentary, words
from handforhand.v1 import tournament_pb2 as pb
from tests.cli.terminal import Terminal
from tests.faults.fleet import fleet_in
from tests.faults.test_damage import change_one_bit
from tests.faults.test_outages import full


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    with fleet_in(tmp_path_factory.mktemp("fleet")) as running:
        yield running


@pytest.fixture
def cli(fleet, tmp_path, monkeypatch):
    """A command waits for services that are still finding Redis again."""
    monkeypatch.setattr(desk, "_PATIENCE_SECONDS", 60)
    terminal = Terminal(fleet, tmp_path)
    terminal.env["HANDFORHAND_SERVER"] = fleet.address.removeprefix("ipv4:")
    return terminal


def damage(fleet, table_id):
    change_one_bit(fleet, table_id)
    fleet.wait_until_whole()


def has_a_turn(shown):
    return (shown["table"]["hand"] or {}).get("turn")


def test_a_tournaments_stopped_table_is_told_of_and_voided(fleet, cli):
    id = cli.tournament("ann bob", start=True)
    cli.until(f"table show {id}-1", has_a_turn)
    advice = f"handforhand table void-hand {id}-1"
    with cli.watching(f"tournament watch {id}") as output:
        damage(fleet, f"{id}-1")
        cli.until(f"table show {id}-1", lambda s: s["table"]["state"] == "TABLE_STATE_STOPPED")
        assert "1 table is stopped" in cli.text(f"tournament show {id}")
        assert advice in cli.text(f"tournament tables {id}")
        assert advice in cli.text(f"table show {id}-1")
        assert "Hand 1 is void" in cli.text(f"tournament void-hand {id} --table 1")
        assert cli.until(f"table show {id}-1", has_a_turn)["table"]["hand"]["number"] == 2
        cli.text(f"tournament cancel {id} --refund")
        assert advice in output.read()


def test_a_stopped_standalone_table_has_its_hand_voided_and_its_stacks_restored(fleet, cli):
    line = "table create --name Cash --blinds 50/100 --action-time 1h --hand-pause 0s"
    id = cli.json(line)["table"]["id"]
    for player in "ann", "bob":
        cli.text(f"table sit-down {id} {player} 5000")
    cli.until(f"table show {id}", has_a_turn)
    damage(fleet, id)
    assert f"handforhand table void-hand {id}" in cli.text(f"table show {id}")
    assert "stopped" in cli.text("table list")
    assert cli.text(f"table void-hand {id}") == "Hand 1 is void.\n"
    seats = cli.until("table show Cash", has_a_turn)["table"]["seats"]
    assert [seat["stack"] + seat["bet"] for seat in seats] == [5000, 5000]


def test_a_table_that_stopped_between_hands_is_mended_on_the_record(fleet, cli):
    id = cli.json("table create --name Idle --blinds 50/100")["table"]["id"]
    cli.text(f"table sit-down {id} ann 5000")
    damage(fleet, id)
    cli.text(f"table void-hand {id} --reason Damaged")
    assert "Damaged" in cli.text(f"table directives {id}")
    assert [seat["stack"] for seat in cli.json(f"table show {id}")["table"]["seats"]] == [5000]
    assert "no hand is under way" in cli.refusal(f"table void-hand {id}")


async def test_a_server_whose_store_is_down_is_not_taken_for_absent(fleet, cli, monkeypatch):
    id = await asyncio.to_thread(cli.tournament)
    monkeypatch.setattr(desk, "_PATIENCE_SECONDS", 0)
    async with full(fleet, "redis"):
        told = await asyncio.to_thread(cli.refusal, f"tournament register {id} ann")
    assert "answered, but cannot serve now" in told
    assert "STORE_FULL" in told


def test_a_tournament_that_paused_itself_says_when_it_resumes():
    progress = pb.Progress(state=pb.TOURNAMENT_STATE_PAUSED, resume_time={"seconds": 2 * 10**9})
    at = words.when(progress.resume_time)
    assert words.status(progress).endswith(f"It resumes by {at}.")
    countdown = pb.TournamentEvent(milestone=pb.MILESTONE_COUNTDOWN_BEGAN)
    told = list(commentary.in_tournament([countdown], progress, "USD"))
    assert told == [f"Most players are back. Play resumes at {at}."]
