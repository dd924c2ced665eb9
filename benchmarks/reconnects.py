"""Memory through an hour of play, with as many reconnections as the headline run has a second.

Valkey also holds the event's records, which grow with every hand however few reconnect. They have a
column of their own, so that a leak cannot hide behind them.
"""

import argparse
import asyncio
import tempfile
from pathlib import Path

import psutil
import uvloop
from redis.asyncio import Redis

from handforhand.cli.remote.calling.credentials import mint_operator
from handforhand.launcher.stack import LocalStack
from handforhand.load.http2 import Gateway
from handforhand.load.run import Plan, field_in_play

RECONNECTIONS_A_SECOND = 33
READINGS = 12


async def bytes_of_records(url: str) -> int:
    """Hands, the audit trail, the ledger and every other collection."""
    async with Redis.from_url(url) as redis:
        collections = {key async for key in redis.scan_iter("hfh:*:shelf:*", count=500)}
        return sum([await redis.memory_usage(key, samples=0) or 0 for key in collections])


def print_row(*cells: object) -> None:
    print(*(f"{cell:>11}" for cell in cells), flush=True)


async def watch_memory(stack: LocalStack, plan: Plan) -> None:
    token = mint_operator(stack.secret, 86_400).token
    servers = {name: psutil.Process(pid) for name, pid in stack.pids().items()}
    async with field_in_play(Gateway(stack.address), lambda: token, plan) as field:
        meter = field.meter
        meter.running = True
        print("Sizes are in MB, and those for each player in KB (target 60).")
        print_row("Minute", *servers, "records", "a player", "but records", "actions", "reconnects")
        for reading in range(1, READINGS + 1):
            await asyncio.sleep(plan.seconds / READINGS)
            sizes = [server.memory_info().rss for server in servers.values()]
            records = await bytes_of_records(stack.redis_url)
            totals = sum(sizes), sum(sizes) - records
            print_row(
                f"{reading * plan.seconds / READINGS / 60:.1f}",
                *(f"{size / 1e6:.1f}" for size in (*sizes, records)),
                *(f"{total / plan.players / 1000:.1f}" for total in totals),
                f"{meter.actions:,}",
                f"{meter.reconnections:,}",
            )
        print(f"Errors: {dict(meter.errors) or 0}; time-outs: {meter.timeouts}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=1000)
    parser.add_argument("--seconds", type=float, default=3600)
    asked = parser.parse_args()
    every = asked.players / RECONNECTIONS_A_SECOND
    with tempfile.TemporaryDirectory() as where, LocalStack(Path(where)) as stack:
        uvloop.run(watch_memory(stack, Plan(asked.players, asked.seconds, reconnect_every=every)))


if __name__ == "__main__":
    main()
