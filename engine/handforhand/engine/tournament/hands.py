"""Lending a table the chips for one hand, and taking them back.

Only the result of a table's open hand counts. A change to a lent stack or seat waits for it.
"""

from dataclasses import replace
from typing import Final

from handforhand.engine.orders import Order, Result, Sitter
from handforhand.engine.phrases import Text, phrase
from handforhand.engine.tournament import bounties, prizes, seating, windows
from handforhand.engine.tournament.entry import Bust, Entry, MoveReason
from handforhand.engine.tournament.events.course import HandForHandSet
from handforhand.engine.tournament.events.entries import (
    Busted,
    ChipsDelivered,
    DropCause,
    MoveDropped,
    Wished,
)
from handforhand.engine.tournament.events.rulings import PenaltyCause, PenaltyChanged
from handforhand.engine.tournament.events.tables import (
    HandNumbersSkipped,
    HandOrdered,
    HandRecorded,
    HandScheduled,
    HandVoided,
    TableStopped,
)
from handforhand.engine.tournament.layout import OrderedHand, Seating
from handforhand.engine.tournament.refusals import live_entry
from handforhand.engine.tournament.state import Tournament
from handforhand.engine.units import SECOND, Millis, PlayerId

TIME_TO_REBUY: Final[Millis] = 30 * SECOND
HAND_FOR_HAND_WITHIN: Final = 5

# After a break a thousand tables would deal at once, and the first to act would wait for them all.
_TABLES_AT_ONCE: Final = 8
_FIRST_HANDS_AT_ONCE: Final = 36  # all are waiting to begin, and no hand is under way
_STAGGER: Final[Millis] = 40


def schedule(t: Tournament, now: Millis) -> None:
    if t.hand_for_hand and _is_due_too_late(t, now):
        put_off(t, now)
    if not t.layout.resting or _held(t) or mid_round(t):
        return
    ready = sorted(number for _, number in t.layout.resting.irange((seating.least_to_deal(t), 0)))
    if not t.last_hand and t.layout.seated > seating.SEATED_AT_ONCE:
        _stagger(t, ready, now, _FIRST_HANDS_AT_ONCE)  # a draw in pieces is pause enough
    else:
        since = now if t.last_hand else min(now, t.started_at or now)
        _stagger(t, ready, max(now, since + t.settings.timing.hand_pause))


def put_off(t: Tournament, now: Millis) -> None:
    """Every hand that is due waits for a whole pause again."""
    _stagger(t, sorted(t.layout.due), now + t.settings.timing.hand_pause)


def deal(t: Tournament, number: int, scheduled_for: Millis, now: Millis) -> None:
    """Move the table's button and order its next hand. Hand-for-hand, every table's at once."""
    table = t.layout.tables.get(number)
    if table is None or table.deal_at != scheduled_for:
        return
    if t.paused.on:  # the hand stays due, so that the table keeps its part in a round
        return
    for due in sorted(t.layout.due) if t.hand_for_hand else [number]:
        table = t.layout.tables[due]
        if _held(t) or not seating.can_deal(t, table):
            t.record(HandScheduled(due, None))
            continue
        positions, dealt_in = seating.next_positions(t, table)
        level, blinds = t.clock.level, t.clock.blinds
        seats, penalised = tuple(sorted(dealt_in)), table.penalised_among(dealt_in)
        hand = OrderedHand(t.last_hand + 1, level, blinds, positions, seats, now, penalised)
        t.record(HandOrdered(due, hand))


def open_order(t: Tournament, number: int) -> Order | None:
    """What the table should be doing, with the latest wishes in it."""
    table = t.layout.tables.get(number)
    if table is None or (hand := table.hand) is None:
        return None
    return Order(
        hand=hand.number,
        level=hand.level,
        seat_count=t.settings.table_size,
        rules=t.settings.rules,
        blinds=hand.blinds,
        positions=hand.positions,
        action_time=t.settings.timing.action_time,
        sitters=tuple(_sitter(t, entry, hand) for entry in _in_order(table)),
        paused=t.paused,
        ordered_at=hand.ordered_at,
        last_counted=table.last_hand.number if table.last_hand else 0,
        near_the_money=t.left - prizes.bubble(t) <= HAND_FOR_HAND_WITHIN,
    )


