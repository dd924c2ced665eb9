"""Changing a tournament's settings, or opening another with them."""

from typing import Annotated, Any

import typer

from handforhand.cli import times
from handforhand.cli.printing import say
from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.calling.previews import Why, give_for
from handforhand.cli.remote.records import metadata as labels
from handforhand.cli.remote.showing.effects import print_consequences, print_headline
from handforhand.cli.remote.tournaments import changes, setting_flags
from handforhand.cli.remote.tournaments.overview import print_differences, print_overview
from handforhand.engine.refusals import InvalidField
from handforhand.v1.director_service_pb2 import Effect, UpdateTournamentRequest
from handforhand.v1.tournament_pb2 import Tournament
from handforhand.v1.tournament_service_pb2 import CloneTournamentRequest


@setting_flags.changed_by
async def edit(
    desk: Desk,
    tournament: Tournament,
    why: Why,
    *,
    structure: changes.Structure = None,
    level_minutes: changes.LevelMinutes = None,
    target: changes.Target = None,
    set_: changes.Set = None,
    unset: changes.Unset = None,
    **flags: Any,
) -> None:
    """Rename or postpone a tournament, or change any setting that is still fair to change.

    Entrants are told. Its price is fixed once somebody has entered, and most else at the start.

    Examples:

    handforhand tournament edit Friday --name "Friday Turbo" --start-time 20:30

    handforhand tournament edit Friday --max-players 18 --set timing.action_time=30s --preview
    """
    typed = flags, structure, level_minutes, target, set_, unset
    settings, mask = await changes.asked(desk, tournament.settings, *typed)
    if not mask.paths:
        raise InvalidField("edit", "needs something to change, such as --name or --start-time")
    request = UpdateTournamentRequest(
        tournament_id=tournament.id, settings=settings, update_mask=mask
    )
    intent = "edit", tournament.id, typed  # "in 10 min" is another time at each run
    _, response = await give_for(
        desk, why, lambda c: c.director.UpdateTournament, intent, lambda: request
    )
    desk.show(response, lambda: _print_edit(tournament, response.effect, why))


@setting_flags.changed_by
async def clone(
    desk: Desk,
    tournament: Tournament,
    *,
    structure: changes.Structure = None,
    level_minutes: changes.LevelMinutes = None,
    target: changes.Target = None,
    set_: changes.Set = None,
    unset: changes.Unset = None,
    external_id: labels.ExternalId = "",
    metadata: labels.Pairs = None,
    preview: Annotated[
        bool, typer.Option("--preview", help="Show what it would open, and stop there.")
    ] = False,
    **flags: Any,
) -> None:
    """Open a tournament with the settings of another, which may have ended.

    Unless you say otherwise, "Week 3" gives "Week 4", on the next such weekday at the same time.

    Examples:

    handforhand tournament clone Friday

    handforhand tournament clone Friday --name Saturday --start-time 19:30 --buy-in 10.00
    """
    typed = flags, structure, level_minutes, target, set_, unset
    settings, mask = await changes.asked(desk, tournament.settings, *typed)
    request = CloneTournamentRequest(
        source_tournament_id=tournament.id,
        settings=settings,
        update_mask=mask,
        time_zone=times.local_zone(),
        external_id=external_id,
        metadata=labels.read(metadata),
        validate_only=preview,
    )
    call = desk.client.tournaments.CloneTournament
    intent = "clone", tournament.id, typed, external_id, metadata
    response = await (call(request) if preview else desk.send(call, request, intent))
    desk.show(response, lambda: print_overview(response.tournament))


def _print_edit(before: Tournament, effect: Effect, why: Why) -> None:
    if not effect.changed_settings:
        say("Its settings are already so.")
        return
    print_headline(why, f"Changed: {', '.join(effect.changed_settings)}.")
    print_differences(before, effect.tournament)
    print_consequences(effect, why)
