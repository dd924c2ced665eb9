"""Sitting down, buying chips, sitting out and leaving. `host.proceed` follows each of these."""

from dataclasses import replace

from handforhand.engine import purchases
from handforhand.engine.ledger import LineKind, book
from handforhand.engine.purchases import Goods, Purchase, PurchaseDecided, Verdict
from handforhand.engine.refusals import Missing, NotNow, require_between
from handforhand.engine.room.events import GuestChanged
from handforhand.engine.room.state import Guest, Room
from handforhand.engine.text import require_line, require_person
from handforhand.engine.units import Chips, Millis, PlayerId, Seat


class NotSeated(Missing):
    def __init__(self, player: PlayerId) -> None:
        super().__init__(f"{player!r} has no seat at this table")


class AlreadySeated(NotNow):
    def __init__(self, player: PlayerId) -> None:
        super().__init__(f"{player!r} already has a seat at this table")


class TableClosed(NotNow):
    def __init__(self) -> None:
        super().__init__("this table is closed, or closes after this hand")


class TableFull(NotNow):
    def __init__(self) -> None:
        super().__init__("every seat at that table is taken")


class SeatTaken(NotNow):
    def __init__(self, seat: Seat) -> None:
        super().__init__(f"seat {seat} is taken")


class StackOutOfLimits(NotNow):
    def __init__(self, stack: Chips, least: Chips, most: Chips) -> None:
        super().__init__(f"that makes a stack of {stack}: it must be from {least} to {most}")
        self.least, self.most = least, most


def find(room: Room, player: PlayerId) -> Guest:
    guest = room.guest(player)
    if guest is None:
        raise NotSeated(player)
    return guest


def sit_down(
    room: Room, player: PlayerId, name: str, seat: Seat, chips: Chips, now: Millis
) -> Purchase | None:
    """Seat 0 is any that is free. Returns the purchase if it must wait for approval."""
    require_person(player, name)
    require_between("seat", seat, 0, room.settings.seat_count)
    return _buy(room, Purchase(0, player, name, Goods.ENTRY, chips, now, seat))


def top_up(room: Room, player: PlayerId, chips: Chips, now: Millis) -> Purchase | None:
    require_between("chips", chips, 1, room.settings.most_buy_in)
    return _buy(room, Purchase(0, player, find(room, player).name, Goods.TOP_UP, chips, now))


def approve(room: Room, number: int, reference: str) -> PurchaseDecided:
    require_line("reference", reference)
    purchase = room.till.find(number)
    _check(room, purchase)
    decided = PurchaseDecided(purchase, Verdict.APPROVED, reference)
    room.record(decided)
    _deliver(room, purchase, reference)
    return decided


def set_away(room: Room, player: PlayerId, away: bool, will_post: bool = False) -> None:
    guest = find(room, player)
    room.record(GuestChanged(replace(guest, away=guest.away.changed_to(away), will_post=will_post)))


def leave(room: Room, player: PlayerId) -> None:
    """During a hand, the player checks or folds at their turn, and leaves when it ends."""
    guest = find(room, player)
    room.record(GuestChanged(replace(guest, away=guest.away.changed_to(True), leaving=True)))


def _buy(room: Room, wanted: Purchase) -> Purchase | None:
    _check(room, wanted)
    wait = room.settings.timing.approval_time
    if wait is None:
        _deliver(room, wanted, "")
        return None
    player, name, expires_at = wanted.player, wanted.name, wanted.expires_at + wait
    return purchases.ask(room, player, name, wanted.goods, wanted.cost, expires_at, wanted.seat)


def _check(room: Room, purchase: Purchase) -> None:
    if room.closing:
        raise TableClosed
    least, most, held = room.settings.least_buy_in, room.settings.most_buy_in, 0
    if purchase.goods is Goods.TOP_UP:
        guest = find(room, purchase.player)
        held = guest.stack + guest.chips_due
        least = 1 if held else least
    elif room.guest(purchase.player):
        raise AlreadySeated(purchase.player)
    elif purchase.seat in room.guests:
        raise SeatTaken(purchase.seat)
    elif len(room.guests) == room.settings.seat_count:
        raise TableFull
    if not least <= held + purchase.cost <= most:
        raise StackOutOfLimits(held + purchase.cost, least, most)


def _deliver(room: Room, purchase: Purchase, reference: str) -> None:
    if purchase.goods is Goods.TOP_UP:
        guest = find(room, purchase.player)
        guest, kind = replace(guest, chips_due=guest.chips_due + purchase.cost), LineKind.REBUY
    else:
        free = (seat for seat in range(1, room.settings.seat_count + 1) if seat not in room.guests)
        kind = LineKind.BUY_IN
        guest = Guest(
            purchase.seat or next(free),
            room.entries + 1,
            purchase.player,
            purchase.name,
            purchase.cost,
            room.settings.timing.time_bank,
            # Or standing up and sitting down again would dodge it.
            owes_blind=purchase.player in room.recently_left,
        )
    room.record(GuestChanged(guest))
    book(room, guest.player, guest.entry, kind, -purchase.cost, reference)
