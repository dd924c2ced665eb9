"""What players ask for. A director may ask on behalf of several at once."""

from typing import Annotated, BinaryIO, Final

import typer

from handforhand.cli.printing import complain, say
from handforhand.cli.remote.calling.arguments import DisplayName, Players
from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.calling.finding import Event
from handforhand.cli.remote.people import rosters
from handforhand.cli.remote.records import metadata as labels
from handforhand.cli.remote.showing import listings, words
from handforhand.engine.refusals import InvalidField
from handforhand.v1 import tournament_service_pb2 as pb
from handforhand.v1.play_service_pb2 import SitInRequest, SitOutRequest
from handforhand.v1.tournament_pb2 import Tournament

_REGISTERED_AT_ONCE: Final = 100
_ENTERED_BEFORE: Final = ("ALREADY_REGISTERED", "PURCHASE_WAITING", "ALREADY_IN_LINE")


async def register(
    desk: Desk,
    tournament: Tournament,
    players: Annotated[list[str] | None, typer.Argument(help="One or more players' ids.")] = None,
    display_name: DisplayName = "",
    roster: Annotated[
        typer.FileBinaryRead | None, typer.Option(metavar="FILE", help=rosters.HELP)
    ] = None,
    wait_if_full: Annotated[
        bool, typer.Option("--wait-if-full", help="If it is full, join its line of alternates.")
    ] = False,
    metadata: labels.Pairs = None,
) -> None:
    """Enter players, or re-enter those who are out. A --roster enters nobody a second time.

    Examples:

    handforhand tournament register Friday ann bob cy

    handforhand tournament register Friday --roster members.csv

    handforhand tournament register Friday dee --wait-if-full
    """
    if bool(players) == bool(roster):
        raise InvalidField("register", "needs either players' ids or a --roster")
    if display_name and len(players or ()) != 1:
        raise InvalidField("--display-name", "is for one player at a time")
    if metadata and roster:
        raise InvalidField("--metadata", "is for players who are named, and not for a --roster")
    if roster:
        await _register_roster(desk, tournament, roster, wait_if_full)
        return
    await desk.for_each(
        players or (),
        desk.client.tournaments.Register,
        lambda player: pb.RegisterRequest(
            tournament_id=tournament.id,
            player_id=player,
            display_name=display_name,
            wait_if_full=wait_if_full,
            metadata=labels.read(metadata),
        ),
        lambda player, response: _print_entering(player, response),
    )


async def _register_roster(
    desk: Desk, tournament: Tournament, roster: BinaryIO, wait_if_full: bool
) -> None:
    response, refused = pb.RegisterPlayersResponse(), False
    for batch in rosters.in_batches(await rosters.read(desk, roster), _REGISTERED_AT_ONCE):
        request = pb.RegisterPlayersRequest(
            tournament_id=tournament.id, players=batch, wait_if_full=wait_if_full
        )
        response.MergeFrom(await desk.send(desk.client.tournaments.RegisterPlayers, request))
    for each in response.registrations:
        if each.failure.reason not in ("", *_ENTERED_BEFORE):
            complain(f"{each.player_id}: {each.failure.message}")
            refused = True
    desk.show(response, lambda: _print_roster(response))
    if refused:
        raise typer.Exit(1)


def _print_roster(response: pb.RegisterPlayersResponse) -> None:
    for each in response.registrations:
        if not each.HasField("failure"):
            _print_entering(each.player_id, each)
        elif each.failure.reason == "ALREADY_IN_LINE":
            say(f"{each.player_id}: is in the line already.")
        elif each.failure.reason in _ENTERED_BEFORE:
            say(f"{each.player_id}: has entered already.")


def _print_entering(player: str, outcome: pb.RegisterResponse | pb.Registration) -> None:
    if outcome.HasField("alternate"):
        say(f"{player}: {words.alternate(outcome.alternate)}, and pays once there is room.")
    else:
        _print_sale(player, outcome, "registered")


