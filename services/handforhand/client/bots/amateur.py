"""How a fair amateur plays: by its cards, its position, the price and its stack.

Before the flop it thinks in ranges, each a share of all starting hands, the best first.
"""

import math
from dataclasses import dataclass
from random import Random
from typing import Final, Literal, TypeAlias

from handforhand.client.bots import odds

# Or a total to raise to, as near as the rules allow.
Decision: TypeAlias = Literal["check or fold", "check or call"] | float

_ALL_IN: Final = math.inf
_SHORT_STACK: Final = 11  # big blinds, at which it opens only by going all-in
_COMMITTED: Final = 0.5  # of its chips: rather than bet more than that, it bets them all
_PREMIUM: Final = 0.015  # queens or better, which it never folds before the flop
_HUGE_RAISE: Final = 12  # big blinds
_MEMORY: Final = 20  # decisions before the flop


@dataclass(slots=True)
class Reading:
    """All that it takes from a spot."""

    cards: list[str]
    board: list[str]
    big_blind: int
    pot: int
    to_call: int
    price: int  # the highest bet on this street
    reach: int  # the most that it can bet on this street and be called for
    opponents: int
    dealt_in: int

    @property
    def depth(self) -> float:
        return self.reach / self.big_blind

    @property
    def pot_odds(self) -> float:
        """The share of the pot that a call must win to pay."""
        return self.to_call / (self.pot + self.to_call)

    def raise_to(self, chips: float) -> Decision:
        """To a round amount."""
        if chips > _COMMITTED * self.reach:
            return _ALL_IN
        unit = max(1, self.big_blind // 10)
        return float(round(chips / unit) * unit)


@dataclass(slots=True)
class Amateur:
    random: Random
    looseness: float  # widens every range
    nerve: float  # how often it bluffs
    wildness: float = 0  # how often it has lately met a huge raise, and so how little one means

    def decide(self, now: Reading) -> Decision:
        if now.board:
            return self._facing_a_bet(now) if now.to_call else self._checked_to(now)
        huge = now.price > _HUGE_RAISE * now.big_blind
        self.wildness += (huge - self.wildness) / _MEMORY
        rank = odds.top_share(now.cards) / self.looseness
        if now.price > now.big_blind:
            return self._facing_a_raise(now, rank)
        return self._first_in(now, rank)

    def _first_in(self, now: Reading, rank: float) -> Decision:
        opens = _opening_range(now.opponents)
        if not now.to_call:
            opens /= 2
        if now.depth <= _SHORT_STACK:
            pushes = opens * (0.6 + 4 / now.depth)
            return _ALL_IN if rank < pushes else "check or fold"
        if rank < opens:
            return now.raise_to(1.5 * now.big_blind + now.pot / 3)
        limps = opens * (1.4 if now.depth > 40 else 1)
        return "check or call" if rank < limps else "check or fold"

    def _facing_a_raise(self, now: Reading, rank: float) -> Decision:
        """It puts the raiser on a range, narrower for a larger raise and at a fuller table."""
        price = min(now.price, now.reach)
        theirs = _opening_range(now.dealt_in / 2) * min(1, 3 * now.big_blind / price) ** 0.8
        theirs *= 1 + min(1.5, 4 / now.depth)  # short stacks cannot wait for a hand
        theirs += min(1, 4 * self.wildness**2)
        if rank < max(_PREMIUM, theirs / 7):
            return now.raise_to(3 * now.price)
        calls = theirs * (0.26 / now.pot_odds) ** 2
        if price > now.reach / 3 and rank < calls:
            return _ALL_IN
        return "check or call" if rank < calls else "check or fold"

    def _checked_to(self, now: Reading) -> Decision:
        """The more big blinds in the pot, the better the hand that it wants to add to them."""
        wanted = min(0.92, 0.62 + 0.03 * len(now.board) + 0.006 * now.pot / now.big_blind)
        for_value = odds.strength(now.cards, now.board) > wanted
        bluffs = self.nerve * (1 + odds.outs(now.cards, now.board) / 4) / now.opponents
        if now.pot > now.reach:
            bluffs /= 3
        if self.random.random() < (0.85 if for_value else bluffs):
            return now.raise_to(self.random.choice((0.35, 0.5, 0.65)) * now.pot)
        return "check or call"

    def _facing_a_bet(self, now: Reading) -> Decision:
        strength = odds.strength(now.cards, now.board)
        # Whoever bets has better than a random hand, and more so the more big blinds they bet.
        respect = 1 + 0.2 * now.opponents + 1.5 * (now.to_call / now.big_blind) ** 0.5
        ahead = strength ** (min(respect, 12) * (1 - 0.9 * self.wildness) ** 2)
        if ahead > 0.75 and self.random.random() < 0.5:
            return now.raise_to(2.7 * now.price)
        equity = ahead + (1 - ahead) * 0.024 * odds.outs(now.cards, now.board)
        pays = equity * self.looseness > now.pot_odds
        return "check or call" if pays else "check or fold"


def _opening_range(to_get_past: float) -> float:
    return 0.06 + 0.55 / to_get_past
