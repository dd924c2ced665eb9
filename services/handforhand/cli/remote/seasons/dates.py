"""One date of a recurring event."""

import re
from datetime import datetime
from typing import Annotated, Any

import typer

from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.seasons.recurrences import Named, date_row, find
from handforhand.cli.remote.showing import listings
from handforhand.cli.remote.tournaments import changes, setting_flags
from handforhand.engine.recurrence.schedule import read_day
from handforhand.engine.refusals import InvalidField
from handforhand.runtime.process.zones import rules_of
from handforhand.v1 import recurrence_service_pb2 as pb
from handforhand.v1.settings_pb2 import TournamentSettings
from handforhand.v1.tournament_service_pb2 import GetTournamentRequest

_Date = Annotated[str, typer.Argument(help="As `recurrence show` lists it, such as 2030-01-31.")]


async def skip(desk: Desk, recurrence: Named, date: _Date) -> None:
    """Leave one date out. If it has opened, its tournament is cancelled and refunded.

    Example: handforhand recurrence skip Friday 2030-12-27
    """
    found = await find(desk, recurrence)
    request = pb.SkipDateRequest(recurrence_id=found.id, date=date)
    _show(desk, found, await desk.send(desk.client.recurrences.SkipDate, request))


async def restore(desk: Desk, recurrence: Named, date: _Date) -> None:
    """Undo a skip, or else a change to a date that has not opened.

    Example: handforhand recurrence restore Friday 2030-12-27
    """
    found = await find(desk, recurrence)
    request = pb.RestoreDateRequest(recurrence_id=found.id, date=date)
    _show(desk, found, await desk.send(desk.client.recurrences.RestoreDate, request))


async def open_(desk: Desk, recurrence: Named, date: _Date) -> None:
    """Open one date for registration now, before its time.

    Example: handforhand recurrence open Friday 2030-12-27
    """
    found = await find(desk, recurrence)
    request = pb.OpenDateRequest(recurrence_id=found.id, date=date)
    _show(desk, found, await desk.client.recurrences.OpenDate(request))


@setting_flags.changed_by
async def change(
    desk: Desk,
    recurrence: Named,
    date: _Date,
    *,
    structure: changes.Structure = None,
    level_minutes: changes.LevelMinutes = None,
    set_: changes.Set = None,
    unset: changes.Unset = None,
    **flags: Any,
) -> None:
    """Give one date another start or other terms, before or after it has opened.

    A --start-time is by the schedule's clocks, and a time alone is on that date.

    Example: handforhand recurrence change Friday 2030-12-20 --start-time 19:00 --name Final
    """
    found, day = await find(desk, recurrence), read_day("DATE", date)
    if flags["start_time"] is not None:
        flags["start_time"] = _by_its_clocks(flags["start_time"], day, found.settings.schedule)
    typed = flags, structure, level_minutes, None, set_, unset
    settings, mask = await changes.asked(desk, await _terms_of(desk, found, day), *typed)
    if not mask.paths:
        raise InvalidField("change", "needs something to change, such as --start-time or --name")
    request = pb.UpdateDateRequest(
        recurrence_id=found.id, date=day, settings=settings, update_mask=mask
    )
    intent = "change", found.id, day, typed  # "in 10 min" is another time at each run
    _show(desk, found, await desk.send(desk.client.recurrences.UpdateDate, request, intent))


def _by_its_clocks(typed: str, day: str, schedule: pb.Schedule) -> str:
    """What is neither a time nor a date with one is left for `times.moment`."""
    text = typed.strip()
    if re.match(r"\d\d?:", text):
        text = f"{day} {text:0>5}"
    try:
        moment = datetime.fromisoformat(text) if ":" in text else None
    except ValueError:
        moment = None
    if moment is None:
        return typed
    return moment.replace(tzinfo=moment.tzinfo or rules_of(schedule.time_zone)).isoformat()


async def _terms_of(desk: Desk, recurrence: pb.Recurrence, day: str) -> TournamentSettings:
    request = pb.ListDatesRequest(recurrence_id=recurrence.id)
    for date in (await desk.all_pages(desk.client.recurrences.ListDates, request)).dates:
        if date.date == day and date.tournament.id:
            whole = GetTournamentRequest(tournament_id=date.tournament.id)
            return (await desk.client.tournaments.GetTournament(whole)).tournament.settings
        if date.date == day and date.HasField("settings"):
            return date.settings
    return recurrence.settings.tournament


def _show(
    desk: Desk,
    recurrence: pb.Recurrence,
    response: pb.SkipDateResponse
    | pb.RestoreDateResponse
    | pb.OpenDateResponse
    | pb.UpdateDateResponse,
) -> None:
    row = date_row(response.date, recurrence.settings.schedule.time_zone)
    desk.show(response, lambda: listings.rows([row]))
