"""Playing the demo's tournament, as any client of the gateway could."""

import asyncio
from contextlib import AsyncExitStack
from typing import Final

from handforhand.cli.demo.audience import Audience, play_unhurried
from handforhand.cli.freezeout import freezeout
from handforhand.cli.progress import show_progress
from handforhand.cli.results import HistoryFile
from handforhand.client import Client, bots
from handforhand.gateway.security.tokens import Grant, Signer
from handforhand.simulation.names import bot_names
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import table_service_pb2 as tables
from handforhand.v1 import tournament_service_pb2 as tournaments
from handforhand.v1.director_service_pb2 import StartTournamentRequest
from handforhand.v1.settings_pb2 import TournamentSettings
from handforhand.v1.tournament_pb2 import Entry, Tournament

_PLAYERS_ON_A_CONNECTION: Final = 50


async def play_freezeout(
    address: str,
    secret: str,
    players: int,
    table_size: int,
    histories: HistoryFile | None,
    audience: Audience | None,
) -> tuple[Tournament, list[Entry]]:
    token = Signer(secret).sign(Grant.new(auth.ROLE_OPERATOR, "demo"))
    settings = freezeout(table_size)
    if audience:
        audience.set_the_pace(settings)
    else:
        _hurry(settings, players)
    async with AsyncExitStack() as connections:
        operator = await connections.enter_async_context(Client(address, token))
        request = tournaments.CreateTournamentRequest(settings=settings)
        id = (await operator.tournaments.CreateTournament(request)).tournament.id
        if audience:
            await audience.welcome(operator, id)
        names = bot_names(players - 1 if audience and audience.plays else players)
        play = play_unhurried if audience else bots.play
        async with asyncio.TaskGroup() as playing:
            for first in range(0, len(names), _PLAYERS_ON_A_CONNECTION):
                connection = await connections.enter_async_context(Client(address, token))
                group = names[first : first + _PLAYERS_ON_A_CONNECTION]
                for player in await asyncio.gather(*(_enter(connection, id, n) for n in group)):
                    playing.create_task(play(player, id, bots.plausible()))
            await operator.director.StartTournament(StartTournamentRequest(tournament_id=id))
            await show_progress(operator, id)
        if histories:
            await _write_hands(operator, id, histories)
        return await _results(operator, id)


def _hurry(settings: TournamentSettings, players: int) -> None:
    """More players share the same processor, so their levels are longer."""
    settings.timing.hand_pause.FromMilliseconds(0)
    for step in settings.steps:
        step.duration.FromMilliseconds(1000 + 10 * players)


async def _enter(operator: Client, id: str, name: str) -> Client:
    request = auth.CreateTokenRequest(role=auth.ROLE_PLAYER, subject=name, event_id=id)
    player = operator.with_token((await operator.auth.CreateToken(request)).token)
    await player.tournaments.Register(tournaments.RegisterRequest(tournament_id=id))
    return player


async def _write_hands(operator: Client, id: str, histories: HistoryFile) -> None:
    minted = await operator.auth.CreateToken(
        auth.CreateTokenRequest(role=auth.ROLE_AUDIT, subject="demo", event_id=id)
    )
    auditor = operator.with_token(minted.token)
    request = tables.ListHandsRequest(event_id=id, page_size=200, format=tables.HISTORY_FORMAT_PHH)
    async for page in auditor.pages(auditor.tables.ListHands, request):
        for hand in page.hands:
            histories.add(hand.phh)


async def _results(client: Client, id: str) -> tuple[Tournament, list[Entry]]:
    found = await client.tournaments.GetTournament(
        tournaments.GetTournamentRequest(tournament_id=id)
    )
    request = tournaments.ListStandingsRequest(tournament_id=id, page_size=1000)
    pages = client.pages(client.tournaments.ListStandings, request)
    return found.tournament, [entry async for page in pages for entry in page.entries]
