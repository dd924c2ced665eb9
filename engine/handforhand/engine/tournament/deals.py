"""Deals. Play stops while one is discussed, and it needs everyone who is left."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Final

from handforhand.engine.ledger import LineKind
from handforhand.engine.money import deals
from handforhand.engine.refusals import InvalidField, NotNow, require_between
from handforhand.engine.rules import MOST_SEATS
from handforhand.engine.tournament import prizes
from handforhand.engine.tournament.events.awards import DealChanged, PrizesSet
from handforhand.engine.tournament.refusals import live_entry, require_running
from handforhand.engine.tournament.state import Deal, DealKind, DealShare, DealStage, Tournament
from handforhand.engine.units import MINUTE, SECOND, Millis, Money, PlayerId

TIME_TO_ANSWER: Final[Millis] = 5 * MINUTE


class CannotDeal(NotNow):
    def __init__(self, why: str) -> None:
        super().__init__(f"cannot make a deal: {why}")


class DealNotOnOffer(NotNow):
    def __init__(self, number: int) -> None:
        super().__init__(f"deal {number} is not on offer")


def propose(
    t: Tournament,
    kind: DealKind,
    left_to_play_for: Money,
    amounts: Mapping[PlayerId, Money],
    by: PlayerId | None = None,
) -> None:
    t.record(DealChanged(draft(t, kind, left_to_play_for, amounts, by)))


def draft(
    t: Tournament,
    kind: DealKind,
    left_to_play_for: Money,
    amounts: Mapping[PlayerId, Money],
    by: PlayerId | None = None,
) -> Deal:
    """`by` is None for a director. Only an agreed deal has `amounts`."""
    _require_time_for_a_deal(t, by)
    to_win = t.prizes[: t.left]
    require_between("left_to_play_for", left_to_play_for, 0, sum(to_win))
    deal = Deal(t.deal.number + 1 if t.deal else 1, kind, left_to_play_for, t.clock.level, ())
    if kind is DealKind.AGREED:
        deal = replace(deal, shares=_agreed(t, amounts, sum(to_win) - left_to_play_for))
    elif amounts:
        raise InvalidField("amounts", "are only for an agreed deal")
    return _priced(t, deal)


def offered_if_settled(t: Tournament, deal: Deal, now: Millis) -> Deal:
    """It stays a proposal while a hand under way may change the stacks."""
    if t.layout.dealing:
        return deal
    return _priced(t, replace(deal, stage=DealStage.OFFERED, expires_at=now + TIME_TO_ANSWER))


def answer(t: Tournament, number: int, player: PlayerId, accept: bool) -> bool:
    """False if they had accepted already."""
    entry, deal = live_entry(t, player), t.deal
    # Until the hand under way has ended, the amounts can be turned down but not accepted.
    if not (deal and deal.number == number and deal.open) or (accept and not deal.expires_at):
        raise DealNotOnOffer(number)
    if not accept:
        t.record(DealChanged(replace(deal, stage=DealStage.REJECTED)))
        return True
    if any(share.accepted and share.entry == entry.id for share in deal.shares):
        return False
    shares = tuple(replace(s, accepted=s.accepted or s.entry == entry.id) for s in deal.shares)
    deal = replace(deal, shares=shares)
    if all(share.accepted for share in shares):
        _strike(t, deal)
    else:
        t.record(DealChanged(deal))
    return True


def review(t: Tournament, now: Millis, allowance: Millis) -> None:
    """Offer a proposed deal once the stacks are known, and drop one that no longer fits them."""
    deal = t.deal
    if deal is None or not deal.open:
        return
    stacks = {entry.id: entry.stack for entry in t.alive()}
    priced_for = {share.entry: share.stack for share in deal.shares}
    if t.to_expel or stacks.keys() != priced_for.keys():
        lapse(t)
    elif deal.expires_at is None:
        if (offer := offered_if_settled(t, deal, now)) is not deal:
            t.record(DealChanged(offer))
    elif deal.expires_at + allowance <= now or stacks != priced_for:
        lapse(t)
    elif deal.expires_at > now + TIME_TO_ANSWER + SECOND:  # the time of day has been set back
        t.record(DealChanged(replace(deal, expires_at=now + TIME_TO_ANSWER)))


def allow_for(t: Tournament, halted_until: Millis, now: Millis) -> None:
    """An offer that an outage fell in starts over after it, rather than lapse."""
    deal, after_outage = t.deal, halted_until + TIME_TO_ANSWER
    if deal and deal.open and deal.expires_at and deal.expires_at <= now < after_outage:
        t.record(DealChanged(replace(deal, expires_at=after_outage)))


def lapse(t: Tournament) -> None:
    if t.deal and t.deal.open:
        t.record(DealChanged(replace(t.deal, stage=DealStage.LAPSED)))


def _require_time_for_a_deal(t: Tournament, by: PlayerId | None) -> None:
    require_running(t)
    if by is not None:
        live_entry(t, by)
    if why := t.format.bar_to_deals():
        raise CannotDeal(why)
    if not t.prizes:
        raise CannotDeal("the prizes are not final while entries or chips can be bought")
    if t.left > MOST_SEATS:
        raise CannotDeal(f"{t.left:,} players are left, and the most is {MOST_SEATS}")
    if t.busted or t.to_expel:
        raise CannotDeal("a player is about to go out")
    if t.deal and t.deal.open:
        raise CannotDeal(f"deal {t.deal.number} has not been answered yet")
    if t.deal and t.deal.level == t.clock.level and by is not None:
        raise CannotDeal("players may propose only one in each level")


def _agreed(
    t: Tournament, amounts: Mapping[PlayerId, Money], total: Money
) -> tuple[DealShare, ...]:
    if amounts.keys() != {entry.player for entry in t.alive()}:
        raise InvalidField("amounts", "must name every player who is left, and nobody else")
    for player, amount in amounts.items():
        require_between(f"amounts[{player!r}]", amount, 0, total)
    if (given := sum(amounts.values())) != total:
        problem = f"must sum to {total:,}, not {given:,}"
        raise InvalidField("amounts", problem, least=total, most=total, given=given)
    return tuple(DealShare(entry.id, entry.stack, amounts[entry.player]) for entry in t.alive())


def _priced(t: Tournament, deal: Deal) -> Deal:
    alive = t.alive()
    if deal.kind is DealKind.AGREED:
        agreed = {share.entry: share.amount for share in deal.shares}
        amounts = [agreed[entry.id] for entry in alive]
    else:
        method = deals.icm if deal.kind is DealKind.ICM else deals.chip_chop
        amounts = method([e.stack for e in alive], t.prizes[: t.left], deal.left_to_play_for)
    shares = (DealShare(e.id, e.stack, amount) for e, amount in zip(alive, amounts, strict=True))
    return replace(deal, shares=tuple(shares))


def _strike(t: Tournament, deal: Deal) -> None:
    t.record(DealChanged(replace(deal, stage=DealStage.STRUCK)))
    for share in deal.shares:
        prizes.pay(t, t.entries[share.entry], LineKind.PRIZE, share.amount, f"deal {deal.number}")
    t.record(PrizesSet((deal.left_to_play_for, *[0] * (t.left - 1), *t.prizes[t.left :]), 0))
