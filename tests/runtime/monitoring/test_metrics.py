"""Each metric says what has happened on a real stack."""

import asyncio
import os
import signal
import subprocess
from contextlib import contextmanager

import pytest
from redis import Redis

from handforhand.launcher.ports import LOOPBACK, available_port
from handforhand.launcher.stack import HANDFORHAND, SERVICES
from handforhand.runtime.redis import keys
from handforhand.v1.play_service_pb2 import ActRequest
from handforhand.v1.table_pb2 import ACTION_KIND_FOLD, Action
from tests.e2e.cardroom import eventually, has, prompt_of, refused, seconds, to_act, until
from tests.faults.processes import Processes, wait_for
from tests.gateway.http.curl import Curl
from tests.runtime.monitoring.scrapes import Scrape
from tests.tools import require


@pytest.fixture
def scrape(own_stack):
    async def when(condition=lambda _: True):
        """The first scrape, begun from now on, in which the condition holds."""

        async def look():
            found = await asyncio.to_thread(Scrape, own_stack.http_url)
            return found.text != cached and condition(found) and found

        cached = (await asyncio.to_thread(Scrape, own_stack.http_url)).text
        return await eventually(look)

    return when


@contextmanager
def frozen(stack, name):
    os.kill(pid := stack.pids()[name], signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


async def test_one_scrape_of_the_whole_stack_has_every_service_and_passes_the_linter(scrape):
    found = await scrape(lambda found: found("ready") == found("redis_up") == len(SERVICES))
    assert [found("replicas", of=service) for service in SERVICES] == [1, 1, 1, 1]
    linter = [require("promtool"), "check", "metrics"]
    await asyncio.to_thread(subprocess.run, linter, input=found.text.encode(), check=True)


async def test_hands_and_actions_are_counted_once_and_name_nobody(room, scrape):
    before = await scrape()
    id, players = await room.running("annabel", "bobby", "catrin")
    await room.play_out(id, players)
    progress, after = await room.progress(id), await scrape()

    def more(name, **labels):
        return after(name, **labels) - (before(name, **labels) or 0)

    assert more("hands_total") == progress.hands
    assert more("action_seconds_count") == progress.actions
    assert more("action_seconds_bucket", le="+Inf") == progress.actions
    assert more("commit_seconds_count", component="table") >= progress.actions
    assert more("alarm_lateness_seconds_count", component="tournament") > 0
    assert more("calls_total", method="Register") == 3
    assert more("errors_logged_total") == more("commit_conflicts_total") == 0
    assert not any(name in after.text for name in (id, *players))


async def test_players_streams_and_open_events_rise_and_fall(room, scrape):
    def counts(found):
        streams = found("streams", role="player"), found("streams", role="operator")
        return *streams, found("players_connected"), found("open_events", kind="tournament")

    id = await room.create()
    ann = (await room.enter(id, "ann"))["ann"]
    streams = [each.watch_tournament(id) for each in (ann, await room.player("ann"), room)]
    for stream in streams:
        await until(stream, has("snapshot"))
    await scrape(lambda found: counts(found) == (2, 1, 1, 1))
    for stream in streams:
        await stream.aclose()
    await room.cancel(id)
    await scrape(lambda found: counts(found) == (0, 0, 0, 0))


async def test_refusals_and_timeouts_are_counted(room, scrape):
    before = await scrape()
    with refused("INVALID_FIELD"):
        await room.create(table_size=11)
    id, _ = await room.running(
        "ann", "bob", timing={"action_time": seconds(0.05), "time_bank": seconds(0)}
    )
    after = await scrape(lambda found: found("timeouts_total") > before("timeouts_total"))
    assert after("refusals_total", component="gateway", reason="INVALID_FIELD") == 1
    deadlines = "alarm_lateness_seconds_count"
    assert after(deadlines, component="table") > before(deadlines, component="table")
    await room.cancel(id)


async def test_a_result_that_cannot_be_delivered_ages_and_the_rest_still_report(
    own_stack, room, scrape
):
    id, players = await room.running("ann", "bob")
    table = await room.dealt(f"{id}-1")
    player = players[to_act(table)]
    fold = ActRequest(
        turn_id=(await prompt_of(player, id)).turn_id, action=Action(kind=ACTION_KIND_FOLD)
    )
    with frozen(own_stack, "tournament"):
        await player.play.Act(fold)
        found = await scrape(
            lambda found: (
                found("outbox_age_seconds", component="table") > 1
                and found("replicas", of="tournament") == 0
            )
        )
        assert found("outbox_messages", component="table") == 1
        assert found("ready", component="tournament") is None
        curl = Curl(own_stack.http_url)
        assert (curl.get("/healthz").status, curl.get("/readyz").status) == (200, 503)
        await scrape(lambda found: found("alarms_overdue", of="tournament") > 0)
    await room.dealt(table.id, after=table.hand.number)
    await room.cancel(id)
    await scrape(lambda found: found("outbox_messages") == found("alarms_overdue") == 0)


async def test_a_command_on_a_damaged_journal_is_counted(own_stack, room, scrape):
    before = await scrape()
    id, _ = await room.running("ann", "bob")
    table = await room.dealt(f"{id}-1")
    with Redis.from_url(own_stack.redis_url) as redis:
        redis.hset(keys.JournalKeys(table.id).head, "position", "999-00000000")
    await room.table(table.id)
    after = await scrape()
    for name in "damage_total", "errors_logged_total", "commit_conflicts_total":
        assert after(name, component="table") > before(name, component="table"), name
    await room.cancel(id)


def test_a_lone_service_is_alive_and_not_ready_while_it_waits_for_redis(tmp_path):
    port = available_port(LOOPBACK)
    flags = [f"--redis-url=unix://{tmp_path}/absent", f"--secret={'s' * 32}"]
    curl = Curl(f"http://{LOOPBACK}:{port}")

    def answers():
        try:
            return curl.get("/healthz").status == 200
        except ConnectionError:
            return False

    with Processes(tmp_path) as processes:
        processes.add("table", [*HANDFORHAND, "serve", "table", *flags, f"--metrics-port={port}"])
        wait_for(answers, "the probe")
        assert curl.get("/readyz").status == 503
        wait_for(lambda: Scrape(curl.url)("redis_up") == 0, "the failure to show")
        assert processes.stop("table") == 0
