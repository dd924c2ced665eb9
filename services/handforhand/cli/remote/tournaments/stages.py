"""An event's stages, for the commands that show or read it as one thing."""

from handforhand.cli.printing import counted, money
from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.calling.finding import Event
from handforhand.cli.remote.showing import listings, words
from handforhand.v1 import tournament_pb2 as pb
from handforhand.v1.settings_pb2 import StageSettings
from handforhand.v1.tournament_service_pb2 import ListStagesRequest, ListStagesResponse


async def listed(desk: Desk, tournament: pb.Tournament) -> ListStagesResponse:
    if not tournament.HasField("stage"):
        return ListStagesResponse()
    return await desk.client.tournaments.ListStages(ListStagesRequest(tournament_id=tournament.id))


def is_whole(event: Event) -> bool:
    """Whether it stands for earlier stages too."""
    return isinstance(event, pb.Tournament) and event.stage.kind == pb.STAGE_KIND_LAST


async def ids_in(desk: Desk, event: Event) -> list[str]:
    """Of all its stages in order, if it is a whole event that has some. Or else its own."""
    if isinstance(event, pb.Tournament) and is_whole(event):
        return [stage.tournament_id for stage in (await listed(desk, event)).stages]
    return [event.id]


def print_stages(tournament: pb.Tournament, whole: ListStagesResponse) -> None:
    settings = tournament.settings
    left = f", of which {whole.players_left:,} are left" * bool(whole.players_left)
    footer = (
        f"{whole.name} has {counted(whole.entries, 'entry', 'entries')}{left}, and a prize pool "
        f"of {money(whole.prize_pool, settings.currency)}."
    )
    listings.rows(map(_row, whole.stages, settings.stages), footer=footer)


def _row(stage: pb.Stage, terms: StageSettings) -> listings.Row:
    return {
        "Id": stage.tournament_id,
        "Name": stage.name,
        "State": words.stage_state(stage) or words.word(pb.TournamentState, stage.state),
        "Starts": words.when(stage.start_time),
        "Entries": f"{stage.entries:,}",
        "Survivors": words.figure(stage.survivors),
        "Chips in": words.figure(stage.chips_in),
        "Chips out": words.figure(stage.chips_out),
        "Notes": _ending(terms),
    }


def _ending(terms: StageSettings) -> str:
    ways = {
        f"after level {terms.end_level}": terms.end_level,
        f"at {terms.end_basis_points / 100:g}% left": terms.end_basis_points,
        "at one winner a table": terms.shootout,
    }
    ending = " or ".join(way for way, holds in ways.items() if holds)
    return ending and f"ends {ending}"
