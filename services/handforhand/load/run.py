"""One run: enter and connect everyone, start, measure, and cancel."""

import asyncio
import gc
import sys
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, closing, suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import lru_cache
from typing import Final

import psutil

from handforhand.client import Client, NotAllowedNow
from handforhand.load.browser import Site
from handforhand.load.fetch import Fetcher
from handforhand.load.http2 import Connection, Gateway
from handforhand.load.meter import Meter, percentile
from handforhand.load.page import Page
from handforhand.load.player import Calls, Habits, Player
from handforhand.load.websocket import Sockets
from handforhand.runtime.process import garbage, open_files, preemption
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import director_service_pb2 as desk
from handforhand.v1 import tournament_service_pb2 as lobby
from handforhand.v1.invitation_service_pb2 import IssueInvitationRequest
from handforhand.v1.settings_pb2 import TournamentSettings

PLAYERS_ON_A_CONNECTION: Final = 50
BROWSERS: Final[dict[str, Callable[[Site], Calls]]] = {"browser": Sockets, "fallback": Fetcher}

_USHERS: Final = 4  # so that the services are busy at once, and not in turn
_ENTERED_ON_A_TOKEN: Final = 1000
_LEVEL_SECONDS: Final = 120
_LONGEST_START_SECONDS: Final = 300
_GRACE_SECONDS: Final = 5  # for the last actions to arrive


@dataclass(frozen=True, slots=True)
class Plan:
    players: int
    seconds: float
    think: float = 3
    reconnect_every: float = 300
    transport: str = "grpc"  # or one of BROWSERS
    url: str = ""  # of the web app, if not the one that the server gives its players
    as_pages: bool = False  # gRPC players make the calls that a page does, as browsers always do


@dataclass(frozen=True, slots=True)
class Report:
    """The server's figures are None unless it runs on this machine, started by this run."""

    players: int
    actions: int
    p50_ms: float
    p99_ms: float
    max_ms: float
    errors: int
    error_causes: dict[str, int]
    timeouts: int
    reconnections: int
    start_seconds: float
    server_cpu_seconds: float | None
    server_rss_bytes: int | None


@dataclass(frozen=True, slots=True)
class Field:
    """A tournament under way, with every player connected and dealt in."""

    id: str
    habits: Habits
    meter: Meter
    start_seconds: float


async def measure(
    gateway: Gateway, token: Callable[[], str], plan: Plan, pids: Sequence[int]
) -> Report:
    async with field_in_play(gateway, token, plan) as field:
        return await measured(field, plan, pids)


async def measured(field: Field, plan: Plan, pids: Sequence[int]) -> Report:
    meter, servers = field.meter, [psutil.Process(pid) for pid in pids]
    _say(f"Measuring for {plan.seconds:g} s")
    cpu_before, meter.running = cpu_seconds(servers), True
    await asyncio.sleep(plan.seconds)
    cpu, meter.running = cpu_seconds(servers) - cpu_before, False
    await _until(lambda: not meter.unanswered, _GRACE_SECONDS)
    await asyncio.sleep(0.5)
    latencies = meter.latencies()
    errors = meter.errors + Counter({"an action was never shown": meter.unanswered})
    return Report(
        players=plan.players,
        actions=meter.actions,
        p50_ms=round(percentile(latencies, 50), 1),
        p99_ms=round(percentile(latencies, 99), 1),
        max_ms=round(percentile(latencies, 100), 1),
        errors=errors.total(),
        error_causes=dict(errors.most_common()),
        timeouts=meter.timeouts,
        reconnections=meter.reconnections,
        start_seconds=round(field.start_seconds, 2),
        server_cpu_seconds=round(cpu, 2) if servers else None,
        server_rss_bytes=sum(server.memory_info().rss for server in servers) if servers else None,
    )


def cpu_seconds(processes: Sequence[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:4]) for process in processes)