def record(t: Tournament, number: int, result: Result, bookmark: str, now: Millis) -> None:
    table = t.layout.tables.get(number)
    if table is None or table.hand is None:
        return
    if (table.hand.number, table.hand.ordered_at) != (result.hand, result.ordered_at):
        return
    lent = {table.seats[seat].id: table.seats[seat].stack for seat in table.hand.dealt_in}
    returned = {outcome.entry: outcome.stack for outcome in result.outcomes}
    if returned.keys() != lent.keys() or sum(returned.values()) != sum(lent.values()):
        counted, expected = sum(returned.values()), sum(lent.values())
        stop(t, number, phrase("chips_miscounted", counted=counted, expected=expected))
        return
    serving = [table.seats[seat] for seat in table.hand.penalised if table.seats[seat].penalty]
    t.record(HandRecorded(number, result, bookmark))
    for entry in serving:
        t.record(PenaltyChanged(entry.id, PenaltyCause.SERVED, entry.penalty - 1))
    _release(t, table)
    for outcome in result.outcomes:
        entry = t.entries[outcome.entry]
        if not entry.stack:
            rebuy_by = now + TIME_TO_REBUY if _may_rebuy(t, entry) else 0
            t.record(Busted(entry.id, Bust(lent[entry.id], outcome.beaten_by, rebuy_by)))


def stop(t: Tournament, number: int, cause: Text, hand: int | None = None) -> None:
    """The table's hand cannot go on. Its players keep their seats and stacks until it is voided."""
    table = t.layout.tables.get(number)
    if table and table.hand and not table.stopped and hand in (None, table.hand.number):
        t.record(TableStopped(number, cause))


def overtaken(t: Tournament, number: int, order: Order, last_hand: int) -> None:
    """The table is past an order. If that is still the open one, a failover rolled us back."""
    ours = open_order(t, number)
    if ours and (ours.hand, ours.ordered_at, ours.paused) == (
        order.hand,
        order.ordered_at,
        order.paused,
    ):
        t.record(HandNumbersSkipped(max(t.last_hand, last_hand)))
        deal_again(t, t.layout.tables[number])


def void(t: Tournament, table: Seating) -> None:
    """The stacks and the button are as they were before the hand."""
    if table.hand:
        t.record(HandVoided(table.number, table.hand.number))
        _release(t, table)


def deal_again(t: Tournament, table: Seating) -> None:
    """Void the hand. Hand-for-hand, the round waits for the one that replaces it."""
    voided = table.hand
    void(t, table)
    if voided and t.hand_for_hand:
        t.record(HandScheduled(table.number, voided.ordered_at + t.settings.timing.hand_pause))


def void_all(t: Tournament) -> None:
    for number in sorted(t.layout.tables):
        void(t, t.layout.tables[number])


def set_away(t: Tournament, player: PlayerId, away: bool, timed_out: bool = False) -> None:
    """`timed_out` if their table may have sat them out, in the hand whose result has not come."""
    entry = live_entry(t, player)
    if entry.away.on != away or timed_out:
        t.record(Wished(entry.id, entry.away.changed_to(away)))


def could_time_out_at(t: Tournament, player: PlayerId) -> int:
    """The table that alone knows whether the player is still there, or 0."""
    entry = live_entry(t, player)
    return entry.table if t.is_lent(entry) and not entry.away.on else 0


def deliver_pending(t: Tournament, entry: Entry) -> None:
    """Give an entry the chips and the seat that it is due, as far as the hand under way allows."""
    if entry.chips_due and not t.is_lent(entry):
        least = min(1, entry.stack)  # a correction never puts anyone out
        t.record(ChipsDelivered(entry.id, max(least, entry.stack + entry.chips_due)))
    if entry.move_due and entry.table and not t.layout.tables[entry.table].hand:
        table = t.layout.tables.get(entry.move_due.table)
        if table is None or not seating.free_seats(t, table):
            cause = DropCause.TABLE_FULL if table else DropCause.TABLE_CLOSED
            t.record(MoveDropped(entry.id, entry.move_due.table, cause))
            return
        seat = entry.move_due.seat
        if not seat or seat in table.seats:
            seat = seating.soonest_big_blind(t, table)
        seating.move(t, entry, table, seat, MoveReason.DIRECTOR)


