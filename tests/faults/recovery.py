"""Measures how long play stops for when a process dies. It is a benchmark, and not a test."""

import asyncio
import statistics
import tempfile
import time
from contextlib import AsyncExitStack
from itertools import pairwise
from pathlib import Path

from handforhand.client import Client
from handforhand.runtime.process.replicas import SERVICES
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1.director_service_pb2 import AnnounceRequest
from handforhand.v1.tournament_service_pb2 import RegisterRequest
from tests.e2e.cardroom import level, until
from tests.faults.fleet import fleet_in
from tests.faults.witness import seat_witnesses

KILLS_OF_EACH = 4
WATCHED_SECONDS = 4
CROWD = 5000
ON_A_CONNECTION = 50


async def longest_stalls(fleet):
    """For each kill, the longest that any of four tables went without an action."""
    async with fleet.operator() as room, asyncio.TaskGroup() as group:
        id = await room.create(starting_stack=10**6, steps=[level(2)], table_size=2)
        witnesses = await seat_witnesses(room, group, id, 8, think=0.03)
        for witness in witnesses:
            witness.bot = lambda spot: spot.check_or_call()
        await room.start(id)
        for service in SERVICES:
            stalls = []
            for name in fleet.replicas[service] * (KILLS_OF_EACH // 2):
                await asyncio.sleep(1)
                killed_at = time.monotonic()
                fleet.processes.kill(name)
                await asyncio.sleep(WATCHED_SECONDS)
                stalls.append(longest_stall(witnesses, killed_at))
                fleet.restart(name)
                await asyncio.to_thread(fleet.wait_until_whole)
            print(f"{service:>10} killed: median {statistics.median(stalls):.2f} s, ", end="")
            print(f"worst {max(stalls):.2f} s")
        await room.cancel(id)


def longest_stall(witnesses, since):
    by_table = {}
    for witness in witnesses:
        moments = by_table.setdefault(witness.seat.entry.table_id, [since, time.monotonic()])
        moments += [moment for moment in witness.acted_at if moment > since]
    return max(b - a for moments in by_table.values() for a, b in pairwise(sorted(moments)))


async def crowd_returns(fleet):
    """Every client is on one gateway, which is killed. Each must resume on the other."""
    async with fleet.operator() as room, AsyncExitStack() as held:
        id = await room.create()

        async def join(connection, name):
            player = connection.with_token(await room.token(auth.ROLE_PLAYER, name))
            await player.tournaments.Register(RegisterRequest(tournament_id=id))
            seat = held.enter_context(player.seat(id))
            await anext(seat)
            return asyncio.create_task(until(seat, is_announcement, seconds=600))

        waiting = []
        for first in range(0, CROWD, ON_A_CONNECTION):
            connection = await held.enter_async_context(Client(fleet.address, ""))
            names = (f"p{n}" for n in range(first, first + ON_A_CONNECTION))
            waiting += await asyncio.gather(*(join(connection, name) for name in names))
        killed_at = time.monotonic()
        fleet.processes.kill("gateway-1")
        await room.director.Announce(AnnounceRequest(tournament_id=id, text="Welcome back"))
        await asyncio.gather(*waiting)
        print(
            f"All {CROWD:,} clients were back {time.monotonic() - killed_at:.1f} s after the kill."
        )


def is_announcement(message):
    assert not message.HasField("snapshot"), "the stream did not resume from its cursor"
    return any(event.announcement for event in message.tournament.events)


def main():
    for measure in longest_stalls, crowd_returns:
        with tempfile.TemporaryDirectory() as where, fleet_in(Path(where), replicas=2) as fleet:
            asyncio.run(measure(fleet))


if __name__ == "__main__":
    main()
