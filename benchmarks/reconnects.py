"""Memory through an hour of play, with as many reconnections as the headline run has a second."""

import argparse
import asyncio
import tempfile
from pathlib import Path

import psutil
import uvloop

from handforhand.cli.load.http2 import Gateway
from handforhand.cli.load.run import Plan, field_in_play
from handforhand.cli.local.stack import LocalStack
from handforhand.cli.remote.credentials import mint_operator

RECONNECTIONS_A_SECOND = 33
READINGS = 12


async def watch_memory(stack: LocalStack, plan: Plan) -> None:
    token = mint_operator(stack.secret, 86_400).token
    servers = {name: psutil.Process(pid) for name, pid in stack.pids().items()}
    async with field_in_play(Gateway(stack.address), lambda: token, plan) as field:
        meter = field.meter
        meter.running = True
        print("Minute", *(f"{name:>10}" for name in servers), "(MB)  Actions Reconnections")
        for reading in range(1, READINGS + 1):
            await asyncio.sleep(plan.seconds / READINGS)
            sizes = (f"{server.memory_info().rss / 1e6:10.1f}" for server in servers.values())
            counts = f"{meter.actions:13,} {meter.reconnections:13,}"
            print(f"{reading * plan.seconds / READINGS / 60:6.1f}", *sizes, counts, flush=True)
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
