"""What has happened in a tournament."""

from enum import StrEnum
from typing import Annotated

import typer

from handforhand.cli.printing import say
from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.showing import commentary, words
from handforhand.v1 import tournament_service_pb2 as pb
from handforhand.v1.tournament_pb2 import Tournament


class Topic(StrEnum):
    MOVES = "moves"
    ELIMINATIONS = "eliminations"
    DIRECTOR = "director"
    COURSE = "course"


async def log(
    desk: Desk,
    tournament: Tournament,
    topic: Annotated[Topic | None, typer.Option(help="Only the lines about this.")] = None,
) -> None:
    """List what has happened, oldest first: moves made and dropped, eliminations, commands.

    Example: handforhand tournament log Friday --topic moves
    """
    request = pb.ListLogLinesRequest(tournament_id=tournament.id, page_size=200)
    if topic:
        request.topic = pb.LogTopic.Value(f"LOG_TOPIC_{topic.name}")
    response = await desk.all_pages(desk.client.tournaments.ListLogLines, request)
    lines = (
        f"{words.when(line.time)}  {told}"
        for line in reversed(response.lines)
        for told in commentary.in_the_log(line, tournament.settings.currency)
    )
    desk.show(response, lambda: say(*lines) if response.lines else say("There are no lines."))
