"""Selling entries, rebuys and the add-on, and giving refunds."""

from dataclasses import replace

from handforhand.engine import purchases
from handforhand.engine.ledger import LineKind, book
from handforhand.engine.purchases import Goods, Purchase, PurchaseDecided, Verdict
from handforhand.engine.refusals import AlreadyInLine, NotNow
from handforhand.engine.review.reviewers import require_no_reviewer
from handforhand.engine.text import folded, require_line, require_person
from handforhand.engine.tournament import hands, prizes, windows
from handforhand.engine.tournament.entry import Entry
from handforhand.engine.tournament.events.entries import (
    Busted,
    ChipSource,
    ChipsPromised,
    Registered,
    Unregistered,
)
from handforhand.engine.tournament.prizes import pay
from handforhand.engine.tournament.refusals import (
    NotForThisStage,
    live_entry,
    require_not_over,
    require_not_started,
)
from handforhand.engine.tournament.settings import TopUp
from handforhand.engine.tournament.state import Tournament, Window
from handforhand.engine.units import MOST_CHIPS, Chips, Millis, Money, PlayerId


class RegistrationClosed(NotNow):
    def __init__(self) -> None:
        super().__init__("registration has closed")


class AlreadyRegistered(NotNow):
    def __init__(self, player: PlayerId) -> None:
        super().__init__(f"{player!r} is already in this tournament")


class TournamentFull(NotNow):
    def __init__(self, t: Tournament) -> None:
        most, what = t.settings.most_entries, "entries"
        if t.settings.most_players and len(t.entries) + t.till.entries_waiting < most:
            most, what = t.settings.most_players, "players"
        super().__init__(f"the tournament is full, at {most:,} {what}")
        self.most = most


class CannotReEnter(NotNow):
    def __init__(self, why: str) -> None:
        super().__init__(f"cannot re-enter: {why}")


class CannotRebuy(NotNow):
    def __init__(self, why: str) -> None:
        super().__init__(f"cannot rebuy: {why}")


class CannotAddOn(NotNow):
    def __init__(self, why: str) -> None:
        super().__init__(f"cannot add on: {why}")


class SeatNotRefundable(NotNow):
    def __init__(self) -> None:
        super().__init__("this entry is a seat won in a satellite, which cannot be had in money")


class TooMuchInPlay(NotNow):
    def __init__(self) -> None:
        super().__init__(f"a tournament cannot hold more than {MOST_CHIPS:,} chips or minor units")


def register(t: Tournament, player: PlayerId, name: str, now: Millis) -> Purchase | None:
    """Enter, or enter again. Like each sale, returns the purchase if it must wait for approval."""
    name = name_for(t, player, name)
    quote(t, player, Goods.ENTRY)  # first, as another name would not help
    require_distinct(t, player, name)
    return sell(t, player, name, Goods.ENTRY, now)


def name_for(t: Tournament, player: PlayerId, name: str) -> str:
    """With no name, a player keeps that of their last entry, or goes by their id."""
    name = name or (last.name if (last := t.latest(player)) else player)
    require_person(player, name)
    return name


def require_distinct(t: Tournament, player: PlayerId, name: str) -> None:
    for people in t.everybody:
        people.require_distinct(player, name)


def rebuy(t: Tournament, player: PlayerId, now: Millis) -> Purchase | None:
    return sell(t, player, live_entry(t, player).name, Goods.REBUY, now)


def add_on(t: Tournament, player: PlayerId, now: Millis) -> Purchase | None:
    return sell(t, player, live_entry(t, player).name, Goods.ADD_ON, now)


def decline_rebuy(t: Tournament, player: PlayerId) -> None:
    entry = live_entry(t, player)
    if not (entry.bust and entry.bust.rebuy_by):
        raise CannotRebuy("this player is not being offered one")
    t.record(Busted(entry.id, replace(entry.bust, rebuy_by=0)))


def approve(t: Tournament, number: int, reference: str) -> PurchaseDecided:
    require_line("reference", reference)
    purchase = t.till.find(number)
    _price(t, purchase.player, purchase.goods)
    decided = PurchaseDecided(purchase, Verdict.APPROVED, reference)
    t.record(decided)
    deliver(t, purchase.player, purchase.name, purchase.goods, reference)
    return decided


def unregister(t: Tournament, player: PlayerId) -> None:
    require_not_started(t)
    entry = live_entry(t, player)
    if entry.came:
        raise NotForThisStage("an entry that has come from an earlier stage cannot be withdrawn")
    if entry.id in t.by_seat and not t.settings.seats_refundable:
        raise SeatNotRefundable
    reverse(t, entry, *LineKind)
    t.record(Unregistered(entry.id, entry.player, entry.name))


