import asyncio
import re
from datetime import UTC, datetime, timedelta

import pytest

from handforhand.client import InvalidRequest
from handforhand.engine.recurrence import opening
from handforhand.engine.recurrence.state import Occasion, OccasionSet, Stage
from handforhand.engine.tournament.settings import Settings
from handforhand.kinds import KINDS
from handforhand.kinds.recurrence import RECURRENCES
from handforhand.kinds.tournament import TOURNAMENTS
from handforhand.runtime.journal.keeping import Keeping
from handforhand.runtime.process.running import connect
from handforhand.runtime.process.settings import ServiceSettings
from handforhand.tournament.openings import Openings, proceeding
from handforhand.v1 import calendar_service_pb2 as calendars
from handforhand.v1 import director_service_pb2 as desk
from handforhand.v1 import recurrence_service_pb2 as pb
from handforhand.v1 import series_service_pb2 as seasons
from handforhand.v1 import tournament_pb2
from handforhand.v1 import tournament_service_pb2 as lobby
from tests.e2e.cardroom import eventually, refused

FIRST = datetime.now(UTC).replace(hour=20, minute=0, second=0, microsecond=0) + timedelta(3)
SCHEDULE = {"weekdays": [FIRST.isoweekday()], "time_of_day": "20:00", "time_zone": "UTC"}


def day(week):
    return f"{FIRST + timedelta(weeks=week):%Y-%m-%d}"


async def weekly(room, name, **more):
    settings = {"tournament": {"name": name, "buy_in": 1000}, "schedule": SCHEDULE} | more
    request = pb.CreateRecurrenceRequest(settings=settings)
    return (await room.recurrences.CreateRecurrence(request)).recurrence.id


async def dates(room, id):
    request = pb.ListDatesRequest(recurrence_id=id, page_size=3)
    return (await room.recurrences.ListDates(request)).dates


async def named(room, name):
    request = lobby.ListTournamentsRequest(name=name)
    return [each.id for each in (await room.tournaments.ListTournaments(request)).tournaments]


async def new_series(room):
    request = seasons.CreateSeriesRequest(settings={"name": "Season of dates"})
    return (await room.series.CreateSeries(request)).series.id


async def rounds(room, series):
    request = seasons.GetSeriesRequest(series_id=series)
    return list((await room.series.GetSeries(request)).series.tournament_ids)


async def has_opened(room, id):
    return (await dates(room, id))[0].tournament.id


def entries(file):
    """Each as a dict, by its UID."""
    blocks = re.findall(r"BEGIN:VEVENT\r\n(.*?)\r\nEND:VEVENT", file.content, re.S)
    lines = (block.replace("\r\n ", "").split("\r\n") for block in blocks)
    return {each["UID"]: each for each in (dict(x.split(":", 1) for x in its) for its in lines)}


async def test_the_worker_opens_a_date_when_its_time_comes_and_adds_it_to_the_series(room):
    series = await new_series(room)
    ahead = FIRST - datetime.now(UTC) - timedelta(seconds=1.5)
    id = await weekly(room, "By the worker", series_id=series, open_ahead=ahead)
    tournament = await eventually(lambda: has_opened(room, id))
    first, second, _ = await dates(room, id)
    assert (first.tournament.recurrence_id, first.start_time.ToDatetime(UTC)) == (id, FIRST)
    assert (second.date, second.state) == (day(1), pb.DATE_STATE_PLANNED)
    assert await named(room, "By the worker") == await rounds(room, series) == [tournament]

    following = await new_series(room)
    request = pb.UpdateRecurrenceRequest(recurrence_id=id, settings={"series_id": following})
    await room.recurrences.UpdateRecurrence(request)
    assert (await rounds(room, series), await rounds(room, following)) == ([], [tournament])


