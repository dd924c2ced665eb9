import asyncio
import json

import pytest
from google.rpc import code_pb2
from typer.testing import CliRunner
from websockets.frames import Frame, Opcode

from handforhand.cli.main import app
from handforhand.engine.table.refusals import Paused, StaleTurn
from handforhand.load.browser import Site
from handforhand.load.meter import Meter
from handforhand.load.page import Page
from handforhand.load.player import Habits, Player
from handforhand.load.websocket import Sockets, first_frame
from handforhand.v1.play_service_pb2 import ActRequest, PlayRequest, PlayResponse
from tests.e2e.cardroom import operator_token
from tests.e2e.test_demo import run

KEYS = {"players", "actions", "p50_ms", "p99_ms", "errors", "timeouts"}
CROWD = ["--players", "60", "--seconds", "2", "--think", "0.05", "--reconnect-every", "1", "--json"]


def test_it_starts_a_server_and_reports_what_that_cost(tmp_path):
    report = json.loads(run("load", *CROWD, cwd=tmp_path).stdout)
    assert report.keys() > KEYS
    assert (report["players"], report["errors"], report["timeouts"]) == (60, 0, 0)
    assert min(report["actions"], report["reconnections"], report["p50_ms"]) > 0
    assert min(report["server_cpu_seconds"], report["server_rss_bytes"]) > 0


@pytest.mark.parametrize("transport", ["grpc", "browser", "fallback"])
def test_it_loads_another_server_whose_cost_it_cannot_know(stack, tmp_path, transport):
    server = ["--server", stack.address, "--token", operator_token(stack.secret)]
    report = json.loads(run("load", *CROWD, *server, "--transport", transport, cwd=tmp_path).stdout)
    assert report.keys() > KEYS
    assert (report["errors"], report["server_cpu_seconds"]) == (0, None)
    assert report["actions"] > 0


def test_another_hosts_server_needs_a_token():
    ran = CliRunner().invoke(
        app, ["load", "--server", "poker.invalid"], env={"HANDFORHAND_TOKEN": None}
    )
    assert (ran.exit_code, "--token" in ran.stderr) == (1, True)


def test_an_action_is_timed_from_when_it_was_due_to_its_last_receiver(monkeypatch):
    meter = Meter()
    meter.running = True
    meter.sent("table", 3, due=10.0)
    for moment in 10.5, 12.0:
        monkeypatch.setattr("handforhand.load.meter.time.monotonic", lambda at=moment: at)
        meter.received("table", 3, commit=7)
    assert (meter.latencies(), meter.unanswered) == ([2000], 0)


def test_errors_are_counted_by_cause_and_only_while_measuring():
    meter = Meter()
    player = Player(None, "token", "event", Habits(think=3, reconnect_every=0), meter)
    player._reconnect_at, player._unanswered = float("inf"), b"an action"
    lost = PlayResponse(snapshot={"history_lost": True}).SerializeToString()
    refused = PlayResponse(action_result={"failure": {"reason": "STALE_TURN"}}).SerializeToString()
    player.heard(lost)
    meter.running = True
    for message in lost, refused, lost:
        player.heard(message)
    assert meter.errors == {"a stream could not resume": 2, "an action failed: STALE_TURN": 1}


@pytest.mark.parametrize("size", [0, 125, 126, 2**16])
def test_a_servers_frame_is_read_only_once_it_is_whole(size):
    frame = Frame(Opcode.TEXT, b"x" * size).serialize(mask=False)
    assert first_frame(frame + b"next") == (0x81, b"x" * size, b"next")
    assert not any(first_frame(frame[:cut]) for cut in (*range(12), -1) if cut < len(frame))


@pytest.mark.parametrize(("refusal", "errors"), [(StaleTurn(), 0), (Paused(), 1)])
async def test_a_page_sends_an_action_again_by_request_only_if_it_has_no_answer(
    monkeypatch, refusal, errors
):
    monkeypatch.setattr("handforhand.load.page._ANSWER_SECONDS", 0)
    sockets, meter, requests = Sockets(Site("http://poker.invalid")), Meter(), asyncio.Queue()

    async def requested(path, token, first, reader):
        reader.ended(code_pb2.FAILED_PRECONDITION, str(refusal))
        requests.put_nowait((path.rpartition("/")[2], ActRequest.FromString(first).turn_id))

    monkeypatch.setattr(sockets.by_request, "open", requested)
    page = Page(sockets, "token", "event", Habits(think=3, reconnect_every=0), meter)
    page._reconnect_at, meter.running = float("inf"), True
    page._act("table", PlayRequest(act={"turn_id": "answered"}).SerializeToString(), 0)
    page.heard(PlayResponse(action_result={"turn_id": "answered"}).SerializeToString())
    page._act("table", PlayRequest(act={"turn_id": "slow"}).SerializeToString(), 0)
    assert (await requests.get(), meter.repeated) == (("Act", "slow"), 1)
    await page._repeating
    assert meter.errors.total() == errors