def reverse(t: Tournament, entry: Entry, *kinds: LineKind) -> None:
    for kind in kinds:
        book(t, entry.player, entry.id, kind, -entry.account.total(kind), reversal=True)


def quote(t: Tournament, player: PlayerId, goods: Goods) -> Money:
    """All that it costs. Refuses if the player may not ask for it now."""
    purchases.require_none_waiting(t, player)
    cost = _price(t, player, goods)
    if goods is Goods.ENTRY and t.full:
        if position := t.line.position(player):
            raise AlreadyInLine(player, position)
        raise TournamentFull(t)
    return cost


def _price(t: Tournament, player: PlayerId, goods: Goods) -> Money:
    if goods is Goods.ENTRY:
        _check_entrant(t, player)
        chips, cost = t.settings.starting_stack, t.settings.entry_cost
    else:
        terms = _terms(t, live_entry(t, player), goods)
        chips, cost = terms.chips, terms.price + terms.fee
    require_room_for(t, chips, cost + t.settings.guarantee)
    return cost


def require_room_for(t: Tournament, chips: Chips, money: Money) -> None:
    """Refused now, while there is someone to refuse: such a pool could not be divided later."""
    taken = prizes.paid_in(t) - t.account.bounty_stake - t.account.fee
    if chips > t.room_for_chips or taken + money > MOST_CHIPS // t.settings.flights:
        raise TooMuchInPlay


def sell(t: Tournament, player: PlayerId, name: str, goods: Goods, now: Millis) -> Purchase | None:
    cost, wait = quote(t, player, goods), t.settings.timing.approval_time
    if wait is not None:
        return purchases.ask(t, player, name, goods, cost, now + wait)
    deliver(t, player, name, goods, "")
    return None


def _check_entrant(t: Tournament, player: PlayerId) -> None:
    require_not_over(t)
    require_no_reviewer(t, player)
    if t.format.fed_by():
        first = "its first round" if t.settings.stages[0].shootout else "one of its flights"
        raise NotForThisStage(f"this event is played in stages: register in {first}")
    earlier = t.by_player.get(player, [])
    if earlier and not earlier[-1].finish:
        raise AlreadyRegistered(player)
    if Window.REGISTRATION in t.closed:
        raise RegistrationClosed
    if (earlier and earlier[-1].disqualified) or folded(player) in map(folded, t.staging.bans):
        raise CannotReEnter("this player was disqualified")
    if len(earlier) > t.settings.re_entries:
        raise CannotReEnter(f"the limit is {t.settings.re_entries} for each player")


def _terms(t: Tournament, entry: Entry, goods: Goods) -> TopUp:
    if goods is Goods.ADD_ON:
        if t.settings.add_on is None or not windows.add_on_open(t):
            raise CannotAddOn("it is not on offer now")
        if entry.added_on:
            raise CannotAddOn("this entry has had its one add-on")
        return t.settings.add_on
    if t.settings.rebuy is None or not windows.rebuys_open(t):
        raise CannotRebuy("this is not the rebuy period")
    if entry.rebuys >= t.settings.rebuy.most:
        raise CannotRebuy(f"the limit is {t.settings.rebuy.most} for each entry")
    if entry.stack + entry.chips_due > t.settings.starting_stack:
        raise CannotRebuy(f"the stack is above the starting {t.settings.starting_stack}")
    return t.settings.rebuy


def deliver(t: Tournament, player: PlayerId, name: str, goods: Goods, reference: str) -> None:
    settings = t.settings
    if goods is Goods.ENTRY:
        stack, bank = settings.starting_stack, settings.timing.time_bank
        t.record(Registered(t.last_entry + 1, player, name, stack, bank, settings.bounty_amount))
        entry = t.entries[t.last_entry]
        pay(t, entry, LineKind.BUY_IN, -settings.buy_in, reference)
        pay(t, entry, LineKind.BOUNTY_STAKE, -settings.bounty_amount, reference)
        pay(t, entry, LineKind.FEE, -settings.fee, reference)
        return
    entry = live_entry(t, player)
    terms = _terms(t, entry, goods)
    pay(t, entry, LineKind(goods.value), -terms.price, reference)
    pay(t, entry, LineKind.FEE, -terms.fee, reference)
    t.record(ChipsPromised(entry.id, terms.chips, ChipSource(goods.value)))
    hands.deliver_pending(t, entry)
