"""Forced bets, whose turn it is, and what they may do.

`legal` is the only judge of an action: it feeds both the prompt and `act`. A round is over when
no event has passed the turn, and by then any unmatched bet has gone back.
"""

from dataclasses import dataclass

from handforhand.engine.hand.actions import (
    Action,
    Call,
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
    _post(hand, positions.big_blind, Post.BIG_BLIND, blinds.big)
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
    to_call = min(hand.price - player.bet, player.stack)
    if _why_no_raise(hand, player):
        return Legal(to_call, None)
    all_in = player.bet + player.stack
    return Legal(to_call, (min(hand.least_raise, all_in), all_in))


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
    allowed = legal(hand)
    match action:
        case Check():
            if allowed.to_call:
                raise CannotCheck(allowed.to_call)
            return Move.CHECK, player.bet
        case Call():
            if not allowed.to_call:
                raise NothingToCall
            return Move.CALL, player.bet + allowed.to_call
        case RaiseTo(total):
            if allowed.raise_to is None:
                raise CannotRaise(_why_no_raise(hand, player))
            least, most = allowed.raise_to
            if total < least:
                raise RaiseTooSmall(total, least)
            if total > most:
                raise RaiseTooLarge(total, most)
            return (Move.RAISE if hand.price else Move.BET), total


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
    *_, second, first = sorted(hand.players, key=lambda player: player.put_in)
    if first.put_in > second.put_in:
        hand.record(BetReturned(first.seat, first.put_in - second.put_in))
