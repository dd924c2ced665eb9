"""What players cost by browser, beside the same crowd by gRPC.

A page asks for more than its stream: each hand's proof, its rank, and its other events. So gRPC is
measured twice, the second time with those calls too.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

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


async def run(stack: LocalStack, plan: Plan) -> tuple[Report, dict[str, float]]:
    """With each process's microseconds for an action."""
    token = mint_operator(stack.secret, 86_400).token
    processes = {name: psutil.Process(pid) for name, pid in stack.pids().items()}
    processes["generator"] = psutil.Process()
    async with field_in_play(Gateway(stack.address), lambda: token, plan) as field:
        before = {name: cpu_seconds([process]) for name, process in processes.items()}
        report = await measured(field, plan, list(stack.pids().values()))
        spent = {name: cpu_seconds([process]) - before[name] for name, process in processes.items()}
    return report, {name: 1e6 * seconds / report.actions for name, seconds in spent.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=5000)
    parser.add_argument("--seconds", type=float, default=150, help="a hand takes about 55")
    parser.add_argument("--think", type=float, default=3)
    parser.add_argument("--paths", nargs="+", choices=PATHS, default=list(PATHS))
    asked = parser.parse_args()
    plan, costs = Plan(asked.players, asked.seconds, asked.think), {}
    for path in asked.paths:
        title, transport, as_pages = PATHS[path]
        with tempfile.TemporaryDirectory() as where, LocalStack(Path(where)) as stack:
            own = replace(plan, transport=transport, url=stack.http_url, as_pages=as_pages)
            report, shares = uvloop.run(run(stack, own))
        costs[path] = 1e6 * (report.server_cpu_seconds or 0) / report.actions
        memory = (report.server_rss_bytes or 0) / report.players / 1000
        print(
            f"{title}: {costs[path]:,.0f} µs an action, p99 {report.p99_ms} ms (target 100), "
            f"{memory:.0f} KB a player, errors: {report.error_causes or 0}"
        )
        print("   ", ", ".join(f"{name} {cost:,.0f}" for name, cost in shares.items()), flush=True)
    if costs.keys() >= {"browser", "grpc"}:
        print(f"Browser against gRPC: {costs['browser'] / costs['grpc']:.2f} times (target 1.0)")
    if costs.keys() >= {"browser", "calls"}:
        print(f"Against gRPC with the same calls: {costs['browser'] / costs['calls']:.2f} times")


if __name__ == "__main__":
    main()
