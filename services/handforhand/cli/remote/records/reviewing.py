"""An auditor's look into an event that may still be under way."""

from typing import Annotated, Final

import grpc
import typer

from handforhand.cli.printing import counted, say
from handforhand.cli.remote.calling import finding
from handforhand.cli.remote.calling.arguments import OnePlayer
from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.calling.finding import Event
from handforhand.cli.remote.records import archives
from handforhand.cli.remote.showing import words
from handforhand.cli.ticker import Ticker
from handforhand.client import errors
from handforhand.engine.refusals import Refusal
from handforhand.v1 import review_service_pb2 as pb
from handforhand.v1.auth_service_pb2 import ROLE_AUDIT, GetCallerRequest

_SIGNS: Final = {
    pb.PAIR_SIGN_KIND_CHIPS_PASSED: "lost much with a weak hand",
    pb.PAIR_SIGN_KIND_STRONG_HAND_FOLDED: "folded a strong hand",
    pb.PAIR_SIGN_KIND_CHECKED_DOWN: "never bet a strong hand",
}


async def review(
    desk: Desk, event: Event, reason: Annotated[str, typer.Option(help="Why, for the record.")]
) -> None:
    """See all the cards of finished hands for an hour, in `hands`, `hand` and `pairs`.

    It needs the --token of `handforhand token create audit NAME`, where NAME is its holder's
    player id. They must not have entered the event, and then cannot.

    Example: handforhand {group} review Friday --reason "Bob complains of table 3" --token $EVE
    """
    if (await desk.client.auth.GetCaller(GetCallerRequest())).role != ROLE_AUDIT:
        raise Refusal("this needs the --token that `handforhand token create audit NAME` gives")
    request = pb.StartReviewRequest(event_id=event.id, reason=reason)
    response = await desk.send(desk.client.reviews.StartReview, request)
    desk.show(response, lambda: say(f"The review lasts until {words.when(response.expire_time)}."))


async def pairs(
    desk: Desk,
    event: Event,
    player: OnePlayer = "",
    also: Annotated[
        list[str] | None, typer.Option(metavar="EVENT", help="Read this one too. May be repeated.")
    ] = None,
) -> None:
    """List pairs of players who are worth a look, and their hands. It proves nothing.

    Until the event has ended, it needs a `review`.

    Example: handforhand {group} pairs Friday --also "Last Friday"
    """
    others = [(await finding.event(desk, named)).id for named in also or ()]
    request = pb.ReportPairsRequest(event_id=event.id, player_id=player, other_event_ids=others)
    client = desk.patient(await archives.auditors_token(desk, None if others else event))
    with Ticker(desk.as_json) as ticker:
        try:
            async for report in client.reviews.ReportPairs(request):
                ticker.count("Read", report.hands_read, report.hands_to_read, "hands")
        except grpc.aio.AioRpcError as error:
            raise errors.from_status(error) from None
    desk.show(report, lambda: _print(report))


def _print(report: pb.ReportPairsResponse) -> None:
    for pair in report.pairs:
        names = {each.player_id: each.display_name for each in pair.players}
        say(
            f"{' and '.join(names.values())}: score {pair.score:.1f}, "
            f"{counted(pair.hands_together, 'hand')} together"
            + ", a shared device"
            * pair.shared_device
        )
        for sign in pair.signs:
            say(
                f"  {names[sign.player_id]} {_SIGNS.get(sign.kind, 'did so')} in {sign.times:,} of "
                f"{counted(sign.chances, 'chance')}, where {sign.usual_times:.1f} is usual",
                *(f"    {hand_id}" for hand_id in sign.hand_ids),
            )
    say(
        f"{counted(report.total_size, 'pair')} to look at, in {counted(report.hands_read, 'hand')}."
        " Honest players are listed too, and cheats are missed: read the hands."
    )
