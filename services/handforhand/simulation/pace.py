"""How long people take, playing online. A full table gets through about 65 hands an hour."""

from random import Random
from typing import Final

from handforhand.engine.hand.actions import Action, Call, Check, Fold, RaiseTo
from handforhand.engine.hand.state import Hand
from handforhand.engine.units import SECOND, Millis

_TO_SEE_NEW_CARDS: Final[Millis] = SECOND
_TO_WATCH_A_SHOWDOWN: Final[Millis] = 2 * SECOND
_BEFORE_THE_FLOP: Final = {Fold: 2.7, Check: 2.5, Call: 4.0, RaiseTo: 4.5}  # median seconds
_AFTER_THE_FLOP: Final = {Fold: 4.5, Check: 3.0, Call: 5.0, RaiseTo: 5.5}
_SPREAD: Final = 0.6  # one decision in twenty takes over 2.7 times the median


def thinking_time(hand: Hand, action: Action, new_cards: bool, random: Random) -> Millis:
    median = (_AFTER_THE_FLOP if hand.board else _BEFORE_THE_FLOP)[type(action)] * SECOND
    return round(median * random.lognormvariate(0, _SPREAD)) + new_cards * _TO_SEE_NEW_CARDS


def time_to_settle(hand: Hand) -> Millis:
    """From the last action to the result."""
    return _TO_WATCH_A_SHOWDOWN if len(hand.live()) > 1 else 0