async def test_a_service_that_dies_while_it_opens_a_date_leaves_one_tournament(room, stack):
    """It has marked three, and made the tournament of one. Another's start then passes."""
    series = await new_series(room)
    later = {"series_id": series, "open_ahead": timedelta(hours=1)}
    marked, made = await weekly(room, "Marked", **later), await weekly(room, "Made", **later)

    missed = await weekly(room, "Missed", **later)
    too_late = OccasionSet(Occasion(day(0), Stage.OPENING, 1000, Settings("Missed")))

    class Dying(Openings):
        async def settle(self, *_):
            raise ConnectionAbortedError

    async with connect(ServiceSettings(stack.redis_url, stack.redis_url, stack.secret)) as node:
        keeping = Keeping(node, KINDS)
        dying = Dying(keeping.keep(RECURRENCES), keeping.keep(TOURNAMENTS), node)
        for id in marked, made:
            await dying.recurrences.run(id, proceeding(lambda a: opening.open_now(a, day(0))))
        await dying.recurrences.run(missed, proceeding(lambda a: a.recurrence.record(too_late)))
        with pytest.raises(ConnectionAbortedError):
            await dying.finish(made)

    opened = [await eventually(lambda id=id: has_opened(room, id)) for id in (marked, made)]
    assert await named(room, "Marked") + await named(room, "Made") == opened
    assert sorted(await rounds(room, series)) == sorted(opened)

    async def is_given_up():
        return (await dates(room, missed))[0].date == day(1)

    await eventually(is_given_up)
    assert await named(room, "Missed") == []


async def test_the_next_date_moves_on_as_dates_are_opened_and_played(room):
    source = await room.create(name="Repeated", start_time=FIRST)
    request = pb.CreateRecurrenceRequest(
        request_id="again", source_tournament_id=source, settings={"schedule": SCHEDULE}
    )
    one, other = await asyncio.gather(*(room.recurrences.CreateRecurrence(request) for _ in "12"))
    id, player = one.recurrence.id, await room.player("next-ada")
    assert (one, await named(room, "Repeated")) == (other, [source])

    async def next_date():
        found = await player.recurrences.GetNextDate(pb.GetNextDateRequest(recurrence_id=id))
        return found.date.date, found.date.tournament.id, found.playing_tournament_id

    assert await next_date() == (day(0), source, "")
    await room.enter(source, "next-ada", "next-bo")
    await room.director.StartTournament(desk.StartTournamentRequest(tournament_id=source))
    assert await next_date() == (day(1), "", source)
    with refused("DATE_STARTED"):
        await room.recurrences.SkipDate(pb.SkipDateRequest(recurrence_id=id, date=day(0)))

    request = pb.OpenDateRequest(recurrence_id=id, date=day(1))
    opened = await asyncio.gather(*(room.recurrences.OpenDate(request) for _ in range(3)))
    (second,) = {each.date.tournament.id for each in opened}
    await room.director.CancelTournament(
        desk.CancelTournamentRequest(tournament_id=source, cancellation=desk.CANCELLATION_REFUND)
    )
    assert await next_date() == (day(1), second, "")

    await room.recurrences.StopRecurrence(pb.StopRecurrenceRequest(recurrence_id=id))
    assert [each.date for each in await dates(room, id)] == [day(0), day(1)]
    listed = await room.recurrences.ListRecurrences(pb.ListRecurrencesRequest(open_only=True))
    assert id not in [each.id for each in listed.recurrences]


