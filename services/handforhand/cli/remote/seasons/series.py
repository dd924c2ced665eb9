"""Creating and changing series."""

import re
from collections.abc import Iterator
from typing import Annotated, Any

import typer

from handforhand.cli.printing import counted, say
from handforhand.cli.remote.calling import finding
from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.showing import listings, words
from handforhand.engine.refusals import InvalidField, Missing, Refusal
from handforhand.engine.series.settings import Formula
from handforhand.v1 import series_service_pb2 as pb
from handforhand.v1.tournament_pb2 import TournamentState

Named = Annotated[str, typer.Argument(help="Its id, or its name.")]

_Tournaments = Annotated[list[str], typer.Argument(help="One or more ids or names.")]
_Formula = Annotated[
    str | None,
    typer.Option(
        help="What place k of n is worth: linear (n - k + 1), square-root (10 x the root of "
        "n / k), top-third (they share n points), or fixed (see --place-points).",
        show_default="linear",
    ),
]
_PlacePoints = Annotated[
    str | None, typer.Option(metavar="10,6,4", help="Fixed points, from first place down.")
]
_BestResults = Annotated[
    int | None,
    typer.Option(metavar="N", help="Count only each player's best N.", show_default="0, for all"),
]
_AttendancePoints = Annotated[int | None, typer.Option(metavar="N", help="Added for playing.")]
_KnockoutPoints = Annotated[int | None, typer.Option(metavar="N", help="Added for each knockout.")]


async def create(
    desk: Desk,
    name: Annotated[str, typer.Option(help="What it is called.")],
    formula: _Formula = None,
    place_points: _PlacePoints = None,
    best_results: _BestResults = None,
    attendance_points: _AttendancePoints = None,
    knockout_points: _KnockoutPoints = None,
) -> None:
    """Begin a series, such as a season. Then `series add` its tournaments.

    Example: handforhand series create --name "Winter League" --formula square-root --best-results 8
    """
    given = _given(name, formula, place_points, best_results, attendance_points, knockout_points)
    request = pb.CreateSeriesRequest(settings=pb.SeriesSettings(**given))
    response = await desk.send(desk.client.series.CreateSeries, request)
    desk.show(response, lambda: _describe(response.series))


async def edit(
    desk: Desk,
    series: Named,
    name: Annotated[str | None, typer.Option(help="What it is called.")] = None,
    formula: _Formula = None,
    place_points: _PlacePoints = None,
    best_results: _BestResults = None,
    attendance_points: _AttendancePoints = None,
    knockout_points: _KnockoutPoints = None,
) -> None:
    """Rename a series, or change how it scores. Its past tournaments are scored again.

    Example: handforhand series edit "Winter League" --place-points 10,6,4,3,2,1
    """
    given = _given(name, formula, place_points, best_results, attendance_points, knockout_points)
    if not given:
        raise Refusal("say what to change, such as --name: see `handforhand series edit --help`")
    id = (await finding.series(desk, series)).id
    request = pb.UpdateSeriesRequest(series_id=id, settings=pb.SeriesSettings(**given))
    request.update_mask.paths.extend(given)
    response = await desk.send(desk.client.series.UpdateSeries, request)
    desk.show(response, lambda: _describe(response.series))


async def list_(desk: Desk) -> None:
    """List the series, newest first.

    Example: handforhand series list
    """
    response = await desk.all_pages(desk.client.series.ListSeries, pb.ListSeriesRequest())
    rows = (
        {"Id": each.id, "Name": each.settings.name, "Tournaments": str(len(each.tournament_ids))}
        for each in response.series
    )
    desk.show(response, lambda: listings.rows(rows, "There is no series."))


async def show(desk: Desk, series: Named) -> None:
    """Say how a series scores, and list its tournaments.

    Example: handforhand series show "Winter League"
    """
    response = await _with_rounds(desk, await finding.series(desk, series))
    response.ClearField("standings")
    response.ClearField("next_page_token")

    def for_people() -> None:
        _describe(response.series)
        say("")
        listings.rows(map(_round_row, response.rounds), "Add some with `handforhand series add`.")

    desk.show(response, for_people)


async def add(desk: Desk, series: Named, tournaments: _Tournaments) -> None:
    """Put tournaments in a series, before or after they are played.

    Example: handforhand series add "Winter League" "Week 1" "Week 2"
    """
    id = (await finding.series(desk, series)).id
    found = [await finding.tournament(desk, named) for named in tournaments]
    request = pb.AddToSeriesRequest(series_id=id, tournament_ids=[each.id for each in found])
    response = await desk.send(desk.client.series.AddToSeries, request)
    added = (f"{each.settings.name} ({each.id}) is in it." for each in found)
    desk.show(response, lambda: say(_heading(response.series), *dict.fromkeys(added)))


