"""Which hand wins, and what it is called."""

from bisect import bisect_left
from enum import IntEnum
from itertools import combinations
from typing import Final, TypeAlias

from phevaluator.evaluator import evaluate_5cards, evaluate_7cards

from handforhand.engine.cards import Cards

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


def rank(seven: Cards) -> Rank:
    return int(evaluate_7cards(*seven))


def category(of: Rank) -> Category:
    return Category(bisect_left(_WORST_OF_EACH_CATEGORY, of) + 1)


def best_five(seven: Cards) -> Cards:
    return min(combinations(seven, 5), key=lambda five: int(evaluate_5cards(*five)))
