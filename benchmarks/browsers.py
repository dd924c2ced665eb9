"""What players cost by browser: alone, and beside the same crowd by gRPC.

A machine's speed drifts by more than the two differ, so both sides of a ratio play at once, each on
a server of its own. A page asks for more than its stream: each hand's proof, its rank, and its
other events. So gRPC is measured twice, the second time with those calls too.
"""

import argparse
import asyncio
import multiprocessing
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from threading import Barrier

import psutil
import uvloop

from handforhand.cli.remote.calling.credentials import mint_operator
from handforhand.launcher.stack import LocalStack
from handforhand.load.http2 import Gateway
from handforhand.load.run import Plan, Report, cpu_seconds, field_in_play, measured

PATHS = {
    "grpc": ("gRPC", "grpc", False),
    "browser": ("Browser", "browser", True),
    "calls": ("gRPC, with a page's calls", "grpc", True),
    "fallback": ("Browser, with no socket", "fallback", True),
}
RUNS = ("browser", "browser+grpc", "browser+calls", "fallback")

_MOST_SECONDS_APART = 300


async def run(
    stack: LocalStack, plan: Plan, all_seated: Barrier
) -> tuple[Report, dict[str, float]]:
    """With each process's microseconds for an action."""
    token = mint_operator(stack.secret, 86_400).token
    processes = {name: psutil.Process(pid) for name, pid in stack.pids().items()}
    processes["generator"] = psutil.Process()
    async with field_in_play(Gateway(stack.address), lambda: token, plan) as field:
        await asyncio.to_thread(all_seated.wait, _MOST_SECONDS_APART)
        before = {name: cpu_seconds([process]) for name, process in processes.items()}
        report = await measured(field, plan, list(stack.pids().values()))
        spent = {name: cpu_seconds([process]) - before[name] for name, process in processes.items()}
    return report, {name: 1e6 * seconds / report.actions for name, seconds in spent.items()}


def cost_of(path: str, plan: Plan, all_seated: Barrier) -> float:
    title, transport, as_pages = PATHS[path]
    with tempfile.TemporaryDirectory() as where, LocalStack(Path(where)) as stack:
        own = replace(plan, transport=transport, url=stack.http_url, as_pages=as_pages)
        report, shares = uvloop.run(run(stack, own, all_seated))
    cost = 1e6 * (report.server_cpu_seconds or 0) / report.actions
    memory = (report.server_rss_bytes or 0) / report.players / 1000
    print(
        f"{title}: {cost:,.0f} µs an action, p50 {report.p50_ms} and p99 {report.p99_ms} ms, "
        f"{memory:.0f} KB a player, errors: {report.error_causes or 0}\n    "
        + ", ".join(f"{name} {share:,.0f}" for name, share in shares.items()),
        flush=True,
    )
    return cost


def side_by_side(paths: list[str], plan: Plan) -> list[float]:
    afresh = multiprocessing.get_context("spawn")
    with afresh.Manager() as shared, ProcessPoolExecutor(len(paths), afresh) as pool:
        all_seated = shared.Barrier(len(paths))
        running = [pool.submit(cost_of, path, plan, all_seated) for path in paths]
        return [each.result() for each in running]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=5000, help="on each server")
    parser.add_argument("--seconds", type=float, default=150, help="a hand takes about 55")
    parser.add_argument("--think", type=float, default=3)
    parser.add_argument("--runs", nargs="+", choices=(*RUNS, "grpc", "calls"), default=RUNS)
    asked = parser.parse_args()
    print(
        "Targets: a browser costs no more than gRPC, and alone has a p99 under 100 ms", flush=True
    )
    for paths in (each.split("+") for each in asked.runs):
        ours, *theirs = side_by_side(paths, Plan(asked.players, asked.seconds, asked.think))
        for other in theirs:
            print(f"Ratio: {ours / other:.2f}", flush=True)


if __name__ == "__main__":
    main()
