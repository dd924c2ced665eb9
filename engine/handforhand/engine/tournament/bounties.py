"""Knockout, progressive and mystery bounties."""

from handforhand.engine.chance import Chance
from handforhand.engine.ledger import LineKind
from handforhand.engine.money.envelopes import envelopes
from handforhand.engine.money.split import apportion
from handforhand.engine.tournament import prizes
from handforhand.engine.tournament.entry import Entry
from handforhand.engine.tournament.events.awards import (
    BountyForfeited,
    BountyShare,
    EnvelopeDrawn,
    EnvelopesPublished,
    KnockedOut,
)
from handforhand.engine.tournament.settings import BountyKind
from handforhand.engine.tournament.state import Tournament
from handforhand.engine.units import Money


def pool(t: Tournament) -> Money:
    """Bounty money that has not been won yet."""
    return -t.account.bounty_stake - t.account.bounty - t.forfeited


def on_head(t: Tournament, entry: Entry) -> Money:
    return 0 if _is(t, BountyKind.MYSTERY) else entry.bounty


def knock_out(t: Tournament, victim: Entry, chance: Chance) -> None:
    beaten_by = [t.entries[entry] for entry in victim.bust.beaten_by] if victim.bust else []
    hunters = [entry for entry in beaten_by if not entry.disqualified]
    if not hunters:
        forfeit(t, victim, chance)
        return
    worth = _draw(t, chance) if _is(t, BountyKind.MYSTERY) else victim.bounty
    shares = []
    for hunter, part in zip(hunters, apportion(worth, [1] * len(hunters)), strict=True):
        can_carry = _is(t, BountyKind.PROGRESSIVE) and not (hunter.finish or hunter.bust)
        added = part // 2 if can_carry else 0
        shares.append(BountyShare(hunter.id, part - added, added))
    t.record(KnockedOut(victim.id, tuple(shares)))
    for share in shares:
        prizes.pay(t, t.entries[share.entry], LineKind.BOUNTY, share.paid, f"entry {victim.id}")


def forfeit(t: Tournament, entry: Entry, chance: Chance) -> None:
    """Nobody can collect the entry's bounty, so it joins the prize pool."""
    if amount := _draw(t, chance) if t.envelopes else entry.bounty:
        t.record(BountyForfeited(entry.id, amount))
        prizes.add(t, amount)


def publish_envelopes(t: Tournament) -> None:
    if _is(t, BountyKind.MYSTERY) and not t.envelopes_published and prizes.in_the_money(t):
        t.record(EnvelopesPublished(tuple(envelopes(pool(t), t.left))))


def hand_back(t: Tournament) -> None:
    """At the end, those left collect their own bounties, or share the envelopes that remain."""
    survivors = t.alive()
    amounts = [entry.bounty for entry in survivors]
    if _is(t, BountyKind.MYSTERY):
        amounts = apportion(pool(t), [1] * len(survivors))
    for entry, amount in zip(survivors, amounts, strict=True):
        prizes.pay(t, entry, LineKind.BOUNTY, amount, f"entry {entry.id}")


def _is(t: Tournament, kind: BountyKind) -> bool:
    return t.settings.bounty is not None and t.settings.bounty.kind is kind


def _draw(t: Tournament, chance: Chance) -> Money:
    """Before the money there are no envelopes, and a knockout wins nothing."""
    if not t.envelopes:
        return 0
    index = chance.randrange(len(t.envelopes))
    amount = t.envelopes[index]
    t.record(EnvelopeDrawn(index))
    return amount