async def alternates(desk: Desk, tournament: Tournament) -> None:
    """List those who wait for room in a full tournament, the next to be admitted first.

    Example: handforhand tournament alternates Friday
    """
    request = pb.ListAlternatesRequest(tournament_id=tournament.id)
    response = await desk.all_pages(desk.client.tournaments.ListAlternates, request)
    rows = (
        {"Position": str(each.position), **words.who(each), "Since": words.when(each.join_time)}
        for each in response.alternates
    )
    desk.show(response, lambda: listings.rows(rows, "Nobody is waiting."))


async def unregister(desk: Desk, tournament: Tournament, players: Players) -> None:
    """Withdraw and refund players before the start, or take alternates off the line.

    Example: handforhand tournament unregister Friday cy
    """
    await desk.for_each(
        players,
        desk.client.tournaments.Unregister,
        lambda player: pb.UnregisterRequest(tournament_id=tournament.id, player_id=player),
        _print_withdrawal,
    )


def _print_withdrawal(player: str, response: pb.UnregisterResponse) -> None:
    if response.HasField("alternate"):
        say(f"{player}: {words.alternate(response.alternate)}.")
    else:
        say(f"{player}: unregistered and refunded.")


async def rebuy(
    desk: Desk, tournament: Tournament, players: Players, metadata: labels.Pairs = None
) -> None:
    """Buy a rebuy for players at or below the starting stack.

    Example: handforhand tournament rebuy Friday ann
    """
    await desk.for_each(
        players,
        desk.client.tournaments.BuyRebuy,
        lambda player: pb.BuyRebuyRequest(
            tournament_id=tournament.id, player_id=player, metadata=labels.read(metadata)
        ),
        lambda player, response: _print_sale(player, response, "rebought"),
    )


async def decline_rebuy(desk: Desk, tournament: Tournament, players: Players) -> None:
    """Take busted players out, without waiting for their time to rebuy.

    Example: handforhand tournament decline-rebuy Friday ann
    """
    await desk.for_each(
        players,
        desk.client.tournaments.DeclineRebuy,
        lambda player: pb.DeclineRebuyRequest(tournament_id=tournament.id, player_id=player),
        lambda player, response: say(f"{player}: declined; {words.position(response.entry)}."),
    )


async def add_on(
    desk: Desk, tournament: Tournament, players: Players, metadata: labels.Pairs = None
) -> None:
    """Buy the add-on, during its break.

    Example: handforhand tournament add-on Friday ann bob
    """
    await desk.for_each(
        players,
        desk.client.tournaments.BuyAddOn,
        lambda player: pb.BuyAddOnRequest(
            tournament_id=tournament.id, player_id=player, metadata=labels.read(metadata)
        ),
        lambda player, response: _print_sale(player, response, "added on"),
    )


async def sit_out(desk: Desk, event: Event, players: Players) -> None:
    """Sit players out. It does not spare them the blinds.

    Example: handforhand {group} sit-out Friday ann
    """
    await desk.for_each(
        players,
        desk.client.play.SitOut,
        lambda player: SitOutRequest(event_id=event.id, player_id=player),
        lambda player, _: say(f"{player}: sitting out."),
    )


async def sit_in(desk: Desk, tournament: Tournament, players: Players) -> None:
    """Bring back players who sat out or ran out of time.

    Example: handforhand tournament sit-in Friday ann
    """
    await bring_back(desk, tournament, players, post_blind=False)


async def bring_back(desk: Desk, event: Event, players: list[str], post_blind: bool) -> None:
    await desk.for_each(
        players,
        desk.client.play.SitIn,
        lambda player: SitInRequest(event_id=event.id, player_id=player, post_blind=post_blind),
        lambda player, _: say(f"{player}: back."),
    )


def _print_sale(
    player: str,
    sale: pb.RegisterResponse | pb.Registration | pb.BuyRebuyResponse | pb.BuyAddOnResponse,
    done: str,
) -> None:
    if sale.HasField("purchase"):
        say(f"{player}: {words.waiting(sale.purchase)}.")
    else:
        say(f"{player}: {done}; {words.position(sale.entry)}.")
