"""The person who follows the demo in a browser: their links, and a pace that suits them."""

import asyncio
import re
from dataclasses import dataclass
from random import Random
from typing import Final

import typer

from handforhand.cli.remote.calling.credentials import login_name
from handforhand.client import Client, bots
from handforhand.client.bots.runner import respond
from handforhand.runtime.monitoring import monitor
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1.settings_pb2 import TournamentSettings
from handforhand.v1.tournament_service_pb2 import RegisterRequest

_PLAYER_ID: Final = "you"
_LEVEL_SECONDS: Final = 90
_THINKING_SECONDS: Final = 0.4, 1.4
_ACTION_SECONDS: Final = 45


@dataclass(frozen=True, slots=True)
class Audience:
    app_url: str
    watches: bool
    plays: bool

    def set_the_pace(self, settings: TournamentSettings) -> None:
        settings.timing.action_time.FromSeconds(_ACTION_SECONDS)
        for step in settings.steps:
            step.duration.FromSeconds(_LEVEL_SECONDS)

    async def welcome(self, operator: Client, id: str) -> None:
        """Returns once they can play, if they do. No bot may have connected yet."""
        if self.watches:
            link = await self._link(operator, auth.ROLE_OBSERVER, "audience", id)
            typer.echo(f"Watch it here:\n  {link}", err=True)
        if self.plays:
            await operator.tournaments.Register(
                RegisterRequest(tournament_id=id, player_id=_PLAYER_ID, display_name=login_name())
            )
            link = await self._link(operator, auth.ROLE_PLAYER, _PLAYER_ID, id)
            typer.echo(f"Your seat is kept. The cards are dealt once you open:\n  {link}", err=True)
            while not await self._has_a_player():  # noqa: ASYNC110
                await asyncio.sleep(0.25)

    async def _link(self, operator: Client, role: "auth.Role.ValueType", who: str, id: str) -> str:
        request = auth.CreateTokenRequest(role=role, subject=who, event_id=id)
        return f"{self.app_url}/#/join/{(await operator.auth.CreateToken(request)).token}"

    async def _has_a_player(self) -> bool:
        scrape = await monitor.fetch(self.app_url.removeprefix("http://"))
        return bool(re.search(rb"(?m)^handforhand_players_connected\S* [1-9]", scrape))


async def play_unhurried(player: Client, id: str, bot: bots.Bot) -> None:
    random = Random()
    with player.seat(id) as seat:
        async for message in seat:
            if message.HasField("prompt"):
                await asyncio.sleep(random.uniform(*_THINKING_SECONDS))
            await respond(player, id, seat, message, bot)