async def test_an_open_date_is_changed_skipped_and_restored_and_its_calendar_follows(room):
    id = await weekly(room, "Open date")
    uid, seen = f"{id}-{day(0)}@handforhand", []

    async def in_the_calendar():
        request = calendars.GetRecurrenceCalendarRequest(recurrence_id=id)
        entry = entries((await room.calendars.GetRecurrenceCalendar(request)).file)[uid]
        seen.append(int(entry["SEQUENCE"]))
        return entry["DTSTART"][9:13], entry["STATUS"]

    def change(**settings):
        request = pb.UpdateDateRequest(recurrence_id=id, date=day(0), settings=settings)
        return room.recurrences.UpdateDate(request)

    first = await has_opened(room, id)
    await room.enter(first, "date-ada")
    assert await in_the_calendar() == ("2000", "CONFIRMED")
    with refused("SETTING_FIXED"):
        await change(buy_in=2000)
    changed = await change(start_time=FIRST + timedelta(hours=1))
    assert changed.date.tournament.id == first
    assert await in_the_calendar() == ("2100", "CONFIRMED")

    skip = pb.SkipDateRequest(request_id="skip", recurrence_id=id, date=day(0))
    skipped = (await room.recurrences.SkipDate(skip)).date
    assert skipped.state == pb.DATE_STATE_SKIPPED
    assert skipped.tournament.progress.state == tournament_pb2.TOURNAMENT_STATE_CANCELLED
    assert await in_the_calendar() == ("2100", "CANCELLED")

    await room.recurrences.RestoreDate(pb.RestoreDateRequest(recurrence_id=id, date=day(0)))
    second = (await room.recurrences.SkipDate(skip)).date  # a late repeat
    assert second.state == pb.DATE_STATE_OPENED
    assert second.tournament.id != first
    assert await in_the_calendar() == ("2000", "CONFIRMED")
    assert seen == sorted(set(seen))
    request = calendars.GetTournamentCalendarRequest(tournament_id=second.tournament.id)
    alone = entries((await room.calendars.GetTournamentCalendar(request)).file)
    assert int(alone[uid]["SEQUENCE"]) == seen[-1]


async def test_an_edit_reaches_every_date_but_reprices_none_that_was_paid_for(room):
    id = await weekly(room, "Edited")

    async def edit(time_of_day, keep_open_dates=False, **tournament):
        settings = {"tournament": tournament, "schedule": {"time_of_day": time_of_day}}
        request = pb.UpdateRecurrenceRequest(
            recurrence_id=id, settings=settings, keep_open_dates=keep_open_dates
        )
        refusals = (await room.recurrences.UpdateRecurrence(request)).unchanged_dates
        seen = [f"{d.name} {d.start_time.ToDatetime():%H:%M}" for d in await dates(room, id)]
        return seen[:2], [(each.date, each.failure.reason) for each in refusals]

    assert await edit("19:30", name="Renamed") == (["Renamed 19:30"] * 2, [])
    assert await edit("19:00", True, name="Later") == (["Renamed 19:30", "Later 19:00"], [])
    await room.enter(await has_opened(room, id), "edit-ada")
    fixed = [(day(0), "SETTING_FIXED")]
    assert await edit("18:00", buy_in=2000) == (["Renamed 18:00", "Later 18:00"], fixed)
    with pytest.raises(InvalidRequest, match="series_id is not"):
        await weekly(room, "Lost", series_id="l" + "0" * 16)


async def test_a_calendar_file_keeps_a_name_as_text_in_short_lines_and_takes_no_token(room):
    name = "Finale; à Noël, \\n END:VEVENT " + "♠" * 60
    id = await room.create(name=name, start_time=FIRST)

    async def file(tournament=id, site_url="https://poker.example.com"):
        request = calendars.GetTournamentCalendarRequest(
            tournament_id=tournament, site_url=site_url
        )
        return (await room.calendars.GetTournamentCalendar(request)).file

    made = await file()
    assert made.file_name == "finale-à-noël-n-end-vevent.ics"
    assert max(len(line.encode()) for line in made.content.split("\r\n")) <= 75
    entry = entries(made)[f"{id}@handforhand"]
    assert entry["SUMMARY"] == r"Finale\; à Noël\, \\n END:VEVENT " + "♠" * 60
    assert entry["URL"] == f"https://poker.example.com/#/tournament/{id}"
    for site in "https://a.example/#/join/secret", "https://a.example\r\nX:1", "javascript:1":
        with pytest.raises(InvalidRequest, match="site_url"):
            await file(site_url=site)
    with refused("NO_START_TIME"):
        await file(await room.create())
