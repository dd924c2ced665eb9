"""A server that is held to a fraction of a core: its capacity, and then twice that.

A crowd of 100 is 100 seated players, 100 spectators, a new entry to another event every two
seconds, and a director who looks once a second. The slowest players act with a quarter of a second
to spare, so any lateness that the server does not allow for costs somebody their time bank.
"""

import argparse
import asyncio
import itertools
import tempfile
import time
from collections import Counter
from collections.abc import Awaitable, Coroutine
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any

import psutil
import uvloop

from benchmarks.crowds import (
    BANK_USED,
    SENT_LATE,
    Rail,
    Spectator,
    browser_of,
    created,
    playing,
    token,
)
from benchmarks.rationing import rationed
from handforhand.client import Client, OverLimit, ServerError
from handforhand.launcher.stack import LocalStack
from handforhand.load.http2 import Connection, Gateway
from handforhand.load.meter import percentile
from handforhand.load.player import Habits
from handforhand.load.run import Field
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import tournament_service_pb2 as lobby

THINK = 3
TIMING = {"action_time": 1.5 * THINK + 0.25, "time_bank": 0.25}
KEEPS_UP_MS = 250  # the median action
TRIAL_SECONDS = 15
ROW_SECONDS = 5


class Visitors:
    """All who are not seated."""

    def __init__(self, stack: LocalStack, client: Client, field: Field) -> None:
        self._stack, self._client, self._field = stack, client, field
        self.rail, self.calls = Rail(), Counter[str]()
        self._tasks: list[asyncio.Task[None]] = []

    async def come(self, crowd: int, by_browser: bool) -> None:
        stack, tables = self._stack, crowd // 9
        for number in range(crowd):
            observer = token(stack.secret, auth.ROLE_OBSERVER, f"s{number}")
            way = browser_of(stack) if by_browser else Connection(Gateway(stack.address))
            spectator = Spectator(way, observer, self.rail)
            self._begin(spectator.watch(f"{self._field.id}-{1 + number % tables}", ROW_SECONDS))
        self._begin(self._keep_entering(await created(self._client), 200 / crowd))
        self._begin(self._direct())
        while self.rail.watching < crowd:  # noqa: ASYNC110
            await asyncio.sleep(0.1)

    def leave(self) -> None:
        for task in self._tasks:
            task.cancel()

    def _begin(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.append(asyncio.create_task(work))

    async def _keep_entering(self, id: str, every: float) -> None:
        for number in itertools.count():
            self._begin(self._enter(id, f"n{number}"))
            await asyncio.sleep(every)

    async def _enter(self, id: str, name: str) -> None:
        theirs = token(self._stack.secret, auth.ROLE_PLAYER, name)
        register = self._client.with_token(theirs).tournaments.Register
        request = lobby.RegisterRequest(tournament_id=id, request_id="entry")
        while wait := await self._count("entries", register(request)):  # noqa: ASYNC110
            await asyncio.sleep(wait)

    async def _direct(self) -> None:
        director = self._client.with_token(token(self._stack.secret, auth.ROLE_DIRECTOR, "floor"))
        request = lobby.GetTournamentRequest(tournament_id=self._field.id)
        while True:
            await self._count("director's calls", director.tournaments.GetTournament(request))
            await asyncio.sleep(1)

    async def _count(self, what: str, call: Awaitable[object]) -> float | None:
        """Gives how long the server said to wait."""
        try:
            await call
        except ServerError as error:
            self.calls[f"{what} {error.reason}"] += 1
            return error.retry_after if isinstance(error, OverLimit) else None
        self.calls[f"{what} OK"] += 1
        return None


async def offer(stack: LocalStack, crowd: int, asked: argparse.Namespace, is_trial: bool) -> bool:
    """Whether the server kept up, and turned nobody away."""
    servers = [psutil.Process(pid) for pid in stack.pids().values()]
    slowed = [pid for name, pid in stack.pids().items() if asked.only in (None, name)]
    operator = token(stack.secret, auth.ROLE_OPERATOR, "visitors")
    async with AsyncExitStack() as held:
        seated = playing(stack, crowd, Habits(THINK, 120), asked.browsers, **TIMING)
        field = await held.enter_async_context(seated)
        client = await held.enter_async_context(Client(stack.address, operator, patience=0))
        visitors, meter = Visitors(stack, client, field), field.meter
        held.callback(visitors.leave)
        await visitors.come(crowd, asked.browsers)
        rail, calls, meter.running = visitors.rail, visitors.calls, True
        calls.clear()
        meter.reset()

        async def rows(seconds: float) -> None:
            for _ in range(int(seconds / ROW_SECONDS)):
                await asyncio.sleep(ROW_SECONDS)
                now = time.monotonic()
                lately = meter.latencies(now - 2 * ROW_SECONDS, now - ROW_SECONDS)  # all are in
                memory = sum(server.memory_info().rss for server in servers) / 1e6
                if not is_trial:
                    print(
                        f"{now - began:4.0f} s {percentile(lately, 50):9,.0f} {rail.watching:9,}"
                        f" {rail.sent_away:10,} {rail.refused:8,} {calls['entries OK']:8,}"
                        f" {calls['entries SERVER_BUSY']:8,} {memory:7.0f}"
                    )

        async with rationed([slowed], asked.share):
            began = time.monotonic()
            await rows(TRIAL_SECONDS if is_trial else asked.seconds)
        median = percentile(meter.latencies(), 50)
        turned_away = rail.refused + rail.sent_away + calls["entries SERVER_BUSY"]
        if is_trial:
            print(f"A crowd of {crowd:,}: median {median:,.0f} ms, {turned_away:,} turned away")
        else:
            print("The server has its cores back.")
            await rows(asked.afterwards)
            bank, slow = (meter.errors.pop(cause, 0) for cause in (BANK_USED, SENT_LATE))
            print(f"Seated: {meter.actions:,} actions, {meter.reconnections:,} reconnections")
            print(f"Actions that a page sent again by request: {meter.repeated:,}")
            print(f"Their errors: {dict(meter.errors) or 0}; spectators' errors: {rail.failed}")
            print(*(f"{what}: {count:,}" for what, count in sorted(calls.items())), sep="; ")
            print(f"Time-outs: {meter.timeouts} (target 0); time banks touched: {bank} (target 0)")
            print(f"Actions that this generator itself sent too late: {slow}")
        return median < KEEPS_UP_MS and not turned_away


def run(crowd: int, asked: argparse.Namespace, is_trial: bool) -> bool:
    with tempfile.TemporaryDirectory() as where, LocalStack(Path(where)) as stack:
        return uvloop.run(offer(stack, crowd, asked, is_trial))


def capacity(asked: argparse.Namespace) -> int:
    """It doubles until the server falls behind, and then halves the gap twice."""
    held, failed = 0, 100
    while run(failed, asked, is_trial=True):
        held, failed = failed, 2 * failed
    for _ in range(2):
        between = (held + failed) // 2
        held, failed = (between, failed) if run(between, asked, is_trial=True) else (held, between)
    return held


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--share", type=float, default=0.25, help="of one core")
    parser.add_argument("--only", help="hold back only this process, such as tournament")
    parser.add_argument("--browsers", action="store_true", help="players and spectators, not gRPC")
    parser.add_argument("--capacity", type=int, help="if it is known, to save looking for it")
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--afterwards", type=float, default=120, help="seconds of recovery")
    asked = parser.parse_args()
    if not (most := asked.capacity or capacity(asked)):
        parser.error("the server keeps up with nobody: give it a larger --share")
    print(f"With {asked.share:g} of a core its capacity is {most:,}. A crowd of {2 * most:,}:")
    print("                 ---------- spectators -------  --- new entries --")
    print("       action ms  watching  sent away  refused    taken  refused      MB")
    run(2 * most, asked, is_trial=False)


if __name__ == "__main__":
    main()
