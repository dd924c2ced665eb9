"""Redis's clock is set, by a relay that changes what it answers to TIME."""

import asyncio
import time

import pytest

from handforhand.v1 import table_pb2
from tests.e2e.cardroom import eventually, has, level, seconds, to_act, until
from tests.faults.fleet import fleet_in
from tests.faults.wire import Wire

STEP = 600
TURN, BANK, LEVEL = 8, 2, 300
A_FEW_SECONDS = 6  # on a busy machine
WIRE = Wire()


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    with fleet_in(tmp_path_factory.mktemp("clock"), reach_redis_by=WIRE.to) as running:
        yield running


async def test_a_step_of_ten_minutes_costs_a_few_seconds_and_nobodys_time(fleet, room):
    timing = {"action_time": seconds(TURN), "time_bank": seconds(BANK), "hand_pause": seconds(1)}
    id, players = await room.running("ann", "bob", timing=timing, steps=[level(10, LEVEL)] * 3)
    table, began = await room.dealt(f"{id}-1"), time.monotonic()
    services = [name for names in fleet.replicas.values() for name in names]

    def now():
        return time.time() + WIRE.clock_shift

    async def has_a_whole_turn():
        seen = await room.table(table.id)
        left = seen.hand.turn.time_bank_start_time.ToMilliseconds() / 1000 - now()
        return TURN - A_FEW_SECONDS < left < TURN + 25 and seen  # a lost gateway adds 20 s

    async def all_serve():
        async with fleet.operator() as fresh:
            await fresh.progress(id), await fresh.table(table.id)

    for step, killed in (-STEP, False), (STEP, False), (-STEP, True), (STEP, True):
        for name in services * killed:
            fleet.processes.kill(name)
        WIRE.clock_shift += step
        for name in services * killed:
            fleet.restart(name)
        await all_serve()
        # If nothing ran as the clock went back, the turn is looked at when it would have run out.
        async with asyncio.timeout(A_FEW_SECONDS + (TURN + BANK) * (killed and step < 0)):
            seen = await eventually(has_a_whole_turn)
        assert (seen.hand.id, to_act(seen)) == (table.hand.id, to_act(table))
        with players[to_act(seen)].seat(id) as seat:
            prompt = (await until(seat, has("prompt"))).prompt
            await seat.act(prompt, table_pb2.Action(kind=table_pb2.ACTION_KIND_FOLD))
        # A worker takes longer to start than the others, and no hand is dealt without one.
        async with asyncio.timeout(A_FEW_SECONDS * (3 if killed else 1)):
            table = await room.dealt(table.id, after=table.hand.number)
        assert [(s.away, s.time_bank.seconds) for s in table.seats] == [(False, BANK)] * 2
        clock = (await room.progress(id)).clock
        left = clock.end_time.ToMilliseconds() / 1000 - now()
        assert clock.level == 1 and LEVEL - (time.monotonic() - began) - 3 < left <= LEVEL
    await room.cancel(id)
