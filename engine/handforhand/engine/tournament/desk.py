"""The director's commands. Each checks, signs, and then acts."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum

from handforhand.engine import structure
from handforhand.engine.chance import Chance
from handforhand.engine.directives import Signature
from handforhand.engine.phrases import Text, phrase
from handforhand.engine.refusals import InvalidField, NoHandUnderWay, NotNow, require_between
from handforhand.engine.room.guests import SeatTaken, TableFull
from handforhand.engine.structure import LONGEST_STEP, MOST_STEPS, Step
from handforhand.engine.text import LONGEST_NOTE, require_name
from handforhand.engine.tournament import (
    bans,
    clock,
    edits,
    endings,
    hands,
    seating,
    stages,
    windows,
)
from handforhand.engine.tournament.cashier import RegistrationClosed
from handforhand.engine.tournament.entry import Destination
from handforhand.engine.tournament.events.course import (
    Announced,
    ClockCause,
    ClockSet,
    PauseSet,
    Started,
    StepsChanged,
)
from handforhand.engine.tournament.events.entries import (
    ChipSource,
    ChipsPromised,
    Disqualified,
    MoveCalled,
)
from handforhand.engine.tournament.events.rulings import AdjournmentSet
from handforhand.engine.tournament.refusals import (
    NotForThisStage,
    live_entry,
    open_table,
    require_gathered,
    require_not_over,
    require_not_started,
    require_running,
)
from handforhand.engine.tournament.state import Phase, Tournament, Window
from handforhand.engine.units import Chips, Millis, PlayerId


class Cancellation(Enum):
    REFUND = "refund"
    SETTLE = "settle"


class TooFewEntries(NotNow):
    def __init__(self, entries: int, least: int) -> None:
        super().__init__(f"too few entries: there are {entries:,}, and it needs {least:,}")
        self.entries, self.least = entries, least


class AlreadyPaused(NotNow):
    def __init__(self) -> None:
        super().__init__("the tournament is already paused")


class NotPaused(NotNow):
    def __init__(self) -> None:
        super().__init__("the tournament is not paused")


class LastPlayer(NotNow):
    def __init__(self) -> None:
        super().__init__("that would leave nobody to win: cancel the tournament instead")


def start(t: Tournament, now: Millis, by: Signature | None = None) -> None:
    require_not_started(t)
    require_gathered(t)
    if len(t.entries) < t.settings.least_entries and not t.format.fed_by():
        raise TooFewEntries(len(t.entries), t.settings.least_entries)
    if by:
        by.sign(t, "start")
    t.record(Started(now))
    clock.begin_step(t, structure.index_of_level(t.settings.steps, stages.first_level(t)), now)
    for player in t.staging.bans:
        bans.enforce(t, player)


def pause(t: Tournament, by: Signature) -> None:
    """A pause that the tournament made becomes the director's, and no longer lifts itself."""
    require_running(t)
    if t.paused.on and not t.absence:
        raise AlreadyPaused
    by.sign(t, "pause")
    t.record(PauseSet(t.paused.changed_to(True), by.reason))


def resume(t: Tournament, now: Millis, by: Signature) -> None:
    """Ends a pause, or if there is none an adjournment."""
    require_running(t)
    if not (t.paused.on or t.adjournment):
        raise NotPaused
    by.sign(t, "resume")
    if t.paused.on:
        end_pause(t, now)
    else:
        t.record(AdjournmentSet(None))


def end_pause(t: Tournament, now: Millis) -> None:
    t.record(PauseSet(t.paused.changed_to(False), ""))
    hands.renew_rebuy_offers(t, now)
    hands.put_off(t, now)


def set_clock(
    t: Tournament, level: int | None, left: Millis | None, now: Millis, by: Signature
) -> None:
    """Go to the start of a level, or change the time left of the level or break, or both."""
    require_running(t)
    if level is None and left is None:
        raise InvalidField("level", "or time_left must be given")
    if level is not None:
        require_between("level", level, 1, MOST_STEPS)
    if left is not None:
        require_between("time_left", left, 0, LONGEST_STEP, " ms")
    by.sign(t, "set_clock", _clock_setting(level, left))
    since = None if t.clock.since is None else now
    if level is not None:
        clock.begin_step(t, structure.index_of_level(t.settings.steps, level), since)
    if left is not None:
        t.record(ClockSet(replace(t.clock, left=left, since=since), ClockCause.ADJUSTED))


