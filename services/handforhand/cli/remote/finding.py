"""Events by their ids or their names, and a tournament's tables by their numbers."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Final, TypeAlias

from handforhand.cli.remote.desk import Desk
from handforhand.client import NotFound
from handforhand.engine.refusals import Missing, NotNow, Refusal
from handforhand.v1 import table_pb2
from handforhand.v1.table_pb2 import Table
from handforhand.v1.table_service_pb2 import GetTableRequest, ListTablesRequest
from handforhand.v1.tournament_pb2 import Tournament
from handforhand.v1.tournament_service_pb2 import GetTournamentRequest, ListTournamentsRequest

Event: TypeAlias = Tournament | Table

_MID_HAND: Final = (
    table_pb2.TABLE_STATE_PLAYING,
    table_pb2.TABLE_STATE_PAUSED,
    table_pb2.TABLE_STATE_STOPPED,
)


async def tournament(desk: Desk, named: str) -> Tournament:
    service = desk.client.tournaments
    with suppress(NotFound):
        return (await service.GetTournament(GetTournamentRequest(tournament_id=named))).tournament
    for open_only in True, False:
        request = ListTournamentsRequest(open_only=open_only)
        listed = await desk.all_pages(service.ListTournaments, request)
        if id := _id_of(named, listed.tournaments, open_only):
            return (await service.GetTournament(GetTournamentRequest(tournament_id=id))).tournament
    raise Missing(f"there is no tournament {named!r}: see `handforhand tournament list`")


async def table(desk: Desk, named: str) -> Table:
    service = desk.client.tables
    with suppress(NotFound):
        return (await service.GetTable(GetTableRequest(table_id=named))).table
    for open_only in True, False:
        listed = await desk.all_pages(service.ListTables, ListTablesRequest(open_only=open_only))
        if id := _id_of(named, listed.tables, open_only):
            return (await service.GetTable(GetTableRequest(table_id=id))).table
    raise Missing(f"there is no table {named!r}: see `handforhand table list`")


async def event(desk: Desk, named: str) -> Event:
    for find in tournament, table:
        with suppress(Missing):
            found = await find(desk, named)
            if isinstance(found, Table) and found.tournament_id:
                raise Refusal(f"{named} is a tournament's table: give {found.tournament_id}")
            return found
    raise Missing(f"there is no tournament or standalone table {named!r}")


async def event_or_only(desk: Desk, named: str) -> Event:
    """With no name, the one event that is open."""
    if named:
        return await event(desk, named)
    client = desk.client
    lobby = await client.tournaments.ListTournaments(ListTournamentsRequest(open_only=True))
    room = await client.tables.ListTables(ListTablesRequest(open_only=True))
    found: list[Event] = [*lobby.tournaments, *room.tables]
    if not found:
        raise Missing("no event is open: make one with `handforhand tournament create`")
    if len(found) > 1:
        names = ", ".join(repr(each.settings.name) for each in found[:5])
        raise Refusal(f"several events are open: name one, such as {names}")
    return found[0]


async def numbered_table(desk: Desk, within: Tournament, number: int) -> Table:
    request = ListTablesRequest(tournament_id=within.id)
    tables = (await desk.all_pages(desk.client.tables.ListTables, request)).tables
    for listed in tables:
        if listed.number == number:
            return listed
    raise Missing(f"there is no table {number} in play: see `handforhand tournament tables`")


def hand_under_way(at: Table, number: int | None) -> str:
    """Its id. With a `number`, a command that comes late cannot land on the next hand."""
    if at.state == table_pb2.TABLE_STATE_STOPPED and not at.hand.id:
        return f"{at.id}-{number or 1}"  # its number was lost too, and the server takes any
    if at.state not in _MID_HAND:
        raise NotNow("no hand is under way at that table")
    if number not in (None, at.hand.number):
        raise NotNow(f"hand {number} is not under way at that table: hand {at.hand.number} is")
    return at.hand.id


def _id_of(name: str, events: Sequence[Event], are_open: bool) -> str:
    """Of events that have ended, the newest will do, since no command can change it."""
    ids = [each.id for each in events if each.settings.name.casefold() == name.casefold()]
    if are_open and len(ids) > 1:
        raise Refusal(f"{len(ids)} are named {name!r}: give an id, such as the newest's, {ids[0]}")
    return ids[0] if ids else ""
