"""Calendar files."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from handforhand.cli.printing import say
from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.seasons import recurrences
from handforhand.engine.refusals import InvalidField
from handforhand.v1 import calendar_service_pb2 as pb
from handforhand.v1.tournament_pb2 import Tournament

_Output = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", metavar="FILE", help="Where to write it.", show_default="print it"
    ),
]
_Site = Annotated[
    str,
    typer.Option(
        envvar="HANDFORHAND_PUBLIC_URL",
        metavar="URL",
        help="Where the web app is, for a link in each entry.",
        show_default="no link",
    ),
]


async def of_tournament(
    desk: Desk, tournament: Tournament, output: _Output = None, site_url: _Site = ""
) -> None:
    """Write a calendar file with the tournament's start. It holds no token.

    Example: handforhand tournament calendar Friday --output friday.ics
    """
    request = pb.GetTournamentCalendarRequest(tournament_id=tournament.id, site_url=site_url)
    _write(desk, await desk.client.calendars.GetTournamentCalendar(request), output)


async def of_recurrence(
    desk: Desk, recurrence: recurrences.Named, output: _Output = None, site_url: _Site = ""
) -> None:
    """Write a calendar file with the dates of the next six months. It holds no token.

    Example: handforhand recurrence calendar Friday --output fridays.ics
    """
    id = (await recurrences.find(desk, recurrence)).id
    request = pb.GetRecurrenceCalendarRequest(recurrence_id=id, site_url=site_url)
    _write(desk, await desk.client.calendars.GetRecurrenceCalendar(request), output)


def _write(
    desk: Desk,
    response: pb.GetTournamentCalendarResponse | pb.GetRecurrenceCalendarResponse,
    output: Path | None,
) -> None:
    """As bytes, since the format fixes the encoding and the ends of lines."""
    content = response.file.content.encode()
    if output is None:
        desk.show(response, lambda: sys.stdout.buffer.write(content))
        return
    try:
        output.write_bytes(content)
    except OSError as error:
        raise InvalidField(
            "--output", f"cannot be written: {str(error.strerror).lower()}"
        ) from None
    desk.show(response, lambda: say(f"Wrote {output}."))
