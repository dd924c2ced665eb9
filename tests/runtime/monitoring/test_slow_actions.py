"""A gateway's actions, over a real relay, to a journal that the test holds up. Tracing is off."""

import asyncio
import time
from types import SimpleNamespace

import pytest

from handforhand.engine.refusals import NotNow
from handforhand.gateway.actions import Actions
from handforhand.gateway.monitoring import slow_actions
from handforhand.gateway.security.tokens import Grant
from handforhand.runtime.rpc import relay, serving
from handforhand.v1.auth_service_pb2 import ROLE_PLAYER
from handforhand.v1.play_service_pb2 import ActRequest, ActResponse
from tests.e2e.cardroom import eventually
from tests.runtime.tally import add, new_kind, replica

HAND = "t0123456789abcdef-3-41"
HELD_MS = 300
STAGES = "queue", "relay", "journal", "engine", "commit"


@pytest.fixture
async def table(redis_url, monkeypatch):
    def slowed(stage, call):
        async def slow(*arguments):
            await asyncio.sleep(HELD_MS / 1000 if table.slow_in == stage else 0)
            return await call(*arguments)

        return slow

    def command(tally, now):
        time.sleep(HELD_MS / 1000 if table.slow_in == "engine" else 0)
        if table.refuses:
            raise NotNow("As Kd")
        add(1)(tally, now)

    async def act(request, caller):
        await one.journals.run(kind.name, command, creates=True)
        return ActResponse()

    def warning(event, **facts):
        table.lines.append(facts)

    monkeypatch.setattr(slow_actions, "log", SimpleNamespace(warning=warning))
    async with replica(redis_url, kind := new_kind()) as one:
        node, table = one.node, SimpleNamespace(slow_in="", refuses=False, lines=[])
        node.store.snapshot = slowed("journal", node.store.snapshot)
        node.store.commit = slowed("commit", node.store.commit)
        server = relay.server(serving.handlers_of(SimpleNamespace(act=slowed("relay", act))), node)
        address = f"127.0.0.1:{serving.listen(server, '127.0.0.1', 0)}#{node.badge}"
        node.replicas.choose, node.replicas.knows = lambda *_: address, lambda _: True
        await server.start()
        actions, grant = Actions(node), Grant.new(ROLE_PLAYER, "ann")
        table.act = lambda: actions.act(ActRequest(turn_id=f"{HAND}-7"), grant)
        table.network = node.peers.network
        yield table
        await server.stop(None)


@pytest.mark.parametrize("stage", STAGES)
async def test_a_slow_action_is_logged_with_where_its_time_went(table, stage):
    async def blamed():
        return [line for line in table.lines if line[f"{stage}_ms"] >= HELD_MS - 5]

    table.slow_in = stage
    acting = asyncio.ensure_future(table.act())
    if stage == "queue":  # the second waits to be gathered, behind the first
        table.network.gathering.seconds = 4 * HELD_MS / 1000
        await acting
        acting = table.act()
    await acting
    line = (await eventually(blamed))[0]
    assert sum(line[f"{each}_ms"] for each in STAGES) == pytest.approx(line["total_ms"], abs=5)
    assert line["hand_id"] == HAND


async def test_an_overload_is_logged_in_a_few_lines_that_count_the_rest(table):
    async def all_counted():
        return sum(1 + line["others"] for line in table.lines) == 500

    table.slow_in, table.refuses = "relay", True
    await asyncio.gather(*(table.act() for _ in range(500)), return_exceptions=True)
    await eventually(all_counted)
    assert len(table.lines) < 10
    assert {line["refusal"] for line in table.lines} == {"NOT_NOW"}
    assert "As Kd" not in str(table.lines)
