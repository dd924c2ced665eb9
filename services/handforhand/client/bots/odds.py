"""How good a hand is, by dealing it out against random ones."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from random import Random
from typing import Final

from phevaluator.evaluator import evaluate_7cards

_RANKS: Final = "23456789TJQKA"
_NUMBERS: Final = {
    rank + suit: 4 * r + s for r, rank in enumerate(_RANKS) for s, suit in enumerate("cdhs")
}
_TRIALS: Final = 24


def equity(cards: Sequence[str], board: Sequence[str], random: Random) -> float:
    """A rough share of the pot against one random hand."""
    mine, shared = [_NUMBERS[card] for card in cards], [_NUMBERS[card] for card in board]
    unseen = [card for card in range(52) if card not in mine and card not in shared]
    won = 0.0
    for _ in range(_TRIALS):
        first, second, *to_come = random.sample(unseen, 7 - len(shared))
        ours = evaluate_7cards(*mine, *shared, *to_come)
        theirs = evaluate_7cards(first, second, *shared, *to_come)
        won += (ours < theirs) + (ours == theirs) / 2
    return won / _TRIALS


def top_share(cards: Sequence[str]) -> float:
    """What part of all starting hands is at least as good: 0.005 for aces, 1 for the worst."""
    return _top_shares()[_score(*(_NUMBERS[card] for card in cards))]


def _score(first: int, second: int) -> float:
    """High cards, pairs, suits and nearness, weighed as players weigh them."""
    low, high = sorted((first // 4, second // 4))
    if low == high:
        return 25 + 2 * high
    suited, gap = first % 4 == second % 4, high - low - 1
    return 2 * high + low + 3 * suited + (2 if high == 12 else 0) - min(gap, 3) / 2


@cache
def _top_shares() -> dict[float, float]:
    scores = sorted((_score(*pair) for pair in combinations(range(52), 2)), reverse=True)
    return {score: (n + 1) / len(scores) for n, score in enumerate(scores)}
