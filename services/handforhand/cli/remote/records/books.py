"""The ledger, the directives and the purchases, of a tournament or of a standalone table."""

from collections.abc import Sequence
from typing import Annotated

import typer

from handforhand.cli.printing import money, say
from handforhand.cli.remote.calling.arguments import OnePlayer
from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.calling.finding import Event
from handforhand.cli.remote.records import metadata as labels
from handforhand.cli.remote.showing import listings, words
from handforhand.cli.remote.tournaments import stages
from handforhand.v1 import ledger_pb2 as pb
from handforhand.v1 import ledger_service_pb2

_Purchase = Annotated[int, typer.Argument(help="Its number, as `purchases` lists it.")]


async def ledger(
    desk: Desk,
    event: Event,
    player: OnePlayer = "",
    after: Annotated[
        str, typer.Option(metavar="CURSOR", help="Only lines since the cursor that --json gave.")
    ] = "",
) -> None:
    """List every movement of money. What a player pays is negative.

    An event in stages gives the lines of them all.

    Example: handforhand {group} ledger Friday --player ann
    """
    request = ledger_service_pb2.ListLedgerLinesRequest(
        event_id=event.id,
        page_size=1000,
        page_token=after,
        player_id=player,
        all_stages=stages.is_whole(event),
    )
    response = await desk.all_pages(desk.client.ledger.ListLedgerLines, request)
    rows = (listings.ledger_line(line, response.display_names) for line in response.lines)
    totals = _totals(response.lines, event.settings.currency)
    desk.show(response, lambda: listings.rows(rows, "There are no lines.", totals))


async def directives(desk: Desk, event: Event) -> None:
    """List who gave which command, when and why.

    Example: handforhand {group} directives Friday
    """
    request = ledger_service_pb2.ListDirectivesRequest(event_id=event.id, page_size=1000)
    response = await desk.all_pages(desk.client.ledger.ListDirectives, request)
    rows = map(_directive_row, response.directives)
    desk.show(response, lambda: listings.rows(rows, "No command has been given."))


async def purchases(desk: Desk, event: Event, player: OnePlayer = "") -> None:
    """List the purchases that wait for approval.

    Example: handforhand {group} purchases Friday
    """
    request = ledger_service_pb2.ListPurchasesRequest(
        event_id=event.id, page_size=1000, player_id=player
    )
    response = await desk.all_pages(desk.client.ledger.ListPurchases, request)
    rows = map(_purchase_row, response.purchases)
    desk.show(response, lambda: listings.rows(rows, "No purchase is waiting."))


async def approve(
    desk: Desk,
    event: Event,
    purchase: _Purchase,
    reference: Annotated[str, typer.Option(help="The payment's, for the ledger.")] = "",
    metadata: labels.Pairs = None,
) -> None:
    """Make a waiting purchase. Take the player's money only once this has succeeded.

    Example: handforhand {group} approve Friday 1 --reference "card 4417"
    """
    request = ledger_service_pb2.ApprovePurchaseRequest(
        event_id=event.id, purchase_id=purchase, reference=reference, metadata=labels.read(metadata)
    )
    response = await desk.send(desk.client.ledger.ApprovePurchase, request)
    desk.show(response, lambda: _print_verdict(response.purchase))


async def refuse(
    desk: Desk,
    event: Event,
    purchase: _Purchase,
    reason: Annotated[str, typer.Option(help="Shown to the player.")] = "",
) -> None:
    """Drop a waiting purchase. No chips or money move.

    Example: handforhand {group} refuse Friday 2 --reason "Card declined"
    """
    request = ledger_service_pb2.RefusePurchaseRequest(
        event_id=event.id, purchase_id=purchase, reason=reason
    )
    response = await desk.send(desk.client.ledger.RefusePurchase, request)
    desk.show(response, lambda: _print_verdict(response.purchase))


def _totals(lines: Sequence[pb.LedgerLine], currency: str) -> str:
    """What passes between stages is left out, once it cancels."""
    carried = sum(line.amount for line in lines if line.kind == pb.LEDGER_KIND_CARRIED)
    lines = [line for line in lines if line.kind != pb.LEDGER_KIND_CARRIED or carried]
    paid = -sum(line.amount for line in lines if line.amount < 0)
    received = sum(line.amount for line in lines if line.amount > 0)
    return (
        f"Paid in {money(paid, currency)}. Paid out {money(received, currency)}. "
        f"The lines sum to {money(received - paid, currency)}."
    )


def _directive_row(directive: pb.Directive) -> listings.Row:
    return {
        "Time": words.when(directive.time),
        "By": directive.by,
        "Command": directive.command,
        "Detail": directive.detail,
        "Reason": directive.reason,
    }


def _purchase_row(purchase: pb.Purchase) -> listings.Row:
    return {
        "Purchase": str(purchase.id),
        **words.who(purchase),
        "Goods": words.word(pb.Goods, purchase.goods),
        "Cost": money(purchase.cost, purchase.currency),
        "Lapses": words.when(purchase.expire_time),
    }


def _print_verdict(purchase: pb.Purchase) -> None:
    goods, cost = words.word(pb.Goods, purchase.goods), money(purchase.cost, purchase.currency)
    verdict = words.word(pb.PurchaseState, purchase.state)
    say(f"Purchase {purchase.id} is {verdict}: {purchase.player_id}'s {goods}, for {cost}.")
