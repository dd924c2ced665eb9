"""What follows from a command, or from the passing of time, in the order in which it happens."""

from collections.abc import Callable
from typing import TypeVar

from handforhand.engine import purchases
from handforhand.engine.chance import Chance
from handforhand.engine.directives import Signature
from handforhand.engine.phrases import phrase
from handforhand.engine.refusals import InvalidField
from handforhand.engine.tournament import (
    alternates,
    attendance,
    bounties,
    clock,
    deals,
    desk,
    endings,
    hands,
    places,
    schedule,
    seating,
    stages,
    stoppages,
    windows,
)
from handforhand.engine.tournament.events.course import Created, WakeSet
from handforhand.engine.tournament.formats.stages import require_in_order
from handforhand.engine.tournament.settings import Settings
from handforhand.engine.tournament.state import Origin, Phase, Tournament, Window
from handforhand.engine.units import SECOND, Millis

T = TypeVar("T")


def create(
    t: Tournament,
    settings: Settings,
    now: Millis,
    origin: Origin | None = None,
    draw_key: bytes = b"",
) -> None:
    settings.check()
    settings.require_future_start(now)
    if settings.stage:
        raise InvalidField("stages", "are those of one stage of an event: give the whole event's")
    if settings.stages:
        require_in_order(settings, now)
        for number in range(1, len(settings.stages)):
            settings.of_stage(number).check()
    _open(t, Created(settings, now, origin, draw_key))


def create_stage(
    t: Tournament, event: Settings, number: int, now: Millis, draw_key: bytes = b""
) -> None:
    """It was checked with its event."""
    _open(t, Created(event.of_stage(number), now, draw_key=draw_key))


def _open(t: Tournament, created: Created) -> None:
    t.record(created)
    for window in Window if t.format.fed_by() else ():
        windows.close(t, window)


def run(
    t: Tournament, now: Millis, chance: Chance, command: Callable[[], T], allowance: Millis = 0
) -> T:
    """If the command is refused, what the time alone brought about is still recorded.

    The `allowance` is for the server's own lateness: an offer of a rebuy or a deal lapses that much
    after its deadline, since an answer may be on its way.
    """
    if (t.wake_at is not None and t.wake_at <= now) or clock.had_outage(t, now):
        proceed(t, now, chance, allowance)
    outcome = command()
    proceed(t, now, chance, allowance)
    return outcome


def allow_for(t: Tournament, halted_until: Millis, now: Millis) -> None:
    """Nobody could play until then, so the time since the clock was last read does not count.

    Nor could anybody answer, so what would now lapse starts over.
    """
    purchases.allow_for(t, t.settings.timing.approval_time, halted_until, now)
    deals.allow_for(t, halted_until, now)
    attendance.allow_for(t, halted_until, now)
    if t.clock.since is not None and halted_until - t.clock.since > SECOND:
        _make_up_for_outage(t, now)
    elif t.phase is Phase.RUNNING and hands.rebuy_offer_was_cut_short(t, halted_until, now):
        hands.renew_rebuy_offers(t, now)


def come_back(t: Tournament, now: Millis, chance: Chance) -> None:
    """After a restore nobody's token works, so play waits until a director resumes it."""
    allow_for(t, now, now)
    if t.phase is Phase.REGISTERING:
        schedule.start_if_due(t, now)
    if t.phase is Phase.RUNNING and not t.staging.close and (t.absence or not t.paused.on):
        desk.pause(t, Signature(attendance.SERVER, phrase("restored")))
    proceed(t, now, chance)


def proceed(t: Tournament, now: Millis, chance: Chance, allowance: Millis = 0) -> None:
    purchases.lapse(t, now)
    if stages.is_gathering(t):
        stages.gather(t, now)
    if t.phase is Phase.REGISTERING:
        alternates.admit(t, now)
        schedule.start_if_due(t, now)
    if t.phase is Phase.RUNNING and t.staging.close:
        endings.finish(t, now, chance)
    elif t.phase is Phase.RUNNING:
        _play_on(t, now, chance, allowance)
    wake_at = _next_wake(t, now, allowance)
    if wake_at != t.wake_at:
        t.record(WakeSet(wake_at))


def _play_on(t: Tournament, now: Millis, chance: Chance, allowance: Millis) -> None:
    if clock.had_outage(t, now):
        _make_up_for_outage(t, now)
    elif t.busted and hands.rebuy_offers_are_too_long(t, now):
        hands.renew_rebuy_offers(t, now)
    attendance.resume_if_due(t, now)
    clock.advance(t, now)
    stoppages.keep_time(t, now)
    windows.close_by_the_clock(t)
    places.expel(t, chance)
    if t.busted and not hands.mid_round(t):
        places.eliminate(t, now - allowance, chance)
    if endings.is_decided(t):
        endings.finish(t, now, chance)
        return
    alternates.admit(t, now)
    bounties.publish_envelopes(t)
    stoppages.clear_the_tables(t)
    if not stoppages.is_clearing(t):
        seating.seat_newcomers(t, chance)
    stoppages.publish_the_draw(t)
    if not (t.unseated or hands.mid_round(t)):
        seating.rearrange(t, chance)
        hands.watch_the_bubble(t)
    deals.review(t, now, allowance)
    clock.stop_or_restart(t, now)
    hands.schedule(t, now)


def _make_up_for_outage(t: Tournament, now: Millis) -> None:
    clock.skip_to(t, now)
    hands.renew_rebuy_offers(t, now)


def _next_wake(t: Tournament, now: Millis, allowance: Millis) -> Millis | None:
    times = [t.till.next_expiry, clock.next_reading(t), attendance.next_look(t, now)]
    if t.phase is Phase.REGISTERING and not t.start_missed:
        times.append(schedule.start_time(t))
    if stages.is_gathering(t) or (t.phase is Phase.RUNNING and (t.unseated or t.staging.close)):
        times.append(now + 1)
    if t.phase is Phase.RUNNING:
        times.append(stoppages.next_change(t, now))
    if t.deal and t.deal.open and t.deal.expires_at:
        times.append(t.deal.expires_at + allowance)
    if t.phase is Phase.RUNNING and not t.paused.on and t.busted:
        open_offers = t.busted.irange((now - allowance + 1, 0, 0))
        times.append(next((due + allowance for due, _, _ in open_offers), None))
    return min([time for time in times if time is not None], default=None)
