"""How the format spells cards, hands, levels, places and money."""

from dataclasses import dataclass
from typing import Final

from handforhand.engine import ranking
from handforhand.engine.cards import NAMES, Cards
from handforhand.engine.ranking import Category
from handforhand.engine.units import Money

_RANKS: Final = "Deuce Three Four Five Six Seven Eight Nine Ten Jack Queen King Ace"
_ONE: Final = _RANKS.split()
_MANY: Final = [f"{name}es" if name == "Six" else f"{name}s" for name in _ONE]
_WHEEL: Final = [12, 3, 2, 1, 0]
_SIGNS: Final = {"USD": "$", "CAD": "$", "EUR": "€", "GBP": "£", "INR": "₹", "CNY": "¥"}
_NUMERALS: Final = {
    100: "C",
    90: "XC",
    50: "L",
    40: "XL",
    10: "X",
    9: "IX",
    5: "V",
    4: "IV",
    1: "I",
}


@dataclass(frozen=True, slots=True)
class Currency:
    """One that trackers do not know is written as play money, in minor units."""

    code: str

    @property
    def is_known(self) -> bool:
        return self.code in _SIGNS

    @property
    def suffix(self) -> str:
        return f" {self.code}" * self.is_known

    def exactly(self, amount: Money) -> str:
        if not self.is_known:
            return str(amount)
        return f"{_SIGNS[self.code]}{amount // 100}.{amount % 100:02}"

    def briefly(self, amount: Money) -> str:
        return self.exactly(amount).removesuffix(".00")


def cards(held: Cards) -> str:
    return f"[{' '.join(NAMES[card] for card in held)}]"


def made_hand(seven: Cards) -> str:
    five = [card // 4 for card in ranking.best_five(seven)]
    ranks = sorted(five, key=lambda rank: (five.count(rank), rank), reverse=True)
    top, many = _ONE[ranks[0]], _MANY[ranks[0]]
    run = "Ace to Five" if ranks == _WHEEL else f"{_ONE[ranks[4]]} to {top}"
    straight_flush = "a Royal Flush" if run == "Ten to Ace" else f"a straight flush, {run}"
    return {
        Category.STRAIGHT_FLUSH: straight_flush,
        Category.FOUR_OF_A_KIND: f"four of a kind, {many}",
        Category.FULL_HOUSE: f"a full house, {many} full of {_MANY[ranks[3]]}",
        Category.FLUSH: f"a flush, {top} high",
        Category.STRAIGHT: f"a straight, {run}",
        Category.THREE_OF_A_KIND: f"three of a kind, {many}",
        Category.TWO_PAIR: f"two pair, {many} and {_MANY[ranks[2]]}",
        Category.PAIR: f"a pair of {many}",
        Category.HIGH_CARD: f"high card {top}",
    }[ranking.category(ranking.rank(seven))]


def roman(number: int) -> str:
    """With no D or M, which trackers do not expect."""
    spelt = ""
    for worth, numeral in _NUMERALS.items():
        times, number = divmod(number, worth)
        spelt += numeral * times
    return spelt


def ordinal(number: int) -> str:
    ending = (
        "th" if 11 <= number % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    )
    return f"{number}{ending}"
