"""Finished hands: searching them, reading one, and following a final table's broadcast."""

import asyncio
from functools import partial
from typing import Annotated, Final

import typer

from handforhand.cli import times
from handforhand.cli.printing import counted, note, print_table, say
from handforhand.cli.remote.calling.arguments import OnePlayer, OneTable
from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.calling.finding import Event
from handforhand.cli.remote.showing import commentary
from handforhand.cli.remote.tournaments import stages
from handforhand.client import TableView
from handforhand.v1 import table_service_pb2 as pb
from handforhand.v1.broadcast_service_pb2 import GetBroadcastRequest
from handforhand.v1.table_pb2 import HandHistory
from handforhand.v1.tournament_pb2 import Tournament

_ASK_AGAIN_SECONDS: Final = 3
_HEADINGS: Final = ("Hand", "Level", "Pot", "Won by", "Board")


async def hands(
    desk: Desk,
    event: Event,
    player: OnePlayer = "",
    other_player: OnePlayer = "",
    number: OneTable = None,
    level: Annotated[int, typer.Option(help="Only at this level.", show_default=False)] = 0,
    min_pot: Annotated[int, typer.Option(help="The least pot, in chips.")] = 0,
    max_pot: Annotated[int, typer.Option(help="The largest pot.", show_default=False)] = 0,
    showdown: Annotated[bool | None, typer.Option(help="Only those with one, or none.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="The most to list.")] = 50,
    full: Annotated[bool, typer.Option("--full", help="Tell each, with any cards.")] = False,
) -> None:
    """Search an event's finished hands, newest first.

    An event in stages gives those of them all.

    Example: handforhand {group} hands Friday --player ann --other-player bob --min-pot 5000
    """
    request = pb.ListHandsRequest(
        event_id=event.id,
        newest_first=True,
        page_size=min(limit, 200),
        player_id=player,
        other_player_id=other_player,
        table_number=number or 0,
        all_stages=stages.is_whole(event),
        level=level,
        min_pot=min_pot,
        max_pot=max_pot,
        showdown=showdown,
    )
    found = pb.ListHandsResponse()
    async for page in desk.client.pages(desk.client.tables.ListHands, request):
        found.hands.extend(page.hands[: limit - len(found.hands)])
        if len(found.hands) == limit:
            break

    def for_people() -> None:
        kept = [hand for hand in found.hands if not hand.lost]
        if not kept:
            say("No hand matches.")
        elif full:
            for hand in kept:
                _tell(hand)
        else:
            footer = f"The latest {counted(limit, 'hand')}: see --limit." * (len(kept) == limit)
            print_table(_HEADINGS, map(_row, kept), footer, text=("Hand", "Won by", "Board"))

    desk.show(found, for_people)


async def hand(
    desk: Desk, hand_id: Annotated[str, typer.Argument(help="As `hands` and `pairs` give it.")]
) -> None:
    """Tell one finished hand, with the cards that the token may see.

    Example: handforhand {group} hand t0123456789abcdef-3-41
    """
    response = await desk.client.tables.GetHand(pb.GetHandRequest(hand_id=hand_id))
    desk.show(response, lambda: _tell(response.hand))


async def broadcast(desk: Desk, tournament: Tournament) -> None:
    """Follow the final table from its first hand, with its cards up, behind its delay.

    Example: handforhand tournament broadcast Friday
    """
    request, has_waited = GetBroadcastRequest(tournament_id=tournament.id, number=1), False
    while True:
        response = await desk.patient().broadcasts.GetBroadcast(request)
        if response.number:
            desk.show(response, partial(_tell, response.hand))
            request.number += 1
        elif response.complete:
            return
        else:
            if not has_waited:
                delay, has_waited = times.span(response.delay.ToMilliseconds()), True
                note(f"each hand is shown {delay} after it ends. Ctrl-C stops")
            await asyncio.sleep(_ASK_AGAIN_SECONDS)


def _row(hand: HandHistory) -> list[str]:
    table = hand.events[0].hand_started
    names = {seat.seat: seat.display_name for seat in table.seats}
    shares = [share for event in hand.events for share in event.pot_awarded.shares]
    rake = sum(event.pot_awarded.rake for event in hand.events)
    return [
        hand.hand_id,
        str(table.hand.level or ""),
        f"{sum(share.amount for share in shares) + rake:,}",
        ", ".join(dict.fromkeys(names[share.seat] for share in shares)),
        " ".join(card for event in hand.events for card in event.board_dealt.cards),
    ]


def _tell(hand: HandHistory) -> None:
    view, lines = TableView(), [hand.hand_id]
    for event in hand.events:
        lines += commentary.at_table(event, view)
        seen = (seat for seat in event.hand_started.seats if seat.cards)
        lines += (f"{seat.display_name} holds {' '.join(seat.cards)}." for seat in seen)
        view.apply(event)
    say(*lines, "")
