"""Deals: the players who are left share the prizes that are left."""

import re
from enum import StrEnum
from typing import Annotated

import typer

from handforhand.cli.amounts import HELP, read, read_all
from handforhand.cli.printing import say
from handforhand.cli.remote.calling.arguments import Player, Players
from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.calling.previews import Why, give
from handforhand.cli.remote.showing.effects import print_headline
from handforhand.cli.remote.showing.listings import print_deal
from handforhand.engine.refusals import Malformed, NotNow
from handforhand.v1 import tournament_service_pb2 as pb
from handforhand.v1.tournament_pb2 import DEAL_STATE_STRUCK, DealKind, Tournament

_DealId = Annotated[
    int | None, typer.Option(metavar="N", help="Its number.", show_default="the latest")
]


class Kind(StrEnum):
    ICM = "icm"
    CHIP_CHOP = "chip-chop"
    AGREED = "agreed"


async def propose(
    desk: Desk,
    tournament: Tournament,
    why: Why,
    kind: Annotated[Kind, typer.Argument(help="How the amounts are found.")],
    amounts: Annotated[
        list[str] | None,
        typer.Argument(help=f"If agreed: PLAYER=AMOUNT for everyone left. {HELP}"),
    ] = None,
    left_to_play_for: Annotated[
        str, typer.Option(metavar="AMOUNT", help="Kept out of the deal, from first prize.")
    ] = "0",
) -> None:
    """Propose a deal. No new hand starts until it is answered, or lapses after five minutes.

    Examples:

    handforhand tournament deal propose Friday icm --left-to-play-for 10.00 --preview

    handforhand tournament deal propose Friday agreed ann=35.00 bob=25.00
    """
    currency = tournament.settings.currency
    request = pb.ProposeDealRequest(
        tournament_id=tournament.id,
        kind=DealKind.Value(f"DEAL_KIND_{kind.name}"),
        left_to_play_for=read("left_to_play_for", left_to_play_for, currency),
        amounts=_by_player(amounts or [], currency),
    )
    response = await give(desk, why, lambda c: c.tournaments.ProposeDeal, request)

    def for_people() -> None:
        print_headline(why, "A deal is proposed.")
        print_deal(response.deal, currency)

    desk.show(response, for_people)


async def accept(
    desk: Desk, tournament: Tournament, players: Players, deal: _DealId = None
) -> None:
    """Say yes for players. The last yes strikes the deal.

    Example: handforhand tournament deal accept Friday ann bob
    """

    def for_people(player: str, response: pb.AnswerDealResponse) -> None:
        say(f"{player}: accepted.")
        if player == players[-1] or response.deal.state == DEAL_STATE_STRUCK:
            print_deal(response.deal, tournament.settings.currency)

    answer = desk.client.tournaments.AnswerDeal
    await desk.for_each(players, answer, lambda p: _answer(tournament, deal, p, True), for_people)


async def reject(desk: Desk, tournament: Tournament, player: Player, deal: _DealId = None) -> None:
    """Say no for a player, which ends the deal. Play goes on.

    Example: handforhand tournament deal reject Friday bob
    """
    response = await desk.send(
        desk.client.tournaments.AnswerDeal, _answer(tournament, deal, player, False)
    )
    desk.show(response, lambda: print_deal(response.deal, tournament.settings.currency))


def _answer(to: Tournament, deal: int | None, player: str, yes: bool) -> pb.AnswerDealRequest:
    if not to.HasField("deal"):
        raise NotNow("no deal has been proposed")
    id = to.deal.id if deal is None else deal
    return pb.AnswerDealRequest(tournament_id=to.id, player_id=player, deal_id=id, accept=yes)


def _by_player(amounts: list[str], currency: str) -> dict[str, int]:
    shares: dict[str, str] = {}
    for given in amounts:
        if not (found := re.fullmatch(r"(.+)=(.+)", given)):
            raise Malformed(f"{given} must be PLAYER=AMOUNT, such as ann=35.00")
        if found[1] in shares:
            raise Malformed(f"{found[1]} is given two amounts")
        shares[found[1]] = found[2]
    return dict(zip(shares, read_all("an amount", list(shares.values()), currency), strict=True))
