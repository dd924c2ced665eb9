"""Putting a result right after the end. Nothing is rewritten: each difference is a new line."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby, islice

from handforhand.engine.directives import Signature
from handforhand.engine.ledger import THE_HOUSE, LineKind, book
from handforhand.engine.money.split import apportion
from handforhand.engine.phrases import Phrase, phrase
from handforhand.engine.refusals import InvalidField, NotNow, require_between
from handforhand.engine.tournament import places, prizes
from handforhand.engine.tournament.entry import Entry
from handforhand.engine.tournament.events.rulings import Adjusted, Amended
from handforhand.engine.tournament.refusals import (
    NotForThisStage,
    NotRegistered,
    require_seats_settled,
)
from handforhand.engine.tournament.state import Tournament
from handforhand.engine.units import MOST_AT_ONCE, EntryId, Money, PlayerId


class CannotAmend(NotNow):
    pass


def require_ended(t: Tournament) -> None:
    if t.settings.stage:
        raise NotForThisStage("an event's result and books are in its last stage: amend that")
    if not t.over:
        raise CannotAmend("the tournament has not ended")
    require_seats_settled(t)


def disqualify(t: Tournament, player: PlayerId, by: Signature) -> None:
    """With all their entries. A seat that they have taken stays theirs, and they owe its value."""
    require_ended(t)
    _require_reason(by)
    # One who was disqualified in play may still hold their share of a deal.
    theirs = [e for e in _entries_of(t, player) if not e.disqualified or places.won(t, e)]
    if t.refunded:
        raise CannotAmend("the tournament was refunded, so it has no result")
    if not theirs:
        raise CannotAmend(f"{player!r} is already disqualified")
    if not any(entry.player != player and _may_win(entry) for entry in places.standings(t)):
        raise CannotAmend("that would leave nobody to win")
    by.sign(t, "amend_result", player)
    _remove(t, theirs)


def strike_the_banned(t: Tournament) -> None:
    """At the end: one whom the last stage disqualified may have been paid for another entry."""
    for player in t.staging.bans:
        theirs = [entry for entry in t.by_player.get(player, ()) if not entry.disqualified]
        if any(places.won(t, entry) for entry in theirs):
            _remove(t, theirs)


def _remove(t: Tournament, entries: Sequence[Entry]) -> None:
    removed = tuple(entry.id for entry in entries)
    changes = differences(t, removed)
    t.record(Amended(removed))
    for number, amount in changes.items():
        entry, reference = t.entries[number], f"amendment {t.amendments}"
        is_undone = amount < 0 and not entry.account.seat
        book(t, entry.player, number, LineKind.PRIZE, amount, reference, is_undone)


def differences(t: Tournament, removed: Sequence[EntryId]) -> dict[EntryId, Money]:
    """What each entry's prize changes by, if those go. It sums to zero, and only they lose.

    From the top down, each tie is brought up to what its new places pay, out of what was taken
    back. What is left once nobody can move up is shared in proportion to the prizes.
    """
    ranked = [entry for entry in places.standings(t) if _may_win(entry) or entry.id in removed]
    held = {entry.id: places.won(t, entry) for entry in ranked}
    # A place that pays nothing in the midst of the list was a disqualified entry's.
    ladder = iter(held.values()) if places.paid_off_the_list(t) else filter(None, t.prizes)
    changes = Counter({number: -held[number] for number in removed})
    staying, spare = [entry for entry in ranked if entry.id not in removed], -changes.total()
    for _, together in groupby(staying, lambda entry: entry.finish):
        tied = sorted((entry.id for entry in together), key=held.__getitem__)
        due = sum(islice(ladder, len(tied))) - sum(held[number] for number in tied)
        gain = max(0, min(spare, due))
        changes.update(dict(zip(tied, apportion(gain, [1] * len(tied)), strict=True)))
        spare -= gain
    weights = {entry.id: held[entry.id] + changes[entry.id] for entry in staying}
    shares = apportion(
        spare, list(weights.values()) if any(weights.values()) else [1] * len(weights)
    )
    changes.update(dict(zip(weights, shares, strict=True)))
    return {number: amount for number, amount in changes.items() if amount}


def adjust(t: Tournament, player: PlayerId, amount: Money, payer: PlayerId, by: Signature) -> None:
    """The payer is another player, or the house. A negative amount goes the other way."""
    require_ended(t)
    _require_reason(by)
    require_between("amount", amount, -MOST_AT_ONCE, MOST_AT_ONCE)
    if not amount:
        raise InvalidField("amount", "must not be 0")
    if payer == player:
        raise InvalidField("from_player_id", "must be another player, or empty for the house")
    entry = _entries_of(t, player)[-1]
    other = None if payer == THE_HOUSE else _entries_of(t, payer)[-1]
    by.sign(t, "adjust_ledger", detail(t, player, amount))
    t.record(Adjusted(entry.id, other.id if other else 0, amount))
    reference = f"directive {t.directives}"
    prizes.pay(t, entry, LineKind.ADJUSTMENT, amount, reference)
    book(t, payer, other.id if other else 0, LineKind.ADJUSTMENT, -amount, reference)


def detail(t: Tournament, player: PlayerId, amount: Money) -> Phrase:
    return phrase("ledger_adjusted", player=player, amount=amount, currency=t.currency)


def _entries_of(t: Tournament, player: PlayerId) -> list[Entry]:
    if player not in t.by_player:
        raise NotRegistered(player)
    return t.by_player[player]


def _may_win(entry: Entry) -> bool:
    """Those out in a shootout's first round have no merit, and win nothing."""
    return not (entry.disqualified or (entry.came_out and entry.came and not entry.came.merit))


def _require_reason(by: Signature) -> None:
    if isinstance(by.reason, str) and not by.reason.strip():
        raise InvalidField("reason", "must be given")
