"""One final table with nobody watching, and with a thousand spectators by gRPC and by browser.

The three take turns at the same table. Spectators are in a process of their own, at a low priority,
since a real crowd would not be on the server's machine.
"""

import argparse
import asyncio
import multiprocessing
import os
import tempfile
from multiprocessing.connection import Connection as Pipe
from pathlib import Path

import uvloop

from benchmarks.crowds import Rail, Spectator, playing, token
from handforhand.launcher.stack import LocalStack
from handforhand.load.browser import Site
from handforhand.load.http2 import Connection, Gateway
from handforhand.load.meter import percentile
from handforhand.load.player import Calls, Habits
from handforhand.load.run import BROWSERS
from handforhand.runtime.process import open_files
from handforhand.v1.auth_service_pb2 import ROLE_OBSERVER

KINDS = ("none", "grpc", "browser")
ARRIVAL_SECONDS = 3


def watch(pipe: Pipe, kind: str, where: str, table_id: str, tokens: list[str]) -> None:
    """Says when all are in. When it is told to stop, it gives what they have had since."""

    def connection() -> Calls:
        return Connection(Gateway(where)) if kind == "grpc" else BROWSERS[kind](Site(where))

    async def crowd() -> None:
        rail = Rail()
        spectators = [Spectator(connection(), theirs, rail) for theirs in tokens]
        tasks = [asyncio.create_task(s.watch(table_id, ARRIVAL_SECONDS)) for s in spectators]
        while rail.watching < len(tokens):  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        rail.messages = 0
        pipe.send(None)
        await asyncio.to_thread(pipe.recv)
        pipe.send(rail)
        for task in tasks:
            task.cancel()

    os.nice(10)
    open_files.allow_many_connections()
    uvloop.run(crowd())


async def compare(stack: LocalStack, asked: argparse.Namespace) -> None:
    tokens = [token(stack.secret, ROLE_OBSERVER, f"s{n}") for n in range(asked.spectators)]
    latencies: dict[str, list[float]] = {kind: [] for kind in KINDS}
    rails: dict[str, list[Rail]] = {kind: [] for kind in KINDS}
    context = multiprocessing.get_context("spawn")
    async with playing(stack, 9, Habits(asked.think, 0), hand_pause=asked.think) as field:
        meter = field.meter
        for kind in KINDS * asked.rounds:
            (ours, theirs), where = context.Pipe(), stack.address
            where = stack.http_url if kind == "browser" else where
            crowd = theirs, kind, where, f"{field.id}-1", [] if kind == "none" else tokens
            (process := context.Process(target=watch, args=crowd, daemon=True)).start()
            theirs.close()
            await asyncio.to_thread(ours.recv)
            meter.reset()
            meter.running = True
            await asyncio.sleep(asked.seconds)
            meter.running = False
            await asyncio.sleep(0.5)
            latencies[kind] += meter.latencies()
            ours.send(None)
            rails[kind].append(await asyncio.to_thread(ours.recv))
            await asyncio.to_thread(process.join)
    print("spectators  actions  p50 ms  p90 ms  p99 ms  messages each  turned away or failed")
    for kind in KINDS:
        times, each = sorted(latencies[kind]), sum(r.messages for r in rails[kind]) / len(tokens)
        lost = sum(r.refused + r.sent_away + r.failed for r in rails[kind])
        figures = "".join(f"{percentile(times, percent):8.1f}" for percent in (50, 90, 99))
        print(f"{kind:>10} {len(times):8,}{figures} {each:14.0f} {lost:22,}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spectators", type=int, default=1000)
    parser.add_argument("--think", type=float, default=0.3, help="seconds; people take ten times")
    parser.add_argument("--seconds", type=float, default=20, help="of each turn")
    parser.add_argument("--rounds", type=int, default=3)
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as where, LocalStack(Path(where)) as stack:
        uvloop.run(compare(stack, asked))


if __name__ == "__main__":
    main()
