"""How good a hand is, as a player reckons it at the table: by looking, without dealing it out."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations
from typing import Final

__all__ = ["outs", "strength", "top_share"]

_RANKS: Final = {letter: rank for rank, letter in enumerate("23456789TJQKA", start=2)}
_ACE: Final = _RANKS["A"]
_DECK: Final = [letter + suit for letter in _RANKS for suit in "cdhs"]
_STRAIGHTS: Final = [
    frozenset(rank if rank > 1 else _ACE for rank in range(low, low + 5)) for low in range(1, 11)
]
_FULL_HOUSE: Final = 0.99  # or better


def top_share(cards: Sequence[str]) -> float:
    """What part of all starting hands is at least as good: 0.005 for aces, 1 for the worst."""
    return _top_shares()[cards[0], cards[1]]


def strength(cards: Sequence[str], board: Sequence[str]) -> float:
    """Roughly what part of all hands it beats as the board stands: 0.85 for a good top pair."""
    mine, shared = sorted(_ranks(cards), reverse=True), sorted(_ranks(board), reverse=True)
    suit, of_suit = _commonest_suit(board)
    suited = _ranks(card for card in cards if card[1] == suit)
    made = _by_pairs(mine, shared)
    if made == _FULL_HOUSE:
        return made
    if of_suit + len(suited) >= 5:
        return 0.91 + 0.005 * max(suited) if of_suit == 3 else 0.55 + 0.03 * max(suited, default=0)
    on_board = frozenset(shared)
    if _top_of_straight(on_board.union(mine)) > _top_of_straight(on_board):
        made = 0.96
    elif _ranks_to_a_straight(on_board):
        made *= 0.85
    return made * {3: 0.95, 4: 0.7}.get(of_suit, 1)


def outs(cards: Sequence[str], board: Sequence[str]) -> int:
    """How many unseen cards would make it a flush or a straight that the board alone has not."""
    if len(board) == 5:
        return 0
    suit, of_suit = _commonest_suit([*cards, *board])
    flush_draw = of_suit == 4 and any(card[1] == suit for card in cards)
    on_board = frozenset(_ranks(board))
    wanted = _ranks_to_a_straight(on_board.union(_ranks(cards))) - _ranks_to_a_straight(on_board)
    return 9 + 3 * len(wanted) if flush_draw else 4 * len(wanted)


def _by_pairs(mine: list[int], shared: list[int]) -> float:
    """Both are from high to low. What the board gives everyone counts for nothing."""
    high, low = mine
    hits = [rank for rank in dict.fromkeys(mine) if rank in shared or high == low]
    if not hits:
        return 0.03 * high
    every = mine + shared
    best = max(hits, key=every.count)
    kicker = low if best == high else high
    if every.count(best) >= 3:
        filled = every.count(best) == 4 or any(every.count(r) > 1 for r in every if r != best)
        if filled:
            return _FULL_HOUSE
        return 0.96 if high == low else 0.91 + 0.003 * kicker
    if len(hits) == 2:
        return 0.93 if best == shared[0] else 0.89
    above = len({rank for rank in shared if rank > best})
    if above:
        return 0.76 - 0.07 * above
    return 0.82 + 0.006 * best if high == low else 0.76 + 0.008 * kicker


def _ranks(cards: Iterable[str]) -> list[int]:
    return [_RANKS[card[0]] for card in cards]


def _commonest_suit(cards: Sequence[str]) -> tuple[str, int]:
    suits = [card[1] for card in cards]
    suit = max(suits, key=suits.count)
    return suit, suits.count(suit)


@cache
def _top_of_straight(ranks: frozenset[int]) -> int:
    """0 if they hold none."""
    return max((top for top, run in enumerate(_STRAIGHTS, start=5) if run <= ranks), default=0)


@cache
def _ranks_to_a_straight(ranks: frozenset[int]) -> frozenset[int]:
    return frozenset(rank for run in _STRAIGHTS if len(run - ranks) == 1 for rank in run - ranks)


def _score(first: str, second: str) -> float:
    """High cards, pairs, suits and nearness, weighed as players weigh them."""
    low, high = sorted(_ranks((first, second)))
    if low == high:
        return 30 + 1.8 * high
    suited, gap = first[1] == second[1], high - low - 1
    return 2 * high + low + 3.5 * suited + 3 * (high == _ACE) - min(gap, 3)


@cache
def _top_shares() -> dict[tuple[str, str], float]:
    scores = {hand: _score(*hand) for hand in combinations(_DECK, 2)}
    in_order = sorted(scores.values(), reverse=True)
    shares = {score: (n + 1) / len(in_order) for n, score in enumerate(in_order)}
    return {
        either: shares[score] for (a, b), score in scores.items() for either in ((a, b), (b, a))
    }
