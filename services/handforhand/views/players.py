"""A player's profile, results and winnings."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from handforhand.engine.profile import Profile
from handforhand.engine.tournament.entry import Entry
from handforhand.engine.tournament.state import Tournament
from handforhand.engine.units import PlayerId
from handforhand.v1 import player_service_pb2 as pb
from handforhand.views import tournaments, wire

Change = (
    pb.RenamePlayerRequest | pb.BarPlayerRequest | pb.UnbarPlayerRequest | pb.ErasePlayerRequest
)


def profile(player: PlayerId, of: Profile, for_operator: bool) -> pb.Profile:
    """Its name is empty if the profile has none."""
    return pb.Profile(
        player_id=player,
        display_name=of.name,
        name_fixed=of.name_fixed,
        barred=of.barred,
        bar_reason=of.bar_reason if for_operator else "",
        erasing=of.erasure is not None,
        erase_time=wire.timestamp(of.erased_at or None),
    )


def result(id: str, t: Tournament, player: PlayerId) -> pb.PlayerResult | None:
    """An entry that has gone on to another stage is counted there."""
    entries = None if t.staging.close and t.staging.handed_over else t.by_player.get(player)
    return in_all([_of_entry(id, t, entry) for entry in entries]) if entries else None


def in_all(parts: Sequence[pb.PlayerResult]) -> pb.PlayerResult:
    """Of one event's entries or ledger lines, oldest first. The last says how it stands."""
    whole = pb.PlayerResult()
    whole.CopyFrom(parts[-1])
    for field in "entries", "knockouts", "paid", "won":
        setattr(whole, field, sum(getattr(part, field) for part in parts))
    whole.net = whole.won - whole.paid
    return whole


def winnings(results: Iterable[pb.PlayerResult]) -> list[pb.Winnings]:
    totals = []
    for currency, some in groupby(sorted(results, key=lambda r: r.currency), lambda r: r.currency):
        total = in_all(events := list(some))
        totals.append(
            pb.Winnings(
                currency=currency, events=len(events), paid=total.paid, won=total.won, net=total.net
            )
        )
    return totals


def _of_entry(id: str, t: Tournament, entry: Entry) -> pb.PlayerResult:
    seen = tournaments.entry(id, t, entry)
    if not t.over:
        state = pb.PLAYER_RESULT_STATE_OPEN
    elif entry.disqualified:
        state = pb.PLAYER_RESULT_STATE_DISQUALIFIED
    else:
        state = pb.PLAYER_RESULT_STATE_REFUNDED if t.refunded else pb.PLAYER_RESULT_STATE_FINISHED
    return pb.PlayerResult(
        event_id=id,
        event_name=t.settings.name,
        state=state,
        end_time=wire.timestamp(t.ended_at if t.over else None),
        display_name=entry.name,
        place=seen.place,
        tied_with=seen.tied_with,
        field_size=len(t.entries),
        entries=1,
        knockouts=entry.knockouts,
        currency=t.settings.currency,
        paid=entry.account.paid + max(0, -seen.adjustment),
        won=seen.prize + seen.bounties_won + max(0, seen.adjustment),
    )