@asynccontextmanager
async def field_in_play(
    gateway: Gateway, token: Callable[[], str], plan: Plan
) -> AsyncIterator[Field]:
    """`token` gives the operator's, which may be short-lived."""
    habits, meter = Habits(plan.think, plan.reconnect_every), Meter()
    async with AsyncExitStack() as held:
        operator = Client(gateway.address, token(), patience=15, tls=gateway.tls, ca=gateway.ca)
        await held.enter_async_context(operator)
        create = lobby.CreateTournamentRequest(settings=_settings())
        id = (await operator.tournaments.CreateTournament(create)).tournament.id
        held.push_async_callback(lambda: _cancel(operator.with_token(token()), id))

        registrar = lru_cache(1)(lambda batch: operator.with_token(token()))

        browser = BROWSERS.get(plan.transport)
        site = browser and Site(plan.url or await _public_url(operator, id), gateway.ca)

        async def enter(number: int, connection: Connection) -> Player:
            theirs = await _register(registrar(number // _ENTERED_ON_A_TOKEN), id, f"load-{number}")
            if browser and site:
                return Page(held.enter_context(closing(browser(site))), theirs, id, habits, meter)
            return (Page if plan.as_pages else Player)(connection, theirs, id, habits, meter)

        _say(f"Entering and connecting {plan.players:,} players")
        async with crowd(gateway, plan.players, enter):
            asked_at = time.monotonic()
            start = desk.StartTournamentRequest(tournament_id=id)
            await operator.with_token(token()).director.StartTournament(start)
            await _until(lambda: meter.players_dealt == plan.players, _LONGEST_START_SECONDS)
            yield Field(id, habits, meter, time.monotonic() - asked_at)


@asynccontextmanager
async def crowd(
    gateway: Gateway, size: int, enter: Callable[[int, Connection], Awaitable[Player]]
) -> AsyncIterator[None]:
    """Once entered, every player is connected, and plays when asked."""
    garbage.keep_pauses_short()
    open_files.allow_many_connections()
    preemption.wait_for_a_free_core()
    with ExitStack() as opened:
        async with asyncio.TaskGroup() as playing:
            tasks: list[asyncio.Task[None]] = []
            firsts = iter(range(0, size, PLAYERS_ON_A_CONNECTION))

            async def usher() -> None:
                for first in firsts:
                    connection = opened.enter_context(closing(Connection(gateway)))
                    numbers = range(first, min(size, first + PLAYERS_ON_A_CONNECTION))
                    players = await asyncio.gather(*(enter(n, connection) for n in numbers))
                    tasks.extend(playing.create_task(player.play()) for player in players)
                    await asyncio.gather(*(player.connected.wait() for player in players))

            await asyncio.gather(*(playing.create_task(usher()) for _ in range(_USHERS)))
            gc.collect()
            yield
            for task in tasks:
                task.cancel()


def _settings() -> TournamentSettings:
    settings = TournamentSettings(name="Load test", starting_stack=1_000_000)
    for big_blind in range(100, 5100, 100):
        step = settings.steps.add()
        step.blinds.big_blind = big_blind
        step.duration.FromTimedelta(timedelta(seconds=_LEVEL_SECONDS))
    return settings


async def _register(operator: Client, id: str, name: str) -> str:
    """Gives the player's token."""
    minting = auth.CreateTokenRequest(role=auth.ROLE_PLAYER, subject=name, event_id=id)
    await operator.tournaments.Register(lobby.RegisterRequest(tournament_id=id, player_id=name))
    return (await operator.auth.CreateToken(minting)).token


async def _public_url(operator: Client, id: str) -> str:
    """From an invitation that lets in nobody."""
    request = IssueInvitationRequest(event_id=id, max_guests=0)
    return (await operator.invitations.IssueInvitation(request)).invitation.url.partition("/#")[0]


async def _cancel(director: Client, id: str) -> None:
    request = desk.CancelTournamentRequest(
        tournament_id=id, cancellation=desk.CANCELLATION_REFUND, reason="the load test is over"
    )
    with suppress(NotAllowedNow):  # it has been won
        await director.director.CancelTournament(request)


async def _until(done: Callable[[], bool], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not done() and time.monotonic() < deadline:  # noqa: ASYNC110
        await asyncio.sleep(0.02)


def _say(step: str) -> None:
    print(f"{step}…", file=sys.stderr)
