"""The ways in which a tournament ends. After each, its ledger adds up to zero."""

from itertools import groupby

from handforhand.engine import purchases
from handforhand.engine.chance import Chance
from handforhand.engine.ledger import THE_HOUSE, LineKind, book
from handforhand.engine.money import deals as deal_maths
from handforhand.engine.money.split import apportion
from handforhand.engine.phrases import Text
from handforhand.engine.tournament import (
    amendments,
    bounties,
    cashier,
    deals,
    hands,
    places,
    prizes,
    seating,
    windows,
)
from handforhand.engine.tournament.entry import Entry
from handforhand.engine.tournament.events.course import Ended
from handforhand.engine.tournament.events.stages import CalledOff, PlayClosed
from handforhand.engine.tournament.events.tables import TableBroken
from handforhand.engine.tournament.staging import Close
from handforhand.engine.tournament.state import DealStage, Phase, Tournament, Window
from handforhand.engine.units import Millis, Money


def is_decided(t: Tournament) -> bool:
    dealt_away = t.deal and t.deal.stage is DealStage.STRUCK and not t.deal.left_to_play_for
    nobody_has_chips = not t.chips and not windows.rebuys_open(t)
    stopped = t.format.play_stops(t) and not t.layout.dealing
    return t.left <= t.format.left_at_the_end(t) or nobody_has_chips or bool(dealt_away) or stopped


def finish(t: Tournament, now: Millis, chance: Chance) -> None:
    if t.format.next_stage() is not None:
        _close(t, now, chance)
        return
    _stop_play(t, now, chance)
    bounties.hand_back(t)
    for tied in [t.alive()] if t.left <= t.seats_to_win else tied_by_chips(t):
        places.share_next_places(t, tied)
    _end(t, Ended(Phase.FINISHED, now))


def settle(t: Tournament, reason: Text, now: Millis, chance: Chance) -> None:
    """Cancel, and pay out by the stacks as they were before the hands under way."""
    _stop_play(t, now, chance)
    bounties.hand_back(t)
    survivors = t.alive()
    owed = dict(zip((entry.id for entry in survivors), settlement(t, survivors), strict=True))
    for entry in survivors:
        cashier.reverse(t, entry, LineKind.FEE)
    for tied in tied_by_chips(t):
        places.award(t, tied, [owed[entry.id] for entry in tied])
    _end(t, Ended(Phase.CANCELLED, now, reason))


def refund(t: Tournament, reason: Text, now: Millis) -> None:
    """Cancel, and undo every line of the ledger: prizes and bounties too."""
    hands.void_all(t)
    for window in Window:
        windows.close(t, window)
    for entry in t.entries.values():
        seating.unseat(t, entry)
        cashier.reverse(t, entry, *LineKind)
    book(t, THE_HOUSE, 0, LineKind.OVERLAY, -t.account.overlay, reversal=True)
    _end(t, Ended(Phase.CANCELLED, now, reason, refunded=True))


def call_off(t: Tournament, reason: Text, now: Millis) -> None:
    """Refund, but only once the earlier stages have stopped and sent what they hold."""
    if t.over or t.staging.close or t.staging.called_off:
        return
    if t.awaited:
        t.record(CalledOff(reason))
    else:
        refund(t, reason, now)


def _close(t: Tournament, now: Millis, chance: Chance) -> None:
    """A stage whose survivors go on. They are listed by their chips, a piece at a time."""
    if not t.staging.close:
        _stop_play(t, now, chance)
        t.record(PlayClosed(Close(t.format.next_level(t), t.left)))
    until = max(0, t.left - places.PLACED_AT_ONCE)
    while t.left > until:
        first = t.by_stack.bisect_left((t.by_stack[-1][0], 0))
        some = [t.entries[entry] for _, entry in t.by_stack.islice(max(first, until))]
        places.place_some(t, some, t.left - first)
    while t.layout.by_size and not t.layout.by_size[0][0]:
        t.record(TableBroken(t.layout.by_size[0][1]))
    if not t.left:
        _end(t, Ended(Phase.FINISHED, now))


def money_held(t: Tournament) -> Money:
    """All that its entries have paid and not won, here and in earlier stages."""
    return t.account.paid - t.account.bounty


def _stop_play(t: Tournament, now: Millis, chance: Chance) -> None:
    hands.void_all(t)
    windows.close_all(t)
    places.expel(t, chance)
    places.eliminate(t, now, chance)


def settlement(t: Tournament, survivors: list[Entry]) -> list[Money]:
    to_win = t.prizes[: t.left]
    stacks = [entry.stack if t.chips else 1 for entry in survivors]
    if prizes.in_the_money(t):
        return deal_maths.chip_chop(stacks, to_win)
    equally = apportion(sum(to_win) // 2, [1] * t.left)
    by_chips = apportion(sum(to_win) - sum(equally), stacks)
    return [a + b for a, b in zip(equally, by_chips, strict=True)]


def tied_by_chips(t: Tournament) -> list[list[Entry]]:
    """Those left, in groups that tie, the shortest first."""
    return [list(tied) for _, tied in groupby(t.alive(), lambda entry: entry.stack)][::-1]


def _end(t: Tournament, ended: Ended) -> None:
    purchases.lapse(t)
    deals.lapse(t)
    for number in sorted(t.layout.tables):
        t.record(TableBroken(number))
    if t.staging.close:
        book(t, THE_HOUSE, 0, LineKind.CARRIED, money_held(t))
    else:
        book(t, THE_HOUSE, 0, LineKind.FEES_KEPT, -t.account.fee)
    t.record(ended)
    if not (ended.refunded or t.staging.close):
        amendments.strike_the_banned(t)
