"""Forced bets, whose turn it is, and what they may do.

`legal` and `act` ask the same two functions what a call costs and what a raise may be, so the
prompt and the verdict cannot disagree. A round is over when no event has passed the turn, and by
then any unmatched bet has gone back.

This runs at every action, so it spares calls: it compares where `min` would do, and spells out
`Hand.record` for the two events of a turn.
"""

from dataclasses import dataclass
from typing import Final

from handforhand.engine.hand.actions import (
    Action,
    CannotCheck,
    CannotRaise,
    Check,
    Fold,
    NothingToCall,
    OutOfTurn,
    RaiseTo,
    RaiseTooLarge,
    RaiseTooSmall,
)
from handforhand.engine.hand.events import Acted, BetReturned, Move, Post, Posted, TurnPassed
from handforhand.engine.hand.state import Hand, Player
from handforhand.engine.rules import AnteKind, MinRaise
from handforhand.engine.units import Chips, Seat

# Found once, since Python 3.11 is slow to find a member in its enum.
_FOLD: Final = Move.FOLD
_CHECK: Final = Move.CHECK
_CALL: Final = Move.CALL


@dataclass(slots=True)
class Legal:
    """Folding is always legal. So is checking when `to_call` is 0, and calling when it is not."""

    to_call: Chips
    raise_to: tuple[Chips, Chips] | None  # the least and the most


def post_forced_bets(hand: Hand) -> None:
    blinds, positions = hand.setup.blinds, hand.setup.positions
    everyone_antes = hand.setup.rules.ante_kind is AnteKind.EACH
    if everyone_antes and blinds.ante:
        for player in hand.players:
            _post(hand, player.seat, Post.ANTE, blinds.ante)
    if positions.small_blind in hand.at:
        _post(hand, positions.small_blind, Post.SMALL_BLIND, blinds.small)
    for seat in (positions.big_blind, *hand.setup.posting):
        _post(hand, seat, Post.BIG_BLIND, blinds.big - hand.at[seat].bet)
    if blinds.ante and not everyone_antes:
        _post(hand, positions.big_blind, Post.BIG_BLIND_ANTE, blinds.ante)
    for dead in hand.setup.dead_blinds:
        _post(hand, dead.seat, Post.DEAD_BLIND, dead.amount)


def _post(hand: Hand, seat: Seat, kind: Post, owed: Chips) -> None:
    stack = hand.at[seat].stack
    if amount := (owed if owed < stack else stack):
        hand.record(Posted(seat, kind, amount))


def open_round(hand: Hand) -> None:
    before_first = hand.players[-1] if hand.board else hand.at[hand.setup.positions.big_blind]
    _pass_turn(hand, before_first)


def legal(hand: Hand) -> Legal:
    player = hand.to_act
    if player is None:
        raise OutOfTurn(None)
    return Legal(_to_call(hand, player), _raise_to(hand, player))


def _to_call(hand: Hand, player: Player) -> Chips:
    owed = hand.price - player.bet
    return owed if owed < player.stack else player.stack


def _raise_to(hand: Hand, player: Player) -> tuple[Chips, Chips] | None:
    all_in = player.bet + player.stack
    if player.reopens_at <= hand.price < all_in and could_be_answered(hand, player):
        return (hand.least_raise if hand.least_raise < all_in else all_in), all_in
    return None


def could_be_answered(hand: Hand, raiser: Player) -> bool:
    """Whether any opponent is able to put in more than the price."""
    for other in hand.unfolded:
        if other is not raiser and other.bet + other.stack > hand.price:
            return True
    return False


def _why_no_raise(hand: Hand, player: Player) -> str:
    if player.bet + player.stack <= hand.price:
        return "calling takes the whole stack"
    if hand.price < player.reopens_at:
        return "a short all-in does not reopen the betting"
    return "no opponent has the chips to answer"


def act(hand: Hand, seat: Seat, action: Action) -> None:
    player = hand.to_act
    if player is None or player.seat != seat:
        raise OutOfTurn(player.seat if player else None)
    if type(action) is Fold:
        acted = Acted(seat, _FOLD, player.bet, player.stack, hand.least_raise)
    elif type(action) is RaiseTo:
        acted = _raise(hand, player, action.total)
    else:
        acted = _check_or_call(hand, player, action)
    acted.apply(hand)
    hand.log.append(acted)
    _pass_turn(hand, player)


def _check_or_call(hand: Hand, player: Player, action: Action) -> Acted:
    to_call = _to_call(hand, player)
    if type(action) is Check:
        if to_call:
            raise CannotCheck(to_call)
    elif not to_call:
        raise NothingToCall
    move = _CALL if to_call else _CHECK
    return Acted(player.seat, move, player.bet + to_call, player.stack - to_call, hand.least_raise)


def _raise(hand: Hand, player: Player, total: Chips) -> Acted:
    allowed = _raise_to(hand, player)
    if allowed is None:
        raise CannotRaise(_why_no_raise(hand, player))
    least, all_in = allowed
    if total < least:
        raise RaiseTooSmall(total, least)
    if total > all_in:
        raise RaiseTooLarge(total, all_in)
    move = Move.RAISE if hand.price else Move.BET
    return Acted(player.seat, move, total, all_in - total, _least_raise_over(hand, total))


def _least_raise_over(hand: Hand, new_price: Chips) -> Chips:
    if hand.setup.rules.min_raise is MinRaise.DOUBLE:
        return new_price + max(new_price, hand.setup.blinds.big)
    increment = hand.least_raise - hand.price
    return new_price + max(increment, new_price - hand.price)


def _pass_turn(hand: Hand, last: Player) -> None:
    player = last
    for _ in hand.players:
        player = hand.after[player.seat]
        if player.folded or not player.stack:
            continue
        if player.bet < hand.price or not player.reopens_at:
            if _has_a_decision(hand, player):
                passed = TurnPassed(player.seat)
                passed.apply(hand)
                hand.log.append(passed)
                return
            break
    _return_unmatched_bet(hand)


def _has_a_decision(hand: Hand, player: Player) -> bool:
    for other in hand.unfolded:
        if other is not player and (other.stack or other.bet > player.bet):
            return True
    return False


def _return_unmatched_bet(hand: Hand) -> None:
    put_in = [player.put_in for player in hand.players]
    second, most = sorted(put_in)[-2:]
    if most > second:
        hand.record(BetReturned(hand.players[put_in.index(most)].seat, most - second))
