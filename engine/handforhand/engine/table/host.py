"""A standalone table orders its own hands, and takes its own results."""

from dataclasses import replace

from handforhand.engine import purchases
from handforhand.engine.chance import Chance
from handforhand.engine.directives import Signature
from handforhand.engine.ledger import THE_HOUSE, LineKind, book
from handforhand.engine.orders import Order, Recall, Sitter
from handforhand.engine.phrases import phrase
from handforhand.engine.refusals import ChipsMiscounted, NoHandUnderWay, NotNow
from handforhand.engine.room import absence, editing, guests, line, lineup
from handforhand.engine.room.events import (
    ClosingCalled,
    DealScheduled,
    GuestChanged,
    SeatsLent,
    SeatsReturned,
)
from handforhand.engine.room.state import LeaveCause, Room, RoomSettings, TimeAway
from handforhand.engine.table import play
from handforhand.engine.table.events import RoomOpened
from handforhand.engine.table.state import Table
from handforhand.engine.timing import Outage
from handforhand.engine.units import SECOND, Millis, PlayerId


class NotStandalone(NotNow):
    def __init__(self) -> None:
        super().__init__("this table belongs to a tournament, which decides its seats and chips")


def room_of(table: Table) -> Room:
    if table.room is None:
        raise NotStandalone
    return table.room


def open_room(table: Table, settings: RoomSettings, now: Millis, draw_key: bytes = b"") -> None:
    settings.check()
    table.record(RoomOpened(settings, now, draw_key))


def close(table: Table, signature: Signature) -> None:
    """Everyone is cashed out when the hand under way has ended."""
    room = room_of(table)
    guests.require_open(room)
    signature.sign(room, "close")
    room.record(ClosingCalled())
    purchases.lapse(room)


def void_hand(table: Table, hand: int, signature: Signature) -> None:
    room = room_of(table)
    lost = room.lent and table.hand is None  # with a damaged record, and so was its number
    if not lost and (not table.playing or hand != table.last_hand):
        raise NoHandUnderWay(hand)
    signature.sign(room, "void_hand", phrase("hand", hand=table.last_hand))
    play.recall(table, Recall(table.last_hand))
    room.record(SeatsReturned(None))


def set_away(table: Table, player: PlayerId, away: bool, will_post: bool = False) -> None:
    room = room_of(table)
    guest = guests.find(room, player)
    in_the_hand = table.away.get(guest.entry, guest.away) if table.playing else guest.away
    if (guest.away.on, in_the_hand.on, guest.will_post) != (away, away, will_post):
        guests.set_away(room, player, away, will_post)


def allow_for(table: Table, outage: Outage, now: Millis) -> None:
    """Before any command, so that no outage or step of the clock costs a player time."""
    play.allow_for(table, outage, now)
    if room := table.room:
        purchases.allow_for(room, room.approval_time, outage.until, now)
        absence.allow_for(room, outage, now)


def is_out_of_time(table: Table, now: Millis) -> bool:
    """Whether somebody would now lose their turn, or their seat."""
    deadlines = play.deadline(table), absence.next_deadline(table.room) if table.room else None
    return any(deadline and deadline <= now for deadline in deadlines)


def free_seats(table: Table, outage: Outage, now: Millis) -> None:
    if table.room:
        absence.free_seats(table.room, outage, now)


def proceed(table: Table, now: Millis, chance: Chance) -> None:
    """Do whatever follows from the last command, or from the time."""
    room = table.room
    if room is None or table.closed:
        return
    purchases.lapse(room, now)
    for guest in room.guests.values():
        play.change_presence(table, guest.entry, guest.away, now)
    if room.deal_at is not None:
        _settle_up(room, now)  # chips bought between hands play in the next
    can_deal = len(lineup.willing(room)) >= 2 and not room.closing
    # A command's events are told as of its last, so they must not span two hands.
    just_ended = any(isinstance(event, SeatsReturned) for event in table.news)
    if can_deal and not just_ended and room.deal_at is not None and room.deal_at <= now:
        _deal(table, room, now, chance)
    hand_ended = bool(room.lent) and not table.playing
    if hand_ended:
        _take_result(table, room)
    editing.bring_in(room)
    _settle_up(room, now)
    line.move_up(room, now)
    absence.keep_time(room, now)
    if room.lent:
        return
    if room.closing and not hand_ended:  # the last hand stays on the table for the usual pause
        play.recall(table, Recall(table.last_hand + 1, close=True))
    more_to_do = len(lineup.willing(room)) >= 2 or (room.closing and not table.closed)
    after_a_pause = now + room.settings.timing.hand_pause
    clock_went_back = (room.deal_at or 0) > after_a_pause + SECOND
    if more_to_do != (room.deal_at is not None) or clock_went_back:
        room.record(DealScheduled(after_a_pause if more_to_do else None))


def _deal(table: Table, room: Room, now: Millis, chance: Chance) -> None:
    voided_button = table.withdrawn.positions.button if table.withdrawn else None
    chosen, settings = lineup.next_lineup(room, chance, voided_button), room.settings
    sitters = tuple(
        Sitter(
            seat, g.entry, g.player, g.name, g.stack, g.time_bank, g.away, seat in chosen.dealt_in
        )
        for seat, g in sorted(room.guests.items())
    )
    order = Order(
        hand=table.last_hand + 1,
        level=1,
        seat_count=settings.seat_count,
        rules=settings.rules,
        blinds=settings.blinds,
        positions=chosen.positions,
        action_time=settings.timing.action_time,
        sitters=sitters,
        posting=chosen.posting,
        dead_blinds=chosen.dead_blinds,
        rake=settings.rake,
    )
    room.record(SeatsLent(tuple(sorted(chosen.dealt_in)), chosen.drawn_button))
    play.take_order(table, order, now, chance)


def _take_result(table: Table, room: Room) -> None:
    if table.order is None or table.hand is None:
        return
    outcomes = {outcome.entry: outcome for outcome in play.result(table).outcomes}
    for guest in list(room.guests.values()):
        if outcome := outcomes.get(guest.entry):
            after = lineup.after_playing(guest)
            after.stack, after.time_bank = outcome.stack, outcome.time_bank
            after.away = max(outcome.away, guest.away, key=lambda wish: wish.number)
            after.absence = TimeAway(guest.absence.deadline)
        else:
            after = lineup.after_missing(room, guest, table.order.positions)
        if after != guest:
            room.record(GuestChanged(after))
    room.record(SeatsReturned(table.order.positions))
    book(room, THE_HOUSE, 0, LineKind.RAKE, table.hand.raked, f"hand {table.order.hand}")


def _settle_up(room: Room, now: Millis) -> None:
    """Top-ups and departures, for those whose chips are not in a hand."""
    for guest in list(room.guests.values()):
        if guest.seat in room.lent:
            continue
        if guest.chips_due:
            guest = replace(guest, stack=guest.chips, chips_due=0)
            room.record(GuestChanged(guest))
        if guest.leaving or room.closing:
            cause = LeaveCause.ASKED if guest.leaving else LeaveCause.CLOSED
            guests.cash_out(room, guest, cause, now)
    counted = sum(guest.chips for guest in room.guests.values())
    if counted != room.held:
        raise ChipsMiscounted(counted, room.held)
