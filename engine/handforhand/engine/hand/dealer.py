"""The dealer: does everything in a hand that is not a player's decision.

After `deal` or `act` returns, either a player is to act or the hand is over.
"""

from handforhand.engine import ranking
from handforhand.engine.cards import Cards
from handforhand.engine.hand import betting, pots
from handforhand.engine.hand.actions import Action
from handforhand.engine.hand.events import BoardDealt, DeckShuffled, HoleCardsDealt, Mucked, Shown
from handforhand.engine.hand.state import Hand, Player
from handforhand.engine.units import Seat


def deal(hand: Hand, deck: Cards) -> None:
    """Two cards each from the left of the button, then the board. No card is burnt."""
    hand.record(DeckShuffled(deck[: 2 * len(hand.players) + 5]))
    betting.post_forced_bets(hand)
    for n, player in enumerate(hand.players):
        hand.record(HoleCardsDealt(player.entry, deck[2 * n : 2 * n + 2]))
    betting.open_round(hand)
    if hand.to_act is None:
        _carry_on(hand)


def act(hand: Hand, seat: Seat, action: Action) -> None:
    betting.act(hand, seat, action)
    if hand.to_act is None:
        _carry_on(hand)


def betting_is_over(hand: Hand) -> bool:
    """Whether nobody will be asked to act again, on this street or a later one."""
    if hand.to_act is not None:
        return False
    return len(hand.board) == 5 or len([player for player in hand.unfolded if player.stack]) < 2


def cards_due(hand: Hand) -> int:
    """How many cards the next street has."""
    return 1 if hand.board else 3


def _carry_on(hand: Hand) -> None:
    """Go on from the end of a round of betting."""
    if not betting_is_over(hand):
        _deal_street(hand)
        betting.open_round(hand)
        return
    if len(hand.unfolded) > 1:
        _show_down(hand)
    pots.award(hand)


def _deal_street(hand: Hand) -> None:
    start = 2 * len(hand.players) + len(hand.board)
    hand.record(BoardDealt(hand.deck[start : start + cards_due(hand)]))


def _show_down(hand: Hand) -> None:
    order = _showing_order(hand)
    if all(player.stack for player in order):
        _show_or_muck(hand, order)
        return
    for player in order:
        hand.record(Shown(player.seat, player.cards))
    while len(hand.board) < 5:
        _deal_street(hand)


def _showing_order(hand: Hand) -> list[Player]:
    live = hand.live()
    first = live.index(hand.aggressor) if hand.aggressor in live else 0
    return live[first:] + live[:first]


def _show_or_muck(hand: Hand, order: list[Player]) -> None:
    """Nobody is all-in, so there is one pot and one hand to beat."""
    best = None
    for player in order:
        rank = ranking.rank(player.cards + hand.board)
        if best is None or rank <= best:
            best = rank
            hand.record(Shown(player.seat, player.cards))
        else:
            hand.record(Mucked(player.seat))
