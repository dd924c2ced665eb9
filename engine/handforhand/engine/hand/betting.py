"""Forced bets, whose turn it is, and what they may do.

`legal` and `act` ask the same two functions what a call costs and what a raise may be, so the
prompt and the verdict cannot disagree. A round is over when no event has passed the turn, and by
then any unmatched bet has gone back.
"""

from dataclasses import dataclass
from operator import attrgetter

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
    if not everyone_antes:
        _post(hand, positions.big_blind, Post.BIG_BLIND_ANTE, blinds.ante)


def _post(hand: Hand, seat: Seat, kind: Post, owed: Chips) -> None:
    if amount := min(owed, hand.at[seat].stack):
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
    return min(hand.price - player.bet, player.stack)


def _raise_to(hand: Hand, player: Player) -> tuple[Chips, Chips] | None:
    if _why_no_raise(hand, player):
        return None
    all_in = player.bet + player.stack
    return min(hand.least_raise, all_in), all_in


def could_be_answered(hand: Hand, raiser: Player) -> bool:
    """Whether any opponent is able to put in more than the price."""
    for other in hand.players:
        if other is not raiser and not other.folded and other.bet + other.stack > hand.price:
            return True
    return False


def _why_no_raise(hand: Hand, player: Player) -> str:
    if player.bet + player.stack <= hand.price:
        return "calling takes the whole stack"
    if hand.price < player.reopens_at:
        return "a short all-in does not reopen the betting"
    if not could_be_answered(hand, player):
        return "no opponent has the chips to answer"
    return ""


def act(hand: Hand, seat: Seat, action: Action) -> None:
    player = hand.to_act
    if player is None or player.seat != seat:
        raise OutOfTurn(player.seat if player else None)
    move, bet = _judge(hand, player, action)
    least_raise = _least_raise_over(hand, bet) if bet > hand.price else hand.least_raise
    hand.record(Acted(seat, move, bet, player.stack + player.bet - bet, least_raise))
    _pass_turn(hand, player)


def _judge(hand: Hand, player: Player, action: Action) -> tuple[Move, Chips]:
    """What the action is called, and the player's bet after it."""
    if isinstance(action, Fold):
        return Move.FOLD, player.bet
    if isinstance(action, RaiseTo):
        allowed = _raise_to(hand, player)
        if allowed is None:
            raise CannotRaise(_why_no_raise(hand, player))
        least, most = allowed
        if action.total < least:
            raise RaiseTooSmall(action.total, least)
        if action.total > most:
            raise RaiseTooLarge(action.total, most)
        return (Move.RAISE if hand.price else Move.BET), action.total
    to_call = _to_call(hand, player)
    if isinstance(action, Check):
        if to_call:
            raise CannotCheck(to_call)
        return Move.CHECK, player.bet
    if not to_call:
        raise NothingToCall
    return Move.CALL, player.bet + to_call


def _least_raise_over(hand: Hand, new_price: Chips) -> Chips:
    if hand.setup.rules.min_raise is MinRaise.DOUBLE:
        return new_price + max(new_price, hand.setup.blinds.big)
    increment = hand.least_raise - hand.price
    return new_price + max(increment, new_price - hand.price)


def _pass_turn(hand: Hand, last: Player) -> None:
    for player in hand.left_of(last):
        if (
            player.stack
            and not player.folded
            and (player.bet < hand.price or not player.reopens_at)
        ):
            if _has_a_decision(hand, player):
                hand.record(TurnPassed(player.seat))
                return
            break
    _return_unmatched_bet(hand)


def _has_a_decision(hand: Hand, player: Player) -> bool:
    for other in hand.players:
        if other is not player and not other.folded and (other.stack or other.bet > player.bet):
            return True
    return False


def _return_unmatched_bet(hand: Hand) -> None:
    second, first = sorted(hand.players, key=attrgetter("put_in"))[-2:]
    if first.put_in > second.put_in:
        hand.record(BetReturned(first.seat, first.put_in - second.put_in))
