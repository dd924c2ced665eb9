"""The headline run: a big field at human pace, through its worst moments, and then the floor."""

import argparse
import asyncio
import tempfile
import time
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from pathlib import Path

import psutil
import uvloop

from benchmarks.bare_server import measure_floor
from handforhand.cli.remote.calling.credentials import mint_operator
from handforhand.client import Client
from handforhand.launcher.stack import LocalStack
from handforhand.load.http2 import Gateway
from handforhand.load.meter import percentile
from handforhand.load.run import Field, Plan, Report, cpu_seconds, field_in_play, measured
from handforhand.v1 import director_service_pb2 as desk
from handforhand.v1 import tournament_service_pb2 as lobby
from handforhand.v1.settings_pb2 import Step

STEADY_SECONDS = 40


class Moments:
    """Each gives when it began. All the while a dashboard watches, and pages through the field."""

    def __init__(self, director: Client, field: Field) -> None:
        self._client, self._field, self._id = director, field, field.id

    async def dashboard(self) -> None:
        async def watch() -> None:
            async for _ in self._client.watch_tournament(self._id):
                pass

        async def page() -> None:
            request = lobby.ListStandingsRequest(tournament_id=self._id)
            while True:
                async for _ in self._client.pages(self._client.tournaments.ListStandings, request):
                    await asyncio.sleep(0.2)

        await asyncio.gather(watch(), page())

    async def level_change(self) -> float:
        began = time.monotonic()
        await self._end_this_step()
        await asyncio.sleep(12)
        return began

    async def end_of_a_break(self) -> float:
        rest, level = Step(is_break=True), Step()
        rest.duration.seconds, level.duration.seconds, level.blinds.big_blind = 1, 3600, 400
        steps = desk.ReplaceStepsRequest(tournament_id=self._id, steps=[rest, level])
        await self._client.director.ReplaceSteps(steps)
        await self._end_this_step()
        self._field.habits.give_up = True  # or the slowest hand would take half the run
        async with aclosing(self._client.watch_tournament(self._id)) as watch:
            async for message in watch:
                if message.HasField("progress") and not message.progress.clock.on_break:
                    break
        self._field.habits.give_up, began = False, time.monotonic()
        await asyncio.sleep(15)
        return began

    async def wave_of_eliminations(self) -> float:
        began, self._field.habits.all_in_share = time.monotonic(), 0.15
        await asyncio.sleep(20)
        self._field.habits.all_in_share = 0
        await asyncio.sleep(25)
        return began

    async def _end_this_step(self) -> None:
        request = desk.SetClockRequest(tournament_id=self._id)
        request.time_left.SetInParent()
        await self._client.director.SetClock(request)


async def headline(stack: LocalStack, plan: Plan, steady: Plan) -> tuple[Report, Report]:
    """The run itself, and then more play as the floor has it: no reconnections, no dashboard."""
    token = mint_operator(stack.secret, 86_400).token
    servers = {name: psutil.Process(pid) for name, pid in stack.pids().items()}
    async with (
        field_in_play(Gateway(stack.address), lambda: token, plan) as field,
        Client(stack.address, token) as director,
    ):
        moments, spans = Moments(director, field), dict[str, tuple[float, float]]()

        async def in_turn(*each: Callable[[], Awaitable[float]]) -> None:
            for moment in each:
                await asyncio.sleep(plan.seconds / 8)
                spans[moment.__name__.replace("_", " ")] = await moment(), time.monotonic()

        before = {name: cpu_seconds([process]) for name, process in servers.items()}
        script = in_turn(moments.level_change, moments.end_of_a_break, moments.wave_of_eliminations)
        asides = [asyncio.create_task(aside) for aside in (moments.dashboard(), script)]
        pids = [process.pid for process in servers.values()]
        report = await measured(field, plan, pids)
        for aside in asides:
            aside.cancel()
        for name, process in servers.items():
            spent = 1e6 * (cpu_seconds([process]) - before[name]) / report.actions
            print(
                f"{name:>12}: {spent:5,.0f} µs an action, {process.memory_info().rss / 1e6:4.0f} MB"
            )
        for name, span in spans.items():
            during = field.meter.latencies(*span)
            print(f"{name}: p99 {percentile(during, 99):.0f} ms, worst {during[-1]:.0f} ms")
        request = lobby.GetTournamentRequest(tournament_id=field.id)
        progress = (await director.tournaments.GetTournament(request)).tournament.progress
        print(f"{progress.hands:,} hands; {progress.players_left:,} players left")
        field.habits.reconnect_every = field.habits.all_in_share = 0  # a short run ends mid-wave
        field.meter.reset()
        return report, await measured(field, steady, pids)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=10_000)
    parser.add_argument("--seconds", type=float, default=300)
    asked = parser.parse_args()
    steady = Plan(asked.players, min(asked.seconds, STEADY_SECONDS))
    with tempfile.TemporaryDirectory() as where, LocalStack(Path(where)) as stack:
        ours, plain = uvloop.run(headline(stack, Plan(asked.players, asked.seconds), steady))
    runs = ours, plain, measure_floor(steady)
    whole, cost, least = (1e6 * (run.server_cpu_seconds or 0) / run.actions for run in runs)
    memory = (ours.server_rss_bytes or 0) / ours.players / 1000
    print(
        f"{ours.players:,} players, {ours.actions:,} actions, {ours.reconnections:,} reconnections"
    )
    print(f"Latency: p50 {ours.p50_ms}, p99 {ours.p99_ms} (target 100), worst {ours.max_ms} ms")
    print(f"Errors: {ours.error_causes or 0}; time-outs: {ours.timeouts}")
    print(f"Start to cards at every table: {ours.start_seconds} s (target: half the release's)")
    print(f"Memory: {memory:.0f} KB a player (target 60)")
    print(f"CPU for an action at the floor: {least:,.0f} µs")
    print(f"In the same play: {cost:,.0f} µs, or {cost / least:.2f} times (target 1.6)")
    print(f"Over the whole run: {whole:,.0f} µs, or {whole / least:.2f} times")


if __name__ == "__main__":
    main()
