import pytest

from handforhand.engine.button import Positions
from handforhand.engine.hand import dealer
from handforhand.engine.hand.actions import Fold, OutOfTurn
from handforhand.engine.hand.events import BoardDealt, Post, Posted, Shown
from tests.engine.hand.story import deal


@pytest.mark.parametrize("players", range(3, 11))
def test_under_the_gun_speaks_first_and_play_goes_clockwise(players):
    hand = deal([1000] * players)
    order = []
    while not hand.hand.board:
        order.append(hand.turn)
        hand.play("call" if hand.legal().to_call else "check")
    assert order == [*range(3, players + 1), 1, 2]


@pytest.mark.parametrize("players", range(2, 11))
def test_a_hand_checked_down_has_three_streets_and_one_winner(players):
    hand = deal([1000] * players).call_down()
    assert [len(street.cards) for street in hand.events(BoardDealt)] == [3, 1, 1]
    assert hand.stacks == [900 + 100 * players] + [900] * (players - 1)


def test_the_first_live_player_left_of_the_button_speaks_first_after_the_flop():
    assert deal([1000] * 4).play("call", "call", "call", "check").turn == 1
    assert deal([1000] * 4).play("call", "call", "fold", "check").turn == 2


def test_the_big_blind_may_raise_an_unraised_pot():
    hand = deal([1000] * 3).play("call", "call")
    assert (hand.turn, hand.legal().to_call, hand.legal().raise_to) == (2, 0, (200, 1000))


def test_a_raise_sends_the_turn_round_again():
    hand = deal([1000] * 3).play("call", "call", "raise 300")
    assert (hand.turn, hand.legal().to_call) == (3, 200)


def test_the_last_player_left_wins_without_showing():
    hand = deal([1000] * 3).play("raise 300", "fold", "fold")
    assert hand.stacks == [950, 900, 1150]
    assert hand.events(Shown, BoardDealt) == []


def test_folding_with_nothing_to_call_is_allowed():
    assert deal([1000] * 3).play("fold", "call", "fold").stacks == [1100, 900, 1000]


def test_acting_out_of_turn_is_refused():
    with pytest.raises(OutOfTurn, match="seat 3 is to act"):
        dealer.act(deal([1000] * 3).hand, 1, Fold())


def test_nobody_acts_once_the_hand_is_over():
    hand = deal([1000] * 3).play("fold", "fold")
    with pytest.raises(OutOfTurn, match="nobody"):
        dealer.act(hand.hand, 2, Fold())
    with pytest.raises(OutOfTurn, match="nobody"):
        hand.legal()


def test_a_player_who_is_all_in_gets_no_turn():
    assert deal([1000, 100, 1000]).play("call", "call", "check").turn == 3


def test_heads_up_the_button_posts_the_small_blind():
    assert deal([1000, 1000]).events(Posted) == [
        Posted(2, Post.SMALL_BLIND, 50),
        Posted(1, Post.BIG_BLIND, 100),
    ]


def test_heads_up_the_button_speaks_first_before_the_flop_and_last_after_it():
    hand = deal([1000, 1000])
    assert hand.turn == 2
    assert hand.play("call", "check").turn == 1


def test_a_dead_small_blind_is_not_posted():
    hand = deal([None, 1000, 1000, 1000], positions=Positions(4, 1, 2))
    assert hand.events(Posted) == [Posted(2, Post.BIG_BLIND, 100)]
    assert hand.turn == 3
    assert hand.play("call", "call", "check").turn == 2


def test_a_walk_with_a_dead_small_blind_moves_no_chips():
    hand = deal([None, 1000, 1000, 1000], positions=Positions(4, 1, 2)).play("fold", "fold")
    assert (hand.hand.over, hand.pots, hand.stacks) == (True, [], [1000] * 3)


def test_play_starts_left_of_a_dead_button():
    hand = deal([1000, None, 1000, 1000], positions=Positions(2, 3, 4))
    assert hand.turn == 1
    assert hand.play("call", "call", "check").turn == 3
