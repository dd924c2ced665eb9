"""Who pays whom."""

from collections import Counter
from typing import Annotated, Final

import typer

from handforhand.cli.printing import counted, money, note, print_table, say
from handforhand.cli.remote.calling import finding
from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.showing.json_form import json_form
from handforhand.engine.refusals import Missing, Refusal
from handforhand.engine.text import folded
from handforhand.engine.tournament.formats.stages import LAST
from handforhand.v1.ledger_service_pb2 import MarkPaidRequest, SettleUpRequest, SettleUpResponse
from handforhand.views.stages import id_of

_THE_HOUSE: Final = "(the house)"


async def settle_up(
    desk: Desk,
    events: Annotated[
        list[str], typer.Argument(help="Tournaments, standalone tables or series, by id or name.")
    ],
    player: Annotated[str, typer.Option(help="Only this player's part.")] = "",
    paid: Annotated[
        bool, typer.Option("--paid", help="Record that these payments have been made.")
    ] = False,
    unpaid: Annotated[
        bool, typer.Option("--unpaid", help="Take back every such record of these events.")
    ] = False,
) -> None:
    """Say who pays whom, in fewer payments than there are parties.

    A series stands for those of its tournaments that have ended. What has been recorded with --paid
    is not asked for again. With --json, `from` and `to` are players' ids, the house's is empty, and
    `amount` is in minor units.

    Example: handforhand settle-up "Friday Night" "Side Game"
    """
    if paid + unpaid + bool(player) > 1:
        raise Refusal("give only one of --paid, --unpaid and --player: a record is of everyone's")
    found, client = dict([await _find(desk, named) for named in events]), desk.client
    if unpaid:
        await client.ledger.MarkPaid(MarkPaidRequest(event_ids=found, unpaid=True))
    request = SettleUpRequest(event_ids=found, player_id=player, page_size=1000)
    whole, *rest = [page async for page in client.pages(client.ledger.SettleUp, request)]
    for page in rest:
        whole.payments.extend(page.payments)
        whole.balances.extend(page.balances)
    if paid:
        mark = MarkPaidRequest(event_ids=found, precondition=whole.precondition)
        await client.ledger.MarkPaid(mark)
    facts = json_form(whole)
    del facts["next_page_token"]
    for payment in facts["payments"]:
        payment["from"], payment["to"] = payment.pop("from_player_id"), payment.pop("to_player_id")
    desk.tell(facts, lambda: _print(whole, found, paid))


async def _find(desk: Desk, named: str) -> tuple[str, str]:
    """Its id and its name."""
    event, series = await finding.last_played(desk, named), await finding.series_if_any(desk, named)
    if event and series:
        raise Refusal(
            f"{named!r} is both an event ({event.id}) and a series ({series.id}): give an id"
        )
    if found := event or series:
        return found.id, found.settings.name
    raise Missing(f"there is no tournament, standalone table or series {named!r}")


def _print(settled: SettleUpResponse, titles: dict[str, str], is_paid: bool) -> None:
    called, currency = _labels(settled), settled.currency
    say(f"For {', '.join(f'{name} ({id})' for id, name in titles.items())}.", "")
    if settled.payments:
        rows = (
            (called[each.from_player_id], called[each.to_player_id], money(each.amount, currency))
            for each in settled.payments
        )
        print_table(("From", "To", "Amount"), rows, text=("From", "To"))
        note("these are now recorded as paid" if is_paid else "once all have paid, add --paid")
    else:
        say("Nobody has anything to pay.")
    for each in settled.balances:
        if each.seats:
            worth = money(each.seats, currency)
            note(f"{called[each.player_id]} is paid {worth} for a seat, and owes it in its event")
    if events := len({id_of(id, LAST) for id in settled.paid_event_ids}):
        note(f"left out: what has been paid for {counted(events, 'event')}")
    if left_out := len(settled.left_out_event_ids):
        note(f"left out, as not ended or deleted: {counted(left_out, 'tournament')}")


def _labels(settled: SettleUpResponse) -> dict[str, str]:
    """By player id. A name that could be taken for another's, or the house's, has its id too."""
    names = {each.player_id: each.display_name for each in settled.balances}
    for each in settled.payments:
        names[each.from_player_id] = each.from_display_name
        names[each.to_player_id] = each.to_display_name
    uses = Counter(map(folded, names.values()))

    def label(id: str, name: str) -> str:
        is_unclear = uses[folded(name)] > 1 or "house" in folded(name)
        return f"{name} (player {id})" if is_unclear else name

    return {id: label(id, name) if id else _THE_HOUSE for id, name in names.items()}
