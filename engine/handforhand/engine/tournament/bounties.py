"""Paying for knockouts, as the format says."""

from handforhand.engine.chance import Chance
from handforhand.engine.fairness import next_draw
from handforhand.engine.ledger import LineKind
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
from handforhand.engine.tournament.state import Tournament
from handforhand.engine.units import Money


def pool(t: Tournament) -> Money:
    """Bounty money that has not been won yet."""
    return -t.account.bounty_stake - t.account.bounty - t.forfeited


def on_head(t: Tournament, entry: Entry) -> Money:
    return t.format.on_head(entry.bounty)


def knock_out(t: Tournament, victim: Entry, chance: Chance) -> None:
    beaten_by = [t.entries[entry] for entry in victim.bust.beaten_by] if victim.bust else []
    hunters = [entry for entry in beaten_by if not entry.disqualified]
    if not hunters:
        forfeit(t, victim, chance)
        return
    worth = _draw(t, chance) if t.envelopes else on_head(t, victim)
    shares = []
    for hunter, part in zip(hunters, apportion(worth, [1] * len(hunters)), strict=True):
        added = 0 if hunter.finish or hunter.bust else t.format.carried(part)
        shares.append(BountyShare(hunter.id, part - added, added))
    t.record(KnockedOut(victim.id, tuple(shares)))
    for share in shares:
        prizes.pay(t, t.entries[share.entry], LineKind.BOUNTY, share.paid, f"entry {victim.id}")


def forfeit(t: Tournament, entry: Entry, chance: Chance) -> None:
    """Nobody can collect the entry's bounty, so it joins the prize pool."""
    give_to_the_pool(t, entry, _draw(t, chance) if t.envelopes else entry.bounty)


def give_to_the_pool(t: Tournament, entry: Entry, amount: Money) -> None:
    if amount:
        t.record(BountyForfeited(entry.id, amount))
        prizes.add(t, amount)


def publish_envelopes(t: Tournament) -> None:
    due = not t.envelopes_published and prizes.in_the_money(t)
    if due and (envelopes := t.format.envelopes(pool(t), t.left)):
        t.record(EnvelopesPublished(tuple(envelopes)))


def hand_back(t: Tournament) -> None:
    """At the end, to those who are left."""
    survivors = t.alive()
    amounts = t.format.handed_back([entry.bounty for entry in survivors], pool(t))
    for entry, amount in zip(survivors, amounts, strict=True):
        prizes.pay(t, entry, LineKind.BOUNTY, amount, f"entry {entry.id}")


def _draw(t: Tournament, chance: Chance) -> Money:
    index = next_draw(t, chance).randrange(len(t.envelopes))
    amount = t.envelopes[index]
    t.record(EnvelopeDrawn(index))
    return amount