def _clock_setting(level: int | None, left: Millis | None) -> Text:
    if left is None:
        return phrase("level", level=level or 0)
    if level is None:
        return phrase("time_left", left=left)
    return phrase("level_and_time_left", level=level, left=left)


def replace_coming_steps(t: Tournament, coming: Sequence[Step], by: Signature) -> None:
    require_not_over(t)
    if not coming:
        raise InvalidField("steps", "must not be empty")
    played = t.clock.step + 1 if t.phase is Phase.RUNNING else 0
    steps = (*(structure.step_at(t.settings.steps, n) for n in range(played)), *coming)
    edits.require_sound(t, replace(t.settings, steps=steps))
    by.sign(t, "replace_steps", phrase("steps_replaced", coming=len(coming), played=played))
    t.record(StepsChanged(steps))


def close_registration(t: Tournament, by: Signature) -> None:
    require_not_over(t)
    if Window.REGISTRATION in t.closed:
        raise RegistrationClosed
    by.sign(t, "close_registration")
    windows.close(t, Window.REGISTRATION)


def move(t: Tournament, player: PlayerId, to: Destination, by: Signature) -> None:
    require_running(t)
    if not t.format.balances():
        raise NotForThisStage("in a shootout nobody changes tables")
    entry, table = live_entry(t, player), open_table(t, to.table)
    require_between("seat", to.seat, 0, t.settings.table_size)
    if to.seat in table.seats:
        raise SeatTaken(to.seat)
    if not seating.free_seats(t, table):
        raise TableFull
    if to.seat:
        by.sign(t, "move", phrase("to_seat", player=player, table=to.table, seat=to.seat))
    else:
        by.sign(t, "move", phrase("to_table", player=player, table=to.table))
    t.record(MoveCalled(entry.id, to))
    hands.deliver_pending(t, entry)


def disqualify(t: Tournament, player: PlayerId, by: Signature) -> None:
    require_running(t)
    entry = live_entry(t, player)
    if t.left - len(t.to_expel) < 2:
        raise LastPlayer
    by.sign(t, "disqualify", player)
    t.record(Disqualified(entry.id))
    bans.impose(t, player)


def correct_stack(t: Tournament, player: PlayerId, chips: Chips, by: Signature) -> None:
    """Add chips, or take them away if `chips` is negative."""
    require_running(t)
    entry = live_entry(t, player)
    held = entry.stack + entry.chips_due
    require_between("chips", chips, min(0, 1 - held), max(0, t.room_for_chips))
    if not chips:
        raise InvalidField("chips", "must not be 0")
    by.sign(t, "correct_stack", phrase("chips_corrected", player=player, chips=chips))
    t.record(ChipsPromised(entry.id, chips, ChipSource.CORRECTION))
    hands.deliver_pending(t, entry)


def void_hand(t: Tournament, number: int, hand: int, by: Signature) -> None:
    require_running(t)
    table = open_table(t, number)
    if table.hand is None or table.hand.number != hand:
        raise NoHandUnderWay(hand)
    by.sign(t, "void_hand", phrase("hand_at_table", hand=hand, table=number))
    hands.deal_again(t, table)


def announce(t: Tournament, text: str, now: Millis, by: Signature) -> None:
    require_not_over(t)
    require_name("text", text, LONGEST_NOTE)
    by.sign(t, "announce", text)
    t.record(Announced(text, now))


def cancel(t: Tournament, how: Cancellation, now: Millis, chance: Chance, by: Signature) -> None:
    """Before any play there is nothing to settle, so it is a refund."""
    require_not_over(t)
    played = t.phase is Phase.RUNNING or bool(t.format.fed_by())
    settle = how is Cancellation.SETTLE and played
    if settle and t.format.next_stage() is not None:
        raise NotForThisStage("only an event's last stage can be settled: cancel with a refund")
    if settle:
        require_gathered(t)
    by.sign(t, "cancel", phrase("settlement") if settle else phrase("refund"))
    if settle:
        endings.settle(t, by.reason, now, chance)
    else:
        endings.call_off(t, by.reason, now)
