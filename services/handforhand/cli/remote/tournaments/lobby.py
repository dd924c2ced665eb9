"""Creating tournaments, and looking at them."""

import copy
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from handforhand.cli import event_file
from handforhand.cli.printing import counted, money, say
from handforhand.cli.remote.calling import arguments, filters, finding
from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.records import metadata as labels
from handforhand.cli.remote.showing import listings, words
from handforhand.cli.remote.showing.json_form import json_form
from handforhand.cli.remote.tournaments import setting_flags, stages
from handforhand.cli.remote.tournaments.overview import entry_cost, print_overview
from handforhand.cli.remote.tournaments.setting_flags import option
from handforhand.client import intents
from handforhand.engine.money import currencies
from handforhand.engine.refusals import InvalidField
from handforhand.v1 import tournament_service_pb2 as pb
from handforhand.v1.settings_pb2 import TournamentSettings
from handforhand.v1.table_pb2 import TABLE_STATE_STOPPED, Table, TableState
from handforhand.v1.table_service_pb2 import GetTableRequest, ListTablesRequest
from handforhand.v1.tournament_pb2 import DEAL_STATE_STRUCK, Tournament, TournamentState

EventFile = Annotated[
    str, typer.Argument(help="An EVENT.toml; or a sheet of blinds; or turbo, regular or deep.")
]
Structure = Annotated[str | None, option("A sheet of blinds, or a preset.")]
LevelMinutes = Annotated[
    float | None,
    option("The length of a preset's levels, or of those to which a sheet gives none.", "M"),
]


@setting_flags.taken_by
async def create(
    desk: Desk,
    file: EventFile = "regular",
    *,
    structure: Structure = None,
    level_minutes: LevelMinutes = None,
    target: Annotated[str | None, option("Make it a satellite to this tournament.")] = None,
    external_id: labels.ExternalId = "",
    metadata: labels.Pairs = None,
    **flags: Any,
) -> None:
    """Open a tournament for registration.

    Examples:

    handforhand tournament create examples/events/freezeout.toml --name Friday

    handforhand tournament create turbo --name Quick --buy-in 20.00 --start-time "in 10 min"
    """
    settings = described(desk, file, structure, level_minutes, flags)
    if target is not None or settings.HasField("satellite"):
        if not (target := target or settings.satellite.target_tournament_id):
            raise InvalidField("--target", "must name the tournament whose seats this one awards")
        settings.satellite.target_tournament_id = (await finding.tournament(desk, target)).id
    request = pb.CreateTournamentRequest(
        settings=settings, external_id=external_id, metadata=labels.read(metadata)
    )
    intent = _intent(request, file, flags["start_time"])
    if not desk.outbox.recall(intent) and 0 < settings.start_time.seconds < time.time():
        raise InvalidField("start_time", f"is in the past: {words.when(settings.start_time)}")
    response = await desk.send(desk.client.tournaments.CreateTournament, request, intent)
    whole = await stages.listed(desk, response.tournament)
    desk.show(response, lambda: print_overview(response.tournament, whole))


def described(
    desk: Desk, file: str, structure: str | None, level_minutes: float | None, flags: dict[str, Any]
) -> TournamentSettings:
    path = Path(file)
    keys = setting_flags.as_keys(flags | {"structure": structure, "level_minutes": level_minutes})
    if event_file.is_one(file):
        desk.wording.file, desk.wording.overridden = file, keys
        settings = event_file.load(path, keys)
    else:
        settings = event_file.described_by({"name": path.stem, "structure": file} | keys)
    desk.wording.currency = settings.currency or currencies.USUAL
    return settings


async def list_(
    desk: Desk,
    open_only: arguments.OpenOnly = False,
    player: Annotated[str, typer.Option(help="Only those that this player has entered.")] = "",
    state: filters.States = None,
    external_id: filters.ExternalId = "",
    metadata: filters.Pairs = None,
    created_from: filters.CreatedFrom = "",
    created_before: filters.CreatedBefore = "",
    starts_from: Annotated[str, filters.time_option("Only those that start then or later.")] = "",
    starts_before: Annotated[str, filters.time_option("Only those that start before then.")] = "",
) -> None:
    """List the tournaments, newest first.

    Examples:

    handforhand tournament list --open

    handforhand tournament list --state finished --metadata campaign=spring --starts-from 2030-01-01
    """
    request = pb.ListTournamentsRequest(
        open_only=open_only,
        entered_by=player,
        states=filters.states(TournamentState, state),
        external_id=external_id,
        metadata=labels.read(metadata),
        min_create_time=filters.moment("created_from", created_from),
        max_create_time=filters.moment("created_before", created_before),
        min_start_time=filters.moment("starts_from", starts_from),
        max_start_time=filters.moment("starts_before", starts_before),
    )
    response = await desk.all_pages(desk.client.tournaments.ListTournaments, request)
    rows = map(_tournament_row, _by_event(response.tournaments))
    desk.show(response, lambda: listings.rows(rows, "No tournaments were found."))


async def show(desk: Desk, tournament: Tournament) -> None:
    """Show how a tournament stands, its terms, any deal, and any stages of its event.

    Example: handforhand tournament show Friday
    """
    whole = await stages.listed(desk, tournament)
    facts = json_form(pb.GetTournamentResponse(tournament=tournament))
    facts |= {"stages": list(map(json_form, whole.stages))} if whole.stages else {}
    desk.tell(facts, lambda: print_overview(tournament, whole))


