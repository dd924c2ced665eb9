"""Standalone tables, where one chip is one minor unit."""

from typing import Annotated

import typer

from handforhand.cli import amounts, printing
from handforhand.cli.printing import money, say
from handforhand.cli.remote.calling import arguments, filters
from handforhand.cli.remote.calling.arguments import Player, Players
from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.calling.previews import Why, give
from handforhand.cli.remote.records import metadata as labels
from handforhand.cli.remote.showing import listings, words
from handforhand.cli.remote.showing.effects import print_effect
from handforhand.cli.remote.tournaments.directing import void_hand_at
from handforhand.cli.remote.tournaments.entering import bring_back
from handforhand.v1 import table_service_pb2 as pb
from handforhand.v1.director_service_pb2 import Effect
from handforhand.v1.table_pb2 import TABLE_STATE_CLOSED, Table, TableState

_Chips = Annotated[str, typer.Argument(help=f"{amounts.HELP} One chip is one minor unit.")]
_PostBlind = Annotated[
    bool, typer.Option("--post-blind", help="Post what is owed, and do not wait for the big blind.")
]


async def list_(
    desk: Desk,
    open_only: arguments.OpenOnly = False,
    player: Annotated[str, typer.Option(help="Only those where this player sits or waits.")] = "",
    state: filters.States = None,
    external_id: filters.ExternalId = "",
    metadata: filters.Pairs = None,
    created_from: filters.CreatedFrom = "",
    created_before: filters.CreatedBefore = "",
) -> None:
    """List the standalone tables, newest first.

    Example: handforhand table list --open
    """
    request = pb.ListTablesRequest(
        open_only=open_only,
        entered_by=player,
        states=filters.states(TableState, state),
        external_id=external_id,
        metadata=labels.read(metadata),
        min_create_time=filters.moment("created_from", created_from),
        max_create_time=filters.moment("created_before", created_before),
    )
    response = await desk.all_pages(desk.client.tables.ListTables, request)
    rows = map(_table_row, response.tables)
    desk.show(response, lambda: listings.rows(rows, "No standalone tables were found."))


async def show(desk: Desk, table: Table) -> None:
    """Show the seats and the hand at any table.

    Example: handforhand table show Friday
    """
    desk.show(pb.GetTableResponse(table=table), lambda: listings.print_seats(table))


async def sit_down(
    desk: Desk,
    table: Table,
    player: Player,
    chips: _Chips,
    seat: Annotated[int, typer.Option(help="A free seat.", show_default="the first")] = 0,
    display_name: arguments.DisplayName = "",
    post_blind: _PostBlind = False,
    wait_if_full: Annotated[
        bool, typer.Option("--wait-if-full", help="If the table is full, join its waiting list.")
    ] = False,
    metadata: labels.Pairs = None,
) -> None:
    """Buy a player in. Once a game is on, they wait for the big blind unless they post.

    Example: handforhand table sit-down Friday ann 100.00 --seat 3
    """
    bought = _chips(desk, chips)
    request = pb.SitDownRequest(
        table_id=table.id,
        player_id=player,
        display_name=display_name,
        chips=bought,
        seat=seat,
        post_blind=post_blind,
        wait_if_full=wait_if_full,
        metadata=labels.read(metadata),
    )
    response = await desk.send(desk.client.tables.SitDown, request)
    desk.show(response, lambda: _print_sale(player, response, bought, table))


async def top_up(
    desk: Desk, table: Table, player: Player, chips: _Chips, metadata: labels.Pairs = None
) -> None:
    """Buy more chips. During a hand, they arrive when it ends.

    Example: handforhand table top-up Friday ann 25.00
    """
    bought = _chips(desk, chips)
    request = pb.TopUpRequest(
        table_id=table.id, player_id=player, chips=bought, metadata=labels.read(metadata)
    )
    response = await desk.send(desk.client.tables.TopUp, request)
    desk.show(response, lambda: _print_sale(player, response, bought, table))


async def sit_in(
    desk: Desk, table: Table, players: Players, post_blind: _PostBlind = False
) -> None:
    """Bring back players who sat out or ran out of time.

    Example: handforhand table sit-in Friday ann --post-blind
    """
    await bring_back(desk, table, players, post_blind)


async def leave(desk: Desk, table: Table, players: Players) -> None:
    """Cash players out, or take them off the waiting list. Those in a hand leave when it ends.

    Example: handforhand table leave Friday ann
    """

    def for_people(player: str, response: pb.LeaveTableResponse) -> None:
        if response.HasField("alternate"):
            say(f"{player}: {words.alternate(response.alternate)}.")
        elif response.HasField("cashed_out"):
            say(f"{player}: left with {money(response.cashed_out, table.settings.currency)}.")
        else:
            say(f"{player}: leaves when the hand ends.")

    await desk.for_each(
        players,
        desk.client.tables.LeaveTable,
        lambda player: pb.LeaveTableRequest(table_id=table.id, player_id=player),
        for_people,
    )


async def void_hand(desk: Desk, table: Table, why: Why, hand: arguments.HandNumber = None) -> None:
    """Throw away the hand under way. Its stacks and button are restored.

    Example: handforhand table void-hand Friday --reason "Cards were seen"
    """
    await void_hand_at(desk, table, why, hand)


async def close(desk: Desk, table: Table, why: Why) -> None:
    """Cash everyone out and close the table, once the hand under way has ended.

    Example: handforhand table close Friday --reason "Closing time" --preview
    """
    response = await give(
        desk, why, lambda c: c.tables.CloseTable, pb.CloseTableRequest(table_id=table.id)
    )
    closed = response.table.state == TABLE_STATE_CLOSED
    done = "The table is closed." if closed else "The table closes when the hand ends."
    effect = Effect(ledger_lines=response.ledger_lines, lapsed_purchases=response.lapsed_purchases)
    desk.show(response, lambda: print_effect(effect, why, done))


def _chips(desk: Desk, typed: str) -> int:
    return amounts.read("chips", typed, desk.wording.currency)


def _table_row(table: Table) -> listings.Row:
    settings = table.settings
    return {
        "Id": table.id,
        "Name": settings.name,
        "State": words.word(TableState, table.state),
        "Blinds": printing.blinds(settings.blinds),
        "Buy-in": listings.buy_in(settings),
        "Players": f"{len(table.seats)} of {table.table_size}"
        + f", {len(table.alternates)} waiting" * bool(table.alternates),
    }


def _print_sale(
    player: str, sale: pb.SitDownResponse | pb.TopUpResponse, bought: int, table: Table
) -> None:
    if isinstance(sale, pb.SitDownResponse) and sale.HasField("alternate"):
        say(f"{player}: {words.alternate(sale.alternate)}, and pays when a seat is free.")
        return
    if sale.HasField("purchase"):
        say(f"{player}: {words.waiting(sale.purchase)}.")
        return
    seat = sale.seat
    pending = f", and {seat.pending_chips:,} more when the hand ends" * bool(seat.pending_chips)
    paid = money(bought, table.settings.currency)
    owes = f"; {words.owing(seat)}" * seat.owes_blind
    say(f"{player}: paid {paid}; seat {seat.seat}, {seat.stack:,} chips{pending}{owes}.")
