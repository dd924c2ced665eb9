"""Tournaments that repeat."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Any, Final, TypeAlias

import typer
from google.protobuf.field_mask_pb2 import FieldMask
from google.protobuf.timestamp_pb2 import Timestamp

from handforhand.cli import schedules, times
from handforhand.cli.printing import note, say, warn
from handforhand.cli.remote.calling import finding
from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.showing import listings, words
from handforhand.cli.remote.showing.json_form import json_form
from handforhand.cli.remote.tournaments import changes, lobby, setting_flags
from handforhand.cli.remote.tournaments.overview import entry_cost
from handforhand.client import NotFound
from handforhand.engine.refusals import InvalidField, Missing, Refusal
from handforhand.runtime.process.zones import rules_of
from handforhand.v1 import recurrence_service_pb2 as pb
from handforhand.v1.tournament_pb2 import TOURNAMENT_STATE_REGISTERING, Tournament

Named = Annotated[str, typer.Argument(help="Its id, or the name of its tournaments.")]

_SCHEDULE: Final = (
    'Such as "Fridays at 20:00, Europe/Paris", "every other Tue 7:30pm" or "last Saturday of the '
    'month at 18:00, until 2030-06-30".'
)
_NEW_SCHEDULE: Final = f"{_SCHEDULE} With no place, it is local time."
_Series = Annotated[str | None, typer.Option(help="Add each date to this series.")]
_OpenAhead = Annotated[
    str | None,
    typer.Option(metavar="LENGTH", help="How long before its start a date opens, such as 3d."),
]
_Response: TypeAlias = (
    pb.CreateRecurrenceResponse
    | pb.GetRecurrenceResponse
    | pb.UpdateRecurrenceResponse
    | pb.StopRecurrenceResponse
)
_DATES_SHOWN: Final = 6


async def find(desk: Desk, named: str) -> pb.Recurrence:
    """By name, one that has not been stopped comes first."""
    service = desk.client.recurrences
    with suppress(NotFound):
        request = pb.GetRecurrenceRequest(recurrence_id=named)
        found: pb.Recurrence = (await service.GetRecurrence(request)).recurrence
        desk.wording.currency = found.settings.tournament.currency
        return found
    for open_only in True, False:
        listed = pb.ListRecurrencesRequest(open_only=open_only)
        every = (await desk.all_pages(service.ListRecurrences, listed)).recurrences
        ids = [r.id for r in every if r.settings.tournament.name.casefold() == named.casefold()]
        if open_only and len(ids) > 1:
            raise Refusal(f"{len(ids)} are named {named!r}: give an id, such as {ids[0]}")
        if ids:
            return await find(desk, ids[0])
    raise Missing(f"there is no recurring event {named!r}: see `handforhand recurrence list`")


@setting_flags.taken_by
async def create(
    desk: Desk,
    file: lobby.EventFile = "regular",
    *,
    schedule: Annotated[str, typer.Option(help=_NEW_SCHEDULE, show_default=False)],
    series: _Series = None,
    open_ahead: _OpenAhead = None,
    structure: lobby.Structure = None,
    level_minutes: lobby.LevelMinutes = None,
    **flags: Any,
) -> None:
    """Begin a regular game. Unless you say otherwise, each date opens a week ahead.

    Example: handforhand recurrence create turbo --name Friday --schedule "Fridays at 20:00"
    """
    _refuse_a_start(flags)
    settings = await _settings(desk, schedules.read("--schedule", schedule), series, open_ahead)
    settings.tournament.CopyFrom(lobby.described(desk, file, structure, level_minutes, flags))
    settings.tournament.ClearField("start_time")  # a file's "in 10 min" differs at each run
    desk.wording.overridden = [*desk.wording.overridden, "open_ahead"]
    request = pb.CreateRecurrenceRequest(settings=settings)
    response = await desk.send(desk.client.recurrences.CreateRecurrence, request)
    await _show(desk, response, _DATES_SHOWN)


async def repeat(
    desk: Desk,
    tournament: Tournament,
    schedule: Annotated[str, typer.Argument(help=_NEW_SCHEDULE)],
    series: _Series = None,
    name: Annotated[
        str | None, typer.Option(help="What each date is called.", show_default="as this one")
    ] = None,
    open_ahead: _OpenAhead = None,
) -> None:
    """Hold a tournament again and again. Unless you say otherwise, each date opens a week ahead.

    If this one is to start on such a day, it is the first.

    Example: handforhand tournament repeat Friday "Fridays at 20:00, Europe/Paris" --series Autumn
    """
    settings = await _settings(desk, schedules.read("SCHEDULE", schedule), series, open_ahead)
    if name is not None:
        settings.tournament.CopyFrom(tournament.settings)
        settings.tournament.name = name
    request = pb.CreateRecurrenceRequest(settings=settings, source_tournament_id=tournament.id)
    response = await desk.send(desk.client.recurrences.CreateRecurrence, request)
    dates = await _show(desk, response, _DATES_SHOWN)
    is_a_date = any(date.tournament.id == tournament.id for date in dates)
    if tournament.progress.state == TOURNAMENT_STATE_REGISTERING and not is_a_date:
        note(
            "the tournament that it repeats is not one of these dates, and stays open. If it was "
            f"only a model: handforhand tournament cancel {tournament.id} --refund"
        )


async def list_(
    desk: Desk,
    open_only: Annotated[bool, typer.Option("--open", help="Leave out the stopped.")] = False,
) -> None:
    """List the recurring events, newest first.

    Example: handforhand recurrence list --open
    """
    request = pb.ListRecurrencesRequest(open_only=open_only)
    response = await desk.all_pages(desk.client.recurrences.ListRecurrences, request)
    rows = (
        {
            "Id": each.id,
            "Name": each.settings.tournament.name,
            "Starts": schedules.worded(each.settings.schedule),
            "Entry": entry_cost(each.settings.tournament),
            "State": "stopped" * each.HasField("stop_time"),
        }
        for each in response.recurrences
    )
    none = "Nothing repeats: see `handforhand recurrence create --help`."
    desk.show(response, lambda: listings.rows(rows, none))


async def show(
    desk: Desk,
    recurrence: Named,
    dates: Annotated[
        int, typer.Option(metavar="N", min=1, max=100, help="How many dates to list.")
    ] = _DATES_SHOWN,
) -> None:
    """Show a recurring event's schedule and its dates.

    Example: handforhand recurrence show Friday --dates 12
    """
    await _show(desk, pb.GetRecurrenceResponse(recurrence=await find(desk, recurrence)), dates)


@setting_flags.changed_by
async def edit(
    desk: Desk,
    recurrence: Named,
    *,
    schedule: Annotated[str | None, typer.Option(help=_SCHEDULE)] = None,
    series: Annotated[
        str | None, typer.Option(help='Add each date to this series, or with "" to none.')
    ] = None,
    open_ahead: _OpenAhead = None,
    keep_open_dates: Annotated[
        bool, typer.Option("--keep-open-dates", help="Change only the dates that have not opened.")
    ] = False,
    structure: changes.Structure = None,
    level_minutes: changes.LevelMinutes = None,
    set_: changes.Set = None,
    unset: changes.Unset = None,
    **flags: Any,
) -> None:
    """Change every date that has not started. Those who have entered one are told.

    Example: handforhand recurrence edit Friday --schedule "Thursdays at 19:30" --buy-in 10.00
    """
    found = await find(desk, recurrence)
    _refuse_a_start(flags)
    typed = flags, structure, level_minutes, None, set_, unset
    terms, mask = await changes.asked(desk, found.settings.tournament, *typed)
    settings, was = pb.RecurrenceSettings(tournament=terms), found.settings.schedule
    if schedule is not None:
        settings.schedule.MergeFrom(pb.Schedule(time_zone=was.time_zone, first_date=was.first_date))
        settings.schedule.MergeFrom(schedules.read("--schedule", schedule))
    await _fill(desk, settings, series, open_ahead)
    own = {"schedule": schedule, "series_id": series, "open_ahead": open_ahead}
    paths = [f"tournament.{path}" for path in mask.paths]
    paths += [path for path, given in own.items() if given is not None]
    if not paths:
        raise InvalidField("edit", "needs something to change, such as --schedule or --buy-in")
    request = pb.UpdateRecurrenceRequest(
        recurrence_id=found.id,
        settings=settings,
        update_mask=FieldMask(paths=paths),
        keep_open_dates=keep_open_dates,
    )
    response = await desk.send(desk.client.recurrences.UpdateRecurrence, request)
    for each in response.unchanged_dates:
        warn(f"{each.date} keeps its terms: {each.failure.message}")
    await _show(desk, response, _DATES_SHOWN)


async def stop(desk: Desk, recurrence: Named) -> None:
    """Open no more dates, for good. To pause, edit its --schedule to begin "from" a later date.

    Example: handforhand recurrence stop Friday
    """
    request = pb.StopRecurrenceRequest(recurrence_id=(await find(desk, recurrence)).id)
    response = await desk.send(desk.client.recurrences.StopRecurrence, request)
    await _show(desk, response, 100, "Dates that had opened stay, unless you skip them.")


def date_row(date: pb.RecurrenceDate, zone: str) -> listings.Row:
    """In the schedule's own time."""

    def local(at: Timestamp) -> str:
        return f"{at.ToDatetime(rules_of(zone)):%a %Y-%m-%d %H:%M}" if at.seconds else ""

    state = {
        pb.DATE_STATE_PLANNED: f"opens {local(date.open_time)}",
        pb.DATE_STATE_SKIPPED: "skipped",
    }
    return {
        "Date": date.date,
        "Name": date.name,
        "Starts": local(date.start_time),
        "State": state.get(date.state) or words.state(date.tournament.progress),
        "Id": date.tournament.id,
        "Notes": "changed" * date.changed,
    }