async def remove(desk: Desk, series: Named, tournaments: _Tournaments) -> None:
    """Take tournaments out of a series, with their points.

    Example: handforhand series remove "Winter League" "Week 2"
    """
    found = await finding.series(desk, series)
    unwanted = [await _id_within(desk, found, named) for named in tournaments]
    request = pb.RemoveFromSeriesRequest(series_id=found.id, tournament_ids=unwanted)
    response = await desk.send(desk.client.series.RemoveFromSeries, request)
    desk.show(response, lambda: say(_heading(response.series)))


async def delete(
    desk: Desk,
    series: Named,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Delete a series. Its tournaments stay.

    Example: handforhand series delete "Winter League"
    """
    found = await finding.series(desk, series)
    named = f"{found.settings.name!r} ({found.id})"
    if not yes:
        desk.confirm(f"Delete the series {named}? Its tournaments stay.")
    response = await desk.client.series.DeleteSeries(pb.DeleteSeriesRequest(series_id=found.id))
    desk.show(response, lambda: say(f"Deleted {named}."))


def scoring(settings: pb.SeriesSettings) -> str:
    def parts() -> Iterator[str]:
        fixed = ", ".join(map(str, settings.place_points))
        yield f"Points: {fixed or words.word(pb.PointFormula, settings.formula)}"
        if settings.attendance_points:
            yield f"{settings.attendance_points:,} more for playing"
        if settings.knockout_points:
            yield f"{settings.knockout_points:,} more for each knockout"

    best = f" The best {settings.best_results} of each player's results count."
    return f"{'; '.join(parts())}.{best * bool(settings.best_results)}"


def _given(
    name: str | None,
    formula: str | None,
    place_points: str | None,
    best_results: int | None,
    attendance_points: int | None,
    knockout_points: int | None,
) -> dict[str, Any]:
    """The settings that the command names, as the API has them."""
    settings = {
        "name": name,
        "formula": None if formula is None else _read_formula(formula),
        "place_points": None if place_points is None else _read_points(place_points),
        "best_results": best_results,
        "attendance_points": attendance_points,
        "knockout_points": knockout_points,
    }
    return {field: value for field, value in settings.items() if value is not None}


def _read_formula(typed: str) -> str:
    known = {each.value.replace("_", "-"): each for each in Formula}
    if formula := known.get(typed.lower().replace("_", "-")):
        return f"POINT_FORMULA_{formula.name}"
    raise InvalidField("formula", f"must be one of {', '.join(known)}, not {typed!r}")


def _read_points(typed: str) -> list[int]:
    if not re.fullmatch(r"[0-9]{1,9}(, ?[0-9]{1,9})*", typed):
        raise InvalidField("place_points", f"must be whole numbers such as 10,6,4, not {typed!r}")
    return list(map(int, typed.split(",")))


async def _with_rounds(desk: Desk, series: pb.Series) -> pb.ListSeriesStandingsResponse:
    request = pb.ListSeriesStandingsRequest(series_id=series.id, page_size=1)
    return await desk.client.series.ListSeriesStandings(request)


async def _id_within(desk: Desk, series: pb.Series, named: str) -> str:
    if named in series.tournament_ids:  # which needs neither the tournament nor the standings
        return named
    rounds = (await _with_rounds(desk, series)).rounds
    found = [each for each in rounds if each.name.casefold() == named.casefold()]
    advice = f"see `handforhand series show {series.id}`"
    if not found:
        raise Missing(f"{series.settings.name!r} has no tournament {named!r}: {advice}")
    if len(found) > 1:
        raise Refusal(f"{len(found)} are named {named!r}, so give an id: {advice}")
    return found[0].tournament_id


def _heading(series: pb.Series) -> str:
    size = counted(len(series.tournament_ids), "tournament")
    return f"{series.settings.name} ({series.id}) has {size}."


def _describe(series: pb.Series) -> None:
    say(_heading(series), scoring(series.settings))


def _round_row(of: pb.Round) -> listings.Row:
    return {
        "Id": of.tournament_id,
        "Name": of.name,
        "Starts": words.when(of.start_time),
        "State": "deleted" if of.deleted else words.word(TournamentState, of.state),
        "Players": words.figure(of.players),
    }