async def steps(desk: Desk, tournament: Tournament) -> None:
    """List the levels and breaks.

    Example: handforhand tournament steps Friday
    """
    in_play = tournament.progress.HasField("clock") and not tournament.HasField("end_time")
    now = tournament.progress.clock.step if in_play else None
    rows = listings.steps(tournament.settings.steps, now)
    desk.show(pb.GetTournamentResponse(tournament=tournament), lambda: listings.rows(rows))


async def standings(
    desk: Desk,
    tournament: Tournament,
    top: arguments.Top = None,
) -> None:
    """List the entries: those still in by their stacks, then the others by their places.

    Example: handforhand tournament standings Friday --top 10
    """
    call = desk.client.tournaments.ListStandings
    request = pb.ListStandingsRequest(tournament_id=tournament.id, page_size=top or 1000)
    response = await (call(request) if top else desk.all_pages(call, request))
    rows = (listings.entry(entry, tournament.settings.currency) for entry in response.entries)
    footer, none = words.status(tournament.progress), "Nobody has entered."
    if tournament.stage.awaited_tournament_ids:
        footer = none = "Each earlier stage's entries come here when it ends."
    desk.show(response, lambda: listings.rows(rows, none, footer))


async def tables(desk: Desk, tournament: Tournament, number: arguments.OneTable = None) -> None:
    """List the tables in play, or show the seats and the hand at one.

    Example: handforhand tournament tables Friday --table 2
    """
    if number is not None:
        id = (await finding.numbered_table(desk, tournament, number)).id
        one = await desk.client.tables.GetTable(GetTableRequest(table_id=id))
        desk.show(one, lambda: listings.print_seats(one.table))
        return
    request = ListTablesRequest(tournament_id=tournament.id)
    response = await desk.all_pages(desk.client.tables.ListTables, request)
    desk.show(response, lambda: _print_tables(response.tables))


async def prizes(desk: Desk, tournament: Tournament) -> None:
    """List the prizes, any deal, and any mystery envelopes.

    Example: handforhand tournament prizes Friday
    """
    request = pb.GetPrizesRequest(tournament_id=tournament.id)
    response = await desk.client.tournaments.GetPrizes(request)
    desk.show(response, lambda: _print_prizes(response, tournament))


def _intent(request: pb.CreateTournamentRequest, file: str, start_time: str | None) -> object:
    """A start such as "in 10 min" is another time at each run, so it counts as it was typed."""
    timeless = copy.deepcopy(request)
    timeless.settings.ClearField("start_time")
    for stage in timeless.settings.stages:
        stage.ClearField("start_time")
    if any(stage.HasField("start_time") for stage in request.settings.stages):
        return intents.asked(timeless), Path(file).read_bytes(), start_time
    in_the_file = request.settings.HasField("start_time") and start_time is None
    return intents.asked(timeless), Path(file).read_bytes() if in_the_file else start_time


def _by_event(listed: Sequence[Tournament]) -> list[Tournament]:
    """An event's stages come together, and in order."""
    events: dict[str, list[Tournament]] = {}
    for each in listed:
        events.setdefault(each.stage.whole_event_id or each.id, []).append(each)
    return [each for its in events.values() for each in sorted(its, key=lambda t: t.stage.number)]


def _tournament_row(tournament: Tournament) -> listings.Row:
    settings, progress = tournament.settings, tournament.progress
    due = "missed: on command" if progress.start_missed else words.when(settings.start_time)
    return {
        "Id": tournament.id,
        "Name": settings.name,
        "State": words.stage_state(tournament.stage) or words.state(progress),
        "Starts": words.when(tournament.start_time) or due,
        "Entry": entry_cost(settings),
        "Entries": f"{progress.entries:,}",
        "Left": words.figure(progress.players_left),
        "Prize pool": money(progress.prize_pool, settings.currency),
    }


def _print_tables(listed: Sequence[Table]) -> None:
    listings.rows(map(_table_row, listed), "No table is in play.")
    for table in listed:
        if table.state == TABLE_STATE_STOPPED:
            say("", f"Table {table.number} is stopped. {words.mending(table.id)}")


def _table_row(table: Table) -> listings.Row:
    return {
        "Table": str(table.number),
        "Id": table.id,
        "State": words.word(TableState, table.state),
        "Hand": words.figure(table.hand.number),
        "Players": f"{len(table.seats)} of {table.table_size}",
        "Chips": f"{sum(seat.stack for seat in table.seats):,}",
    }


def _print_prizes(prizes: pb.GetPrizesResponse, tournament: Tournament) -> None:
    currency, dealt = tournament.settings.currency, tournament.deal.state == DEAL_STATE_STRUCK
    bands = (
        {
            "Place": "-".join(f"{n:,}" for n in sorted({band.first_place, band.last_place})),
            "Prize": money(band.amount, currency),
        }
        for band in prizes.prizes
    )
    seats = f"The prizes include {counted(prizes.seats_to_win, 'seat')}. " * bool(
        prizes.seats_to_win
    )
    outlook = "They are final." if prizes.final else "They may change while more can be bought."
    if dealt and not tournament.HasField("end_time"):
        outlook = "Those who made the deal get their shares besides."
    listings.rows(bands, "There are no prizes.", seats + outlook)
    if dealt and prizes.prizes:
        say("")
        listings.print_deal(tournament.deal, currency)
    if prizes.envelopes:
        say("")
        listings.rows(
            {"Envelope": money(e.amount, currency), "Count": f"{e.count:,}", "Left": f"{e.left:,}"}
            for e in prizes.envelopes
        )
