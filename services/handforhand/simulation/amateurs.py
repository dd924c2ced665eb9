"""The usual bots, asked straight from the hand.

To build the messages of a `Spot`, and to read them back, takes longer than all the rest of a turn.
"""

from typing import Final

from handforhand.client.bots.amateur import Amateur, Reading
from handforhand.engine.cards import NAMES
from handforhand.engine.hand import betting
from handforhand.engine.hand.actions import Action, Call, Check, Fold, OutOfTurn, RaiseTo
from handforhand.engine.hand.state import Hand, Player
from handforhand.engine.orders import Order
from handforhand.engine.units import Millis
from handforhand.simulation.turns import Ask

_FOLD: Final = Fold()
_CHECK: Final = Check()
_CALL: Final = Call()


def asking(amateurs: list[Amateur], order: Order, hand: Hand) -> Ask:
    """There is one for each of the order's sitters. Each answers as it would to its spot."""
    at = {sitter.seat: amateurs[n] for n, sitter in enumerate(order.sitters)}

    def ask(now: Millis) -> Action:
        if hand.to_act is None:
            raise OutOfTurn(None)
        return _answer(at[hand.to_act.seat], hand, hand.to_act)

    return ask


def _answer(amateur: Amateur, hand: Hand, me: Player) -> Action:
    legal = betting.legal(hand)
    decision = amateur.decide(_reading(hand, me, legal.to_call))
    if legal.raise_to and not isinstance(decision, str):
        least, most = legal.raise_to
        return RaiseTo(round(min(max(decision, least), most)))
    if not legal.to_call:
        return _CHECK
    return _FOLD if decision == "check or fold" else _CALL


def _reading(hand: Hand, me: Player, to_call: int) -> Reading:
    pot, price, deepest = hand.dead_money, 0, 0
    for player in hand.players:
        pot += player.put_in
        if player is not me and not player.folded:
            if player.bet > price:
                price = player.bet
            if player.stack + player.bet > deepest:
                deepest = player.stack + player.bet
    return Reading(
        [NAMES[card] for card in me.cards],
        [NAMES[card] for card in hand.board],
        hand.setup.blinds.big,
        pot,
        to_call,
        price,
        min(me.stack + me.bet, deepest),
        len(hand.unfolded) - 1,
        len(hand.players),
    )
