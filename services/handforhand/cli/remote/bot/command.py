"""`handforhand bot`: seat an author's bot on a server."""

import asyncio
import signal
import sys
from contextlib import redirect_stdout
from datetime import timedelta
from typing import Annotated, Final

import typer

from handforhand.cli import amounts, faults
from handforhand.cli.printing import counted, fail, say
from handforhand.cli.remote.bot.entries import AtATable, BotEntry, InATournament
from handforhand.cli.remote.calling import finding
from handforhand.cli.remote.calling.arguments import DisplayName
from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.calling.finding import Event
from handforhand.client import Client
from handforhand.client.bots.faults import BotFault
from handforhand.client.bots.host import Host
from handforhand.client.bots.script import BotFile, Script
from handforhand.engine.refusals import InvalidField, Refusal
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1.table_pb2 import Table

_TOKEN_LASTS: Final = timedelta(days=30)


async def bot(
    desk: Desk,
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE.py", help="It defines act(spot). FILE.py:NAME names another function."
        ),
    ],
    named: Annotated[
        str,
        typer.Argument(
            metavar="[EVENT]",
            help="A tournament or a standalone table: its id, or its name.",
            show_default="the token's, or the only one that is open",
        ),
    ] = "",
    player: Annotated[
        str, typer.Option(help="Its player id.", show_default="the token's, or the file's name")
    ] = "",
    display_name: DisplayName = "",
    chips: Annotated[
        str | None,
        typer.Option(
            metavar="AMOUNT",
            help=f"Its buy-in at a standalone table. {amounts.HELP}",
            show_default="the most allowed",
        ),
    ] = None,
) -> None:
    """Enter a bot in a tournament, or seat it at a standalone table, and play until it is out.

    If the bot raises, answers illegally or runs out of time, that is reported and the seat checks
    or folds. Ctrl-C sits it out of a tournament, and cashes it out of a table. The same command
    takes the seat up again.

    Example: handforhand bot examples/bots/tight.py Friday --player ann
    """
    with faults.reporting_faults(), redirect_stdout(sys.stderr):
        script = Script(BotFile.read(file))
    caller = await desk.client.auth.GetCaller(auth.GetCallerRequest())
    event = await finding.event_or_only(desk, named or caller.event_id)
    player = player or (caller.subject if caller.role == auth.ROLE_PLAYER else script.file.name)
    client = await _as_player(desk, caller, player, event)
    desk.speak_of(event)
    entry = _entry(client, event, player, display_name, chips)
    action_time = event.settings.timing.action_time.ToTimedelta().total_seconds()
    host = Host(client, event.id, script, action_time, _Reporter())
    with redirect_stdout(sys.stderr):
        await _until_interrupted(asyncio.create_task(_play(client, entry, host)))
    facts, words = await entry.leave()
    counts = {"turns": host.turns, "missed_turns": host.missed}
    desk.tell({"event_id": event.id, "player_id": player, **facts, **counts}, lambda: say(words))
    if host.missed:
        fail(f"{script.file} failed at {host.missed:,} of its {counted(host.turns, 'turn')}")


async def _as_player(
    desk: Desk, caller: auth.GetCallerResponse, player: str, event: Event
) -> Client:
    if caller.role == auth.ROLE_PLAYER:
        if player != caller.subject:
            raise InvalidField("--player", f"is {player!r}, but the token is {caller.subject!r}'s")
        return desk.patient()
    if caller.role != auth.ROLE_OPERATOR:
        raise Refusal("a bot needs a player's token, or the operator's with which to mint one")
    request = auth.CreateTokenRequest(role=auth.ROLE_PLAYER, subject=player, event_id=event.id)
    request.lifetime.FromTimedelta(_TOKEN_LASTS)
    return desk.patient((await desk.client.auth.CreateToken(request)).token)


def _entry(client: Client, event: Event, player: str, name: str, chips: str | None) -> BotEntry:
    if isinstance(event, Table):
        bought = None if chips is None else amounts.read("chips", chips, event.settings.currency)
        return AtATable(client, event, player, name, bought)
    if chips is not None:
        raise InvalidField("--chips", "is only for a standalone table")
    return InATournament(client, event, player, name)


async def _play(client: Client, entry: BotEntry, host: Host) -> None:
    """The stream is open before the entry is made, so that it cannot miss what becomes of it."""
    while host.event_id:
        with client.seat(host.event_id) as seat:
            message = await anext(seat, None)
            say(await entry.arrive(seat))
            while message and not entry.is_over(seat, message):
                await host.respond(seat, message)
                message = await anext(seat, None)
        host.event_id = await entry.go_on(seat)


async def _until_interrupted(playing: asyncio.Task[None]) -> None:
    loop, signals = asyncio.get_running_loop(), (signal.SIGINT, signal.SIGTERM)
    for each in signals:
        loop.add_signal_handler(each, playing.cancel)
    await asyncio.wait([playing])
    for each in signals:
        loop.remove_signal_handler(each)
    if not playing.cancelled():
        playing.result()


class _Reporter:
    """A fault that comes at every turn is told once."""

    def __init__(self) -> None:
        self._told: set[str] = set()

    def __call__(self, fault: BotFault) -> None:
        kind = "".join(c for c in str(fault).partition("\n")[0] if c not in "0123456789,")
        if kind not in self._told:
            self._told.add(kind)
            faults.report(fault)