def renew_rebuy_offers(t: Tournament, now: Millis) -> None:
    """After time in which the players could not answer them. Their order stays the same."""
    offers = [(rebuy_by, t.entries[entry]) for rebuy_by, _, entry in t.busted if rebuy_by]
    for rebuy_by, entry in offers:
        if entry.bust:
            delay = now + TIME_TO_REBUY - offers[0][0]
            t.record(Busted(entry.id, replace(entry.bust, rebuy_by=rebuy_by + delay)))


def rebuy_offer_was_cut_short(t: Tournament, halted_until: Millis, now: Millis) -> bool:
    """Whether one is about to lapse that an outage fell in."""
    first = next(t.busted.irange((1, 0, 0)), None)
    return first is not None and first[0] - TIME_TO_REBUY < halted_until and first[0] <= now


def rebuy_offers_are_too_long(t: Tournament, now: Millis) -> bool:
    """As they are once the time of day has been set back. A renewal at most doubles one."""
    first = next(t.busted.irange((1, 0, 0)), None)
    return first is not None and first[0] > now + 2 * TIME_TO_REBUY + SECOND


def mid_round(t: Tournament) -> bool:
    return t.hand_for_hand and bool(t.layout.dealing or t.layout.due)


def watch_the_bubble(t: Tournament) -> None:
    within = t.settings.hand_for_hand
    if within is None:
        within = HAND_FOR_HAND_WITHIN
        if not t.hand_for_hand:
            within = min(within, len(t.layout.tables))
    on = (
        len(t.layout.tables) > 1 and t.format.balances() and 0 < t.left - prizes.bubble(t) <= within
    )
    if on != t.hand_for_hand:
        t.record(HandForHandSet(on))
        for number in sorted(t.layout.due):  # the first round is only the hands under way
            t.record(HandScheduled(number, None))


def _is_due_too_late(t: Tournament, now: Millis) -> bool:
    """As is a voided hand that was ordered before the time of day was set back."""
    latest = now + t.settings.timing.hand_pause + len(t.layout.tables) * _STAGGER + SECOND
    return any((t.layout.tables[number].deal_at or 0) > latest for number in t.layout.due)


def _stagger(
    t: Tournament, tables: list[int], first_at: Millis, at_once: int = _TABLES_AT_ONCE
) -> None:
    for turn, number in enumerate(tables):
        t.record(HandScheduled(number, first_at + turn // at_once * _STAGGER))


def _sitter(t: Tournament, e: Entry, hand: OrderedHand) -> Sitter:
    return Sitter(
        e.seat,
        e.id,
        e.player,
        e.name,
        e.stack,
        e.time_bank,
        e.away,
        dealt_in=e.seat in hand.dealt_in,
        bounty=bounties.on_head(t, e),
        penalised=e.seat in hand.penalised,
    )


def _held(t: Tournament) -> bool:
    talking = t.deal is not None and t.deal.open
    drawing = bool(t.unseated) or seating.final_table_is_due(t)
    closing = t.staging.close is not None or t.format.play_stops(t)
    resting = t.clock.on_break or bool(t.adjournment or t.shared_break_until)
    return t.paused.on or resting or talking or drawing or closing


def _release(t: Tournament, table: Seating) -> None:
    for entry in _in_order(table):
        deliver_pending(t, entry)


def _in_order(table: Seating) -> list[Entry]:
    return [table.seats[seat] for seat in sorted(table.seats)]


def _may_rebuy(t: Tournament, entry: Entry) -> bool:
    terms = t.settings.rebuy
    return terms is not None and windows.rebuys_open(t) and entry.rebuys < terms.most
