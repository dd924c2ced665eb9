"""Events, series and players by id or name, and a tournament's tables by their numbers."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Final, Protocol, TypeAlias

from handforhand.cli.remote.calling.desk import Desk
from handforhand.client import InvalidRequest, NotFound
from handforhand.engine.refusals import Missing, NotNow, Refusal
from handforhand.engine.text import folded
from handforhand.v1 import table_pb2
from handforhand.v1.series_service_pb2 import GetSeriesRequest, ListSeriesRequest, Series
from handforhand.v1.table_pb2 import Table
from handforhand.v1.table_service_pb2 import GetTableRequest, ListTablesRequest
from handforhand.v1.tournament_pb2 import Tournament
from handforhand.v1.tournament_service_pb2 import (
    GetEntryRequest,
    GetTournamentRequest,
    ListAlternatesRequest,
    ListStandingsRequest,
    ListTournamentsRequest,
)

Event: TypeAlias = Tournament | Table
_Search: TypeAlias = Callable[[Desk, str, bool, int], Awaitable[Sequence[Event]]]

_MID_HAND: Final = (
    table_pb2.TABLE_STATE_PLAYING,
    table_pb2.TABLE_STATE_PAUSED,
    table_pb2.TABLE_STATE_STOPPED,
)


class Person(Protocol):
    player_id: str
    display_name: str


async def tournament(desk: Desk, named: str) -> Tournament:
    service = desk.client.tournaments
    with suppress(NotFound):
        return (await service.GetTournament(GetTournamentRequest(tournament_id=named))).tournament
    if id := await _id_of(desk, named, _tournaments):
        return (await service.GetTournament(GetTournamentRequest(tournament_id=id))).tournament
    raise Missing(f"there is no tournament {named!r}: see `handforhand tournament list`")


async def table(desk: Desk, named: str) -> Table:
    service = desk.client.tables
    with suppress(NotFound):
        return (await service.GetTable(GetTableRequest(table_id=named))).table
    if id := await _id_of(desk, named, _tables):
        return (await service.GetTable(GetTableRequest(table_id=id))).table
    raise Missing(f"there is no table {named!r}: see `handforhand table list`")


async def event(desk: Desk, named: str) -> Event:
    if found := await _with_id(desk, named):
        if isinstance(found, Table) and found.tournament_id:
            raise Refusal(f"{named} is a tournament's table: give {found.tournament_id}")
        return found
    id = await _id_of(desk, named, _tournaments, _tables)
    if id and (found := await _with_id(desk, id)):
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


async def last_played(desk: Desk, named: str) -> Event | None:
    """Of tournaments with one name, the last to start, and not next week's."""
    if found := await _with_id(desk, named):
        return found
    request = ListTournamentsRequest(name=named)
    namesakes = (await desk.client.tournaments.ListTournaments(request)).tournaments
    if started := [each for each in namesakes if each.HasField("start_time")]:
        return max(started, key=lambda each: each.start_time.ToMilliseconds())
    id = await _id_of(desk, named, _tournaments, _tables)
    return await _with_id(desk, id) if id else None


async def series(desk: Desk, named: str) -> Series:
    if found := await series_if_any(desk, named):
        return found
    raise Missing(f"there is no series {named!r}: see `handforhand series list`")


async def series_if_any(desk: Desk, named: str) -> Series | None:
    service = desk.client.series
    with suppress(NotFound):
        return (await service.GetSeries(GetSeriesRequest(series_id=named))).series
    every = (await desk.all_pages(service.ListSeries, ListSeriesRequest())).series
    found = [each for each in every if each.settings.name.casefold() == named.casefold()]
    if len(found) > 1:
        raise _several(len(found), named, found[0].id)
    return found[0] if found else None


async def player(desk: Desk, within: Event, named: str) -> str:
    """The id of one who is in the event or its line. A guest's is not one that anybody types."""
    if isinstance(within, Table):
        return id_among([*within.seats, *within.alternates], named)
    service = desk.client.tournaments
    with suppress(InvalidRequest):  # the command's own call says what is wrong with it
        search = ListStandingsRequest(tournament_id=within.id, query=named, page_size=1000)
        entries = (await desk.all_pages(service.ListStandings, search)).entries
        line = ListAlternatesRequest(tournament_id=within.id)
        alternates = (await desk.all_pages(service.ListAlternates, line)).alternates
        return id_among([*entries, *alternates], named)
    return named


async def name_of(desk: Desk, within: Event, id: str) -> str:
    """Empty for one who is not among its players."""
    if isinstance(within, Table):
        people: list[Person] = [*within.seats, *within.alternates]
        return next((each.display_name for each in people if each.player_id == id), "")
    with suppress(NotFound, InvalidRequest):
        request = GetEntryRequest(tournament_id=within.id, player_id=id)
        name: str = (await desk.client.tournaments.GetEntry(request)).entry.display_name
        return name
    return ""


def id_among(people: Sequence[Person], named: str) -> str:
    """An id goes before a name. What is neither is taken for an id."""
    if any(each.player_id == named for each in people):
        return named
    namesakes = (each for each in people if folded(each.display_name) == folded(named))
    return next((each.player_id for each in namesakes), named)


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


async def _with_id(desk: Desk, id: str) -> Event | None:
    client = desk.client
    with suppress(NotFound):
        request = GetTournamentRequest(tournament_id=id)
        return (await client.tournaments.GetTournament(request)).tournament
    with suppress(NotFound):
        return (await client.tables.GetTable(GetTableRequest(table_id=id))).table
    return None


async def _id_of(desk: Desk, name: str, *searches: _Search) -> str:
    """Of events that have ended, the newest will do, since no command can change it."""
    for search in searches:
        found = await search(desk, name, True, 0)
        if len(found) > 1:
            if soonest := _soonest_of_a_recurrence(found):
                return soonest.id
            raise _several(len(found), name, found[0].id)
        if found:
            return found[0].id
    for search in searches:
        if found := await search(desk, name, False, 1):
            return found[0].id
    return ""


def _soonest_of_a_recurrence(namesakes: Sequence[Event]) -> Tournament | None:
    """Tonight's, and not next week's. The oldest may be the tournament that it repeats."""
    dates = [each for each in namesakes if isinstance(each, Tournament)]
    recurrence = dates[0].recurrence_id if dates else ""
    if not recurrence or dates[-1].recurrence_id not in ("", recurrence):
        return None
    started = [each for each in dates if each.HasField("start_time")]
    if len(started) > 1 or any(each.recurrence_id != recurrence for each in dates[:-1]):
        return None
    timed = [each for each in dates if each.settings.HasField("start_time")]
    return min(
        started or timed or dates, key=lambda each: each.settings.start_time.ToMilliseconds()
    )


def _several(count: int, name: str, newest: str) -> Refusal:
    return Refusal(f"{count} are named {name!r}: give an id, such as the newest's, {newest}")


async def _tournaments(desk: Desk, name: str, open_only: bool, most: int) -> Sequence[Event]:
    request = ListTournamentsRequest(name=name, open_only=open_only, page_size=most)
    return (await desk.client.tournaments.ListTournaments(request)).tournaments


async def _tables(desk: Desk, name: str, open_only: bool, most: int) -> Sequence[Event]:
    request = ListTablesRequest(name=name, open_only=open_only, page_size=most)
    return (await desk.client.tables.ListTables(request)).tables
