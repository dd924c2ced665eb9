"""Taking the turns of a hand at the pace of people who play online.

A full table gets through about 65 hands an hour.
"""

import math
from collections.abc import Callable
from random import Random
from typing import Final, TypeAlias

from handforhand.engine.hand.actions import Action, Call, Check, Fold, RaiseTo
from handforhand.engine.hand.state import Hand
from handforhand.engine.orders import Order
from handforhand.engine.table import play
from handforhand.engine.table.state import Table
from handforhand.engine.units import SECOND, Millis

Ask: TypeAlias = Callable[[Millis], Action]  # whoever is to act, at that moment

_TO_SEE_NEW_CARDS: Final[Millis] = SECOND
_TO_WATCH_A_SHOWDOWN: Final[Millis] = 2 * SECOND
_BEFORE_THE_FLOP: Final = {Fold: 2.7, Check: 2.5, Call: 4.0, RaiseTo: 4.5}  # median seconds
_AFTER_THE_FLOP: Final = {Fold: 4.5, Check: 3.0, Call: 5.0, RaiseTo: 5.5}
_SPREAD: Final = 0.6  # one decision in twenty takes over 2.7 times the median


def take(table: Table, hand: Hand, order: Order, ask: Ask, now: Millis, random: Random) -> Millis:
    """Play the hand out, and say when its result is due."""
    names, cards_seen = {sitter.seat: sitter.player for sitter in order.sitters}, -1
    while player := hand.to_act:
        action = ask(now)
        thought = _thinking_time(hand, action, len(hand.board) != cards_seen, random)
        now, cards_seen = now + min(thought, order.action_time), len(hand.board)
        play.act(table, names[player.seat], order.hand, hand.actions + 1, action, now)
    return now + (_TO_WATCH_A_SHOWDOWN if len(hand.unfolded) > 1 else 0)


def _thinking_time(hand: Hand, action: Action, new_cards: bool, random: Random) -> Millis:
    median = (_AFTER_THE_FLOP if hand.board else _BEFORE_THE_FLOP)[type(action)] * SECOND
    slowness = math.exp(random.normalvariate(0.0, _SPREAD))
    return round(median * slowness) + (_TO_SEE_NEW_CARDS if new_cards else 0)