def _refuse_a_start(flags: dict[str, Any]) -> None:
    if flags["start_time"] is not None:
        raise InvalidField("--start-time", "is for one date: give a --schedule")


async def _settings(
    desk: Desk, schedule: pb.Schedule, series: str | None, open_ahead: str | None
) -> pb.RecurrenceSettings:
    """For a new recurrence, without its terms."""
    schedule.time_zone = schedule.time_zone or times.local_zone()
    settings = pb.RecurrenceSettings(schedule=schedule)
    await _fill(desk, settings, series, open_ahead)
    return settings


async def _fill(
    desk: Desk, settings: pb.RecurrenceSettings, series: str | None, open_ahead: str | None
) -> None:
    if series:
        settings.series_id = (await finding.series(desk, series)).id
    if open_ahead is not None:
        settings.open_ahead.FromMilliseconds(times.length("--open-ahead", open_ahead))


async def _show(
    desk: Desk, response: _Response, count: int, footer: str = ""
) -> Sequence[pb.RecurrenceDate]:
    recurrence = response.recurrence
    request = pb.ListDatesRequest(recurrence_id=recurrence.id, page_size=count)
    dates, settings = (await desk.client.recurrences.ListDates(request)).dates, recurrence.settings

    def for_people() -> None:
        say(f"{settings.tournament.name} ({recurrence.id})", schedules.worded(settings.schedule))
        if settings.series_id:
            say(f"In the series {settings.series_id}")
        say(*["Stopped"] * recurrence.HasField("stop_time"), "")
        rows = (date_row(date, settings.schedule.time_zone) for date in dates)
        listings.rows(rows, "It has no dates in the coming year.", footer)

    desk.tell(json_form(response) | {"dates": [*map(json_form, dates)]}, for_people)
    return list(dates)
