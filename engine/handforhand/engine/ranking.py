"""Which hand wins, and what it is called."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from enum import IntEnum
from itertools import combinations
from typing import Final, TypeAlias

from phevaluator.evaluator import evaluate_5cards, evaluate_7cards

from handforhand.engine.cards import Card, Cards

Rank: TypeAlias = int  # 1 is a royal flush and 7462 the worst high card: the lower wins


class Category(IntEnum):
    STRAIGHT_FLUSH = 1
    FOUR_OF_A_KIND = 2
    FULL_HOUSE = 3
    FLUSH = 4
    STRAIGHT = 5
    THREE_OF_A_KIND = 6
    TWO_PAIR = 7
    PAIR = 8
    HIGH_CARD = 9


_WORST_OF_EACH_CATEGORY: Final = (10, 166, 322, 1599, 1609, 2467, 3325, 6185, 7462)
_NAMED_BY_TWO_RANKS: Final = (Category.FULL_HOUSE, Category.TWO_PAIR)
_STRAIGHTS: Final = (Category.STRAIGHT_FLUSH, Category.STRAIGHT)


def rank(seven: Cards) -> Rank:
    return int(evaluate_7cards(*seven))


def category(of: Rank) -> Category:
    return Category(bisect_left(_WORST_OF_EACH_CATEGORY, of) + 1)


def best_five(seven: Cards) -> Cards:
    return min(combinations(seven, 5), key=lambda five: int(evaluate_5cards(*five)))


def kicker(sevens: Sequence[Cards]) -> Card | None:
    """The card by which the best of these beats the next best, if the two have the same name."""
    ranked = {rank(seven): seven for seven in sevens}
    best, *beaten = sorted(ranked)
    kind = category(best)
    if not beaten or category(beaten[0]) is not kind or kind in _STRAIGHTS:
        return None
    pairs = zip(_one_of_each_rank(ranked[best]), _one_of_each_rank(ranked[beaten[0]]), strict=True)
    at, card = next((n, won) for n, (won, lost) in enumerate(pairs) if won // 4 != lost // 4)
    return card if at >= (2 if kind in _NAMED_BY_TWO_RANKS else 1) else None


def _one_of_each_rank(seven: Cards) -> list[Card]:
    """Of the best five, in the order in which they count."""
    five = best_five(seven)
    held = Counter(card // 4 for card in five)
    one_each = {card // 4: card for card in five}.values()
    return sorted(one_each, key=lambda card: (held[card // 4], card), reverse=True)
