"""A bot that plays like a fair amateur: by its cards, the price and its stack."""

from dataclasses import dataclass
from random import Random
from typing import Final

from handforhand.client.bots import odds
from handforhand.client.bots.spot import Bot, Spot
from handforhand.v1.table_pb2 import Action

_SHORT_STACK: Final = 10  # big blinds, at which it only folds or goes all-in


def plausible(random: Random | None = None) -> Bot:
    """Each has a temperament of its own. With a seeded `random`, it always plays the same."""
    random = random or Random()
    return _Amateur(random, looseness=random.uniform(0.8, 1.4), nerve=random.uniform(0.04, 0.2))


@dataclass(frozen=True, slots=True)
class _Amateur:
    random: Random
    looseness: float  # widens every range
    nerve: float  # how often it bluffs

    def __call__(self, spot: Spot) -> Action:
        return self._after_flop(spot) if spot.table.hand.board else self._before_flop(spot)

    def _before_flop(self, spot: Spot) -> Action:
        me, big_blind, to_call = spot.me, spot.table.hand.blinds.big_blind, spot.prompt.to_call
        price, depth = me.bet + to_call, (me.stack + me.bet) / big_blind
        rank = odds.top_share(me.cards) / self.looseness
        opens = 0.08 + 0.6 / len(spot.opponents)
        if max(seat.bet for seat in spot.opponents) <= big_blind:
            if depth <= _SHORT_STACK:
                return spot.all_in() if rank < opens + 0.4 / max(depth, 1) else spot.check_or_fold()
            if rank < opens:
                return spot.raise_to(_round(2.5 * big_blind, big_blind))
            return spot.check_or_call() if rank < 1.4 * opens else spot.check_or_fold()
        # The less that a call costs beside the pot, and the shorter the stacks, the more it plays.
        pot_odds = to_call / (spot.table.hand.pot + to_call)
        plays = (0.62 - pot_odds) * min(1.0, 0.15 + 2.5 * big_blind / price + 2 / max(depth, 1))
        if rank < plays / 4:
            committed = 3 * price > 0.4 * (me.stack + me.bet)
            return spot.all_in() if committed else spot.raise_to(3 * price)
        return spot.check_or_call() if rank < plays else spot.check_or_fold()

    def _after_flop(self, spot: Spot) -> Action:
        me, hand, to_call = spot.me, spot.table.hand, spot.prompt.to_call
        strength = odds.equity(me.cards, hand.board, self.random) ** len(spot.opponents)
        size = self.random.choice((0.4, 0.6, 0.8)) * (hand.pot + to_call)
        bet = spot.raise_to(me.bet + to_call + _round(size, hand.blinds.big_blind))
        if not to_call:
            bets = strength > 0.66 or self.random.random() < self.nerve
            return bet if bets else spot.check_or_call()
        if strength > 0.93:
            return bet
        # Whoever bets has better than a random hand, and more so the larger the bet.
        against_bettor = strength ** (2 + 2 * to_call / (to_call + me.stack))
        worth_it = against_bettor * self.looseness > to_call / (hand.pot + to_call)
        return spot.check_or_call() if worth_it else spot.check_or_fold()


def _round(chips: float, big_blind: int) -> int:
    unit = max(1, big_blind // 2)
    return round(chips / unit) * unit
