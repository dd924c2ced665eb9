"""A disqualification holds in every stage of an event.

A flight tells the other stages at once. Its report tells the last stage again, and that cannot
start without it. So whatever is late or lost, the player neither plays there nor wins a prize.
"""

from collections.abc import Iterable
from contextlib import suppress

from handforhand.engine.tournament import alternates, cashier
from handforhand.engine.tournament.events.entries import Disqualified
from handforhand.engine.tournament.events.stages import Banned
from handforhand.engine.tournament.staging import Ban
from handforhand.engine.tournament.state import Phase, Tournament
from handforhand.engine.units import PlayerId


def impose(t: Tournament, player: PlayerId) -> None:
    """On one whom this stage has just disqualified."""
    if t.settings.stages and player not in t.staging.bans:
        t.record(Banned(Ban(player, t.settings.stage)))


def imposed_here(t: Tournament) -> tuple[Ban, ...]:
    return tuple(ban for ban in t.staging.bans.values() if ban.stage == t.settings.stage)


def to_tell(t: Tournament) -> list[int]:
    """The stages that may be under way, or taking entries, beside this one."""
    own, plan = t.settings.stage, t.settings.stages
    return [stage for stage in range(len(plan)) if stage != own and own and plan[0].is_flight]


def hear(t: Tournament, bans: Iterable[Ban]) -> None:
    """Of other stages'. They may come twice or late."""
    if t.over or t.staging.close or (t.format.fed_by() and not t.awaited):
        return
    for ban in bans:
        if ban.player not in t.staging.bans:
            t.record(Banned(ban))
            enforce(t, ban.player)


def enforce(t: Tournament, player: PlayerId) -> None:
    """On one who is banned. What cannot be done in a flight is left to the last stage."""
    alternates.turn_away(t, player)
    for entry in [e for e in t.by_player.get(player, ()) if not (e.finish or e.disqualified)]:
        if entry.came:
            t.record(Disqualified(entry.id))
        elif t.phase is Phase.REGISTERING:
            with suppress(cashier.SeatNotRefundable):  # it is put out at the start
                cashier.unregister(t, player)
        elif t.left - len(t.to_expel) > 1:
            t.record(Disqualified(entry.id))
