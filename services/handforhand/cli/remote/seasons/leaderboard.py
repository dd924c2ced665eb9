"""A series' standings: for people, for scripts and for a spreadsheet."""

import csv
import io
from typing import Annotated, Final

import typer

from handforhand.cli.export.sheets import as_text
from handforhand.cli.printing import counted
from handforhand.cli.remote.calling import arguments, finding
from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.seasons.series import Named, scoring
from handforhand.cli.remote.showing import listings, words
from handforhand.engine.refusals import InvalidField
from handforhand.v1 import series_service_pb2 as pb

_HEADINGS: Final = ("rank", "player_id", "display_name", "points", "played", "wins", "knockouts")


async def standings(
    desk: Desk,
    series: Named,
    top: arguments.Top = None,
    as_csv: Annotated[
        bool, typer.Option("--csv", help="Print CSV, with a column for each tournament's points.")
    ] = False,
) -> None:
    """Rank the players, by the results of the series' tournaments as they stand now.

    Example: handforhand series standings "Winter League" --csv > winter.csv
    """
    if as_csv and desk.as_json:
        raise InvalidField("--csv", "cannot go with --json")
    id, client = (await finding.series(desk, series)).id, desk.client
    request = pb.ListSeriesStandingsRequest(series_id=id, page_size=200)
    whole, *rest = [page async for page in client.pages(client.series.ListSeriesStandings, request)]
    whole.standings.extend(standing for page in rest for standing in page.standings)
    del whole.standings[top or len(whole.standings) :]
    whole.ClearField("next_page_token")
    if as_csv:
        typer.echo(_sheet(whole), nl=False)
    else:
        desk.show(whole, lambda: _print(whole))


def _print(board: pb.ListSeriesStandingsResponse) -> None:
    rows = (
        {
            "Rank": str(each.rank),
            "Player": each.player_id,
            "Name": "" if each.display_name == each.player_id else each.display_name,
            "Points": f"{each.points:,.2f}",
            "Played": str(len(each.results)),
            "Wins": words.figure(each.wins),
            "Knockouts": words.figure(each.knockouts),
        }
        for each in board.standings
    )
    played = sum(bool(each.players) for each in board.rounds)
    footer = f"After {played} of {counted(len(board.rounds), 'tournament')}."
    if deleted := sum(each.deleted for each in board.rounds):
        footer += f" {deleted} deleted, and so not scored."
    footer += f" {scoring(board.series.settings)}"
    listings.rows(rows, "None of its tournaments has a result yet.", footer)


def _sheet(board: pb.ListSeriesStandingsResponse) -> bytes:
    rounds, text = [each for each in board.rounds if each.players], io.StringIO()
    titles = (as_text(f"{each.name} {each.start_time.ToDatetime():%Y-%m-%d}") for each in rounds)
    sheet = csv.writer(text)
    sheet.writerow([*_HEADINGS, *titles])
    for each in board.standings:
        points = {result.tournament_id: f"{result.points:.2f}" for result in each.results}
        who = as_text(each.player_id), as_text(each.display_name)
        figures = f"{each.points:.2f}", len(each.results), each.wins, each.knockouts
        sheet.writerow([each.rank, *who, *figures, *(points.get(r.tournament_id) for r in rounds)])
    return text.getvalue().encode("utf-8-sig")  # or Excel reads it in the system's old encoding
