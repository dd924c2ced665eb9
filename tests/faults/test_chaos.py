"""The fault run. `make chaos` makes 200 faults; here it is one of each kind."""

import asyncio
import os
from random import Random

import pytest

from handforhand.launcher.ports import LOOPBACK
from handforhand.runtime.process import running
from handforhand.runtime.process.settings import ServiceSettings
from tests.e2e.cardroom import eventually, level, seconds
from tests.faults.fleet import fleet_in
from tests.faults.gremlin import Gremlin
from tests.faults.wire import Wire
from tests.faults.witness import check_everything, seat_witnesses

FAULTS = int(os.environ.get("HANDFORHAND_TEST_FAULTS", "14"))
SEED = int(os.environ.get("HANDFORHAND_TEST_SEED", "1"))
ACTION_SECONDS = 5


@pytest.mark.timeout(300 + 20 * FAULTS)
async def test_no_fault_breaks_a_promise(tmp_path):
    wires = {"redis": Wire(), "gateway": Wire()}
    with fleet_in(tmp_path, replicas=2, reach_redis_by=wires["redis"].to) as fleet:
        gateways = ",".join(f"{LOOPBACK}:{wires['gateway'].to(p)}" for p in fleet.gateway_ports)
        direct = ServiceSettings(fleet.servers.url, fleet.servers.broker_url, fleet.secret)
        async with fleet.operator(f"ipv4:{gateways}") as room, running.connect(direct) as node:
            longest_freeze = ACTION_SECONDS + 2 if FAULTS > 50 else 3
            gremlin = Gremlin(fleet, node, wires, Random(SEED), longest_freeze)
            tournaments = actions = 0
            while gremlin.made.total() < FAULTS:
                actions += await play_one(room, gremlin)
                tournaments += 1
        assert '"request failed"' not in fleet.logs() and "task failed" not in fleet.logs()
    print(f"\nSeed {SEED}: {tournaments} tournaments, {actions:,} acknowledged actions checked.")
    for fault, count in sorted(gremlin.made.items()):
        print(f"{count:4} {fault}")


async def play_one(room, gremlin):
    id = await room.create(
        starting_stack=3000,
        steps=[level(100, 3, ante=100)],
        table_size=4,
        buy_in=997,
        fee=3,
        bounty={"kind": "BOUNTY_KIND_PROGRESSIVE", "amount": 501},
        timing={"action_time": seconds(ACTION_SECONDS), "time_bank": seconds(0)},
    )
    async with asyncio.TaskGroup() as playing:
        witnesses = await seat_witnesses(room, playing, id, 18, think=0.02)
        await room.start(id)

        def stirrings():
            return sum(len(witness.acted_at) for witness in witnesses)

        def ended():
            return any(witness.seat.progress.players_left == 0 for witness in witnesses)

        while gremlin.made.total() < FAULTS and not ended():
            await gremlin.strike()
            before = stirrings()

            async def play_has_resumed(before=before):
                return stirrings() > before + 3 or ended()

            await eventually(play_has_resumed)
        for witness in witnesses:
            witness.think = 0
    return await check_everything(room, id, witnesses)
