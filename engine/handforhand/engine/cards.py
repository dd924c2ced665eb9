"""Cards and decks. A card is `rank * 4 + suit`, from 0 (two of clubs) to 51 (ace of spades)."""

import math
from collections.abc import Iterable
from typing import Final, TypeAlias

Card: TypeAlias = int
Cards: TypeAlias = tuple[Card, ...]

RANKS: Final = "23456789TJQKA"
SUITS: Final = "cdhs"
NAMES: Final = tuple(rank + suit for rank in RANKS for suit in SUITS)
BY_NAME: Final = {name: card for card, name in enumerate(NAMES)}

POSSIBLE_DECKS: Final = math.factorial(len(NAMES))

_WAYS_TO_DRAW_FOUR: Final = [math.perm(left, 4) for left in range(len(NAMES), 0, -4)]


def nth_deck(number: int) -> Cards:
    """Each number below `POSSIBLE_DECKS` gives a different order of the cards.

    So one uniform draw of that number is an unbiased shuffle.
    """
    left = list(range(len(NAMES)))
    deck = []
    for ways in _WAYS_TO_DRAW_FOUR:  # four cards at a time, since a long number is slow to divide
        number, four = divmod(number, ways)
        for _ in range(4):
            count = len(left)
            deck.append(left.pop(four % count))
            four //= count
    return tuple(deck)


def parse(text: str) -> Cards:
    """Read cards written like `AsKh`."""
    try:
        return tuple([BY_NAME[text[at : at + 2]] for at in range(0, len(text), 2)])
    except KeyError as unknown:
        raise ValueError(f"{unknown} is not a card") from None


def spell(cards: Iterable[Card]) -> str:
    return "".join(NAMES[card] for card in cards)
