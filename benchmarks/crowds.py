"""Players and spectators, for the benchmarks that choose an event's timing for themselves."""

import asyncio
import math
import random
import re
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import dataclass
from datetime import timedelta

from handforhand.client import Client
from handforhand.gateway.security.tokens import Grant, Signer
from handforhand.launcher.stack import LocalStack
from handforhand.load.browser import Site
from handforhand.load.http2 import Connection, Gateway
from handforhand.load.meter import Meter
from handforhand.load.page import Page
from handforhand.load.player import Calls, Habits, Player
from handforhand.load.run import BROWSERS, Field, crowd
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import tournament_service_pb2 as lobby
from handforhand.v1.director_service_pb2 import StartTournamentRequest
from handforhand.v1.play_service_pb2 import PlayResponse
from handforhand.v1.settings_pb2 import TournamentSettings
from handforhand.v1.table_pb2 import Prompt
from handforhand.v1.table_service_pb2 import WatchTableRequest

BANK_USED = "time bank was used"
SENT_LATE = "the generator sent an action after its time"

_WATCH = "/handforhand.v1.TableService/WatchTable"
_RESOURCE_EXHAUSTED, _UNAVAILABLE = 8, 14


def token(secret: str, role: "auth.Role.ValueType", subject: str) -> str:
    return Signer(secret).sign(Grant.new(role, subject))


def browser_of(stack: LocalStack) -> Calls:
    return BROWSERS["browser"](Site(stack.http_url))


async def created(operator: Client, **timing: float) -> str:
    settings = TournamentSettings(name="Benchmark", starting_stack=10**9)
    settings.steps.add(blinds={"big_blind": 100}, duration=timedelta(hours=1))
    for name, seconds in timing.items():
        getattr(settings.timing, name).FromTimedelta(timedelta(seconds=seconds))
    request = lobby.CreateTournamentRequest(settings=settings)
    return (await operator.tournaments.CreateTournament(request)).tournament.id


@asynccontextmanager
async def playing(
    stack: LocalStack, players: int, habits: Habits, by_browser: bool = False, **timing: float
) -> AsyncIterator[Field]:
    meter = Meter()

    class Watchful(Page if by_browser else Player):  # type: ignore[misc]
        def _watch(self, message: PlayResponse) -> None:
            super()._watch(message)
            if any(e.time_bank_used.seat == self._seat > 0 for e in message.table.events):
                meter.failed(BANK_USED)

        def _take_in(self, message: PlayResponse) -> None:
            unanswered: bytes = self._unanswered  # type: ignore[has-type]
            super()._take_in(message)
            if unanswered and message.action_result.failure.code == _UNAVAILABLE:  # as the SDK does
                self._unanswered = unanswered
                self._connection.send(self._stream, unanswered)

        def _decide(self, table_id: str, prompt: Prompt) -> None:
            self._time_is_up_at = time.monotonic() + timing.get("action_time", math.inf)
            super()._decide(table_id, prompt)

        def _act(self, table_id: str, request: bytes, due: float) -> None:
            if time.monotonic() > self._time_is_up_at:
                meter.failed(SENT_LATE)
            super()._act(table_id, request, due)

    operator = Client(stack.address, token(stack.secret, auth.ROLE_OPERATOR, "bench"))
    async with operator, AsyncExitStack() as tabs:
        id = await created(operator, **timing)

        async def enter(number: int, connection: Connection) -> Player:
            request = lobby.RegisterRequest(tournament_id=id, player_id=f"p{number}")
            await operator.tournaments.Register(request)
            theirs = token(stack.secret, auth.ROLE_PLAYER, request.player_id)
            way = tabs.enter_context(closing(browser_of(stack))) if by_browser else connection
            return Watchful(way, theirs, id, habits, meter)

        async with crowd(Gateway(stack.address), players, enter):
            await operator.director.StartTournament(StartTournamentRequest(tournament_id=id))
            while meter.players_dealt < players:  # noqa: ASYNC110
                await asyncio.sleep(0.05)
            yield Field(id, habits, meter, 0)


@dataclass(slots=True)
class Rail:
    """What became of the spectators."""

    watching: int = 0
    messages: int = 0
    refused: int = 0
    sent_away: int = 0  # who had been watching
    failed: int = 0


class Spectator:
    """Watches one table on a connection of its own, and comes back when it is told to."""

    def __init__(self, connection: Calls, token: str, rail: Rail) -> None:
        self._connection, self._token, self._rail = connection, token, rail
        self._is_in = False

    async def watch(self, table_id: str, arrives_within: float) -> None:
        request, rail = WatchTableRequest(table_id=table_id).SerializeToString(), self._rail
        await asyncio.sleep(random.uniform(0, arrives_within))
        with closing(self._connection) as connection:
            while True:
                self._ending: asyncio.Future[tuple[int, str]] = asyncio.Future()
                connection.finish(await connection.open(_WATCH, self._token, request, self))
                status, details = await self._ending
                wait = re.search(r"try again in (\d+) s", details)
                if status == _RESOURCE_EXHAUSTED and wait:
                    rail.sent_away += self._is_in
                    rail.refused += not self._is_in
                else:
                    rail.failed += 1
                rail.watching -= self._is_in
                self._is_in = False
                await asyncio.sleep(int(wait[1]) if wait else 1)

    def heard(self, message: bytes) -> None:
        self._rail.messages += 1
        self._rail.watching += not self._is_in
        self._is_in = True

    def ended(self, status: int, details: str) -> None:
        if not self._ending.done():
            self._ending.set_result((status, details))
