"""Following a tournament or a table as it happens."""

from collections.abc import Iterable
from functools import partial

from google.protobuf.timestamp_pb2 import Timestamp

from handforhand.cli import times
from handforhand.cli.printing import say
from handforhand.cli.remote.calling import finding
from handforhand.cli.remote.calling.arguments import OneTable
from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.showing import commentary, listings, words
from handforhand.client import TableView
from handforhand.v1.chat_pb2 import ChatLine
from handforhand.v1.table_pb2 import Table
from handforhand.v1.table_service_pb2 import WatchTableResponse
from handforhand.v1.tournament_pb2 import Tournament
from handforhand.v1.tournament_service_pb2 import WatchTournamentResponse


async def watch_tournament(desk: Desk, tournament: Tournament, number: OneTable = None) -> None:
    """Follow a tournament until it ends, or the hands at one of its tables. Ctrl-C stops.

    Example: handforhand tournament watch Friday
    """
    if number is not None:
        await watch_table(desk, await finding.numbered_table(desk, tournament, number))
        return
    async for message in desk.follow(lambda client, at: client.watch_tournament(tournament.id, at)):
        desk.show(message, partial(_tell_of_tournament, message, tournament.settings.currency))


async def watch_table(desk: Desk, table: Table) -> None:
    """Follow the hands and chat at any table until it closes, with no hidden card. Ctrl-C stops.

    Example: handforhand table watch Friday
    """
    view, heard = TableView(), 0
    async for message in desk.follow(
        lambda client, at: client.watch_table(table.id, at, chat=True)
    ):
        lines = [line for line in message.chat.lines if line.id > heard]  # a resumed stream repeats
        if message.HasField("chat") and not lines:
            continue
        desk.show(message, partial(_tell_of_table, message, view, lines))
        heard = lines[-1].id if lines else heard


def _tell_of_tournament(message: WatchTournamentResponse, currency: str) -> None:
    if message.HasField("snapshot"):
        tournament = message.snapshot.tournament
        title = f"{tournament.settings.name} ({tournament.id})"
        say(title, words.status(tournament.progress), *words.announcements(tournament))
    news = commentary.in_tournament(message.tournament.events, message.progress, currency)
    _tell(message.tournament.time, news)


def _tell_of_table(message: WatchTableResponse, view: TableView, said: list[ChatLine]) -> None:
    if message.HasField("snapshot"):
        view.table.CopyFrom(message.snapshot.table)
        listings.print_seats(view.table)
    for event in message.table.events:
        _tell(message.table.time, commentary.at_table(event, view))
        view.apply(event)
    for line in said:
        _tell(line.time, [commentary.in_chat(line)])


def _tell(at: Timestamp, lines: Iterable[str]) -> None:
    for line in lines:
        say(f"{times.local(at.ToMilliseconds(), '%H:%M:%S')}  {line}")
