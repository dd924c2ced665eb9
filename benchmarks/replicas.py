"""What more gateways and table replicas add.

Each process is held to the same fraction of a core, so two cores stand in for many slow ones. The
players answer at once, and so the rate of actions is the most that the server can take.
"""

import argparse
import asyncio
import tempfile
from pathlib import Path

import uvloop

from benchmarks.crowds import playing
from benchmarks.rationing import cpu_seconds, rationed
from handforhand.launcher.stack import LocalStack
from handforhand.load.player import Habits

SHAPES = ((1, 1), (2, 1), (2, 2), (4, 2))  # gateways, and table replicas
_SETTLING_SECONDS = 4


async def most_actions(stack: LocalStack, asked: argparse.Namespace) -> tuple[float, str]:
    """In a second, and how much of its share each process used."""
    pids = stack.pids()
    async with (
        playing(stack, asked.players, Habits(3, 0), hand_pause=0) as field,
        rationed([[pid] for pid in pids.values()], asked.share),
    ):
        field.habits.think = 0
        await asyncio.sleep(_SETTLING_SECONDS)
        before = {name: cpu_seconds(pid) for name, pid in pids.items()}
        field.meter.running = True
        await asyncio.sleep(asked.seconds)
        field.meter.running, allowed = False, asked.share * asked.seconds
        used = (f"{n} {(cpu_seconds(pids[n]) - before[n]) / allowed:.0%}" for n in sorted(pids))
        return field.meter.actions / asked.seconds, ", ".join(used)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--share", type=float, default=0.15, help="of a core, for each process")
    parser.add_argument("--players", type=int, default=1000)
    parser.add_argument("--seconds", type=float, default=30)
    asked, first = parser.parse_args(), 0.0
    for gateways, tables in SHAPES:
        replicas = {"gateway": gateways, "table": tables}
        with (
            tempfile.TemporaryDirectory() as where,
            LocalStack(Path(where), replicas=replicas) as stack,
        ):
            rate, used = uvloop.run(most_actions(stack, asked))
        first = first or rate
        print(f"{replicas}: {rate:,.0f} actions a second, {rate / first:.2f} times\n  {used}")


if __name__ == "__main__":
    main()
