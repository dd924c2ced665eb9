import pytest

from handforhand.engine.hand import pots
from handforhand.engine.hand.events import BetReturned, PotAwarded
from handforhand.engine.refusals import ChipsMiscounted
from tests.engine.hand.story import RAGS, ROYAL_BOARD, deal


def in_the_middle(hand):
    return [(pot.amount, [p.seat for p in pot.contenders]) for pot in pots.cut(hand.hand)]


def test_an_unmatched_bet_goes_back_before_the_pot_is_awarded():
    hand = deal([1800, 5000]).play("all-in", "call")
    assert hand.events(BetReturned, PotAwarded)[0] == BetReturned(2, 3200)
    assert hand.stacks == [3600, 3200]


def test_each_all_in_caps_a_pot():
    hand = deal([300, 700, 1500, 4000]).play("all-in").call_down()
    assert hand.pots == [{1: 1200}, {2: 1200}, {3: 1600}]
    assert [pot.contenders for pot in hand.events(PotAwarded)] == [(1, 2, 3, 4), (2, 3, 4), (3, 4)]


def test_ten_different_stacks_make_nine_pots():
    hand = deal([200 * n for n in range(1, 11)]).play(*["call"] * 7, "all-in").call_down()
    assert hand.pots == [{seat: 200 * (11 - seat)} for seat in range(1, 10)]


def test_chips_left_by_those_who_folded_do_not_cut_a_pot():
    hand = deal([1000] * 4).play("raise 200", "raise 600", "fold", "fold", "call").call_down()
    assert hand.pots == [{3: 1350}]


def test_a_player_who_folds_gives_up_every_pot():
    hand = deal([2000, 2000, 200], holes="AsAh QsQh KsKh").play("all-in", "call", "call")
    hand.play("bet 300", "call", "check", "bet 300", "fold")
    assert hand.pots == [{3: 600}, {2: 600}]


def test_bets_join_the_pots_only_when_the_street_is_over():
    hand = deal([2000, 2000, 200], ante=100).play("all-in", "raise 500")
    assert in_the_middle(hand) == [(100, [1, 2, 3])]
    assert in_the_middle(hand.play("call", "bet 300")) == [(700, [1, 2, 3]), (600, [1, 2])]


def test_odd_chips_go_one_each_clockwise_from_the_button():
    hand = deal([500] * 4, blinds=(2, 4), holes=RAGS, board=ROYAL_BOARD)
    assert hand.play("call", "call", "fold").call_down().pots == [{2: 5, 3: 5, 4: 4}]


def test_heads_up_the_odd_chip_goes_to_the_big_blind():
    hand = deal([500, 500], ante=1, holes=RAGS, board=ROYAL_BOARD).call_down()
    assert hand.pots == [{1: 101, 2: 100}]


def test_each_pot_is_split_on_its_own():
    hand = deal([1000, 1000, 101, 202], ante=1, holes="AsAh AcAd KsKh QsQh")
    hand.play("all-in", "all-in").call_down()
    assert hand.pots == [{1: 203, 2: 202}, {1: 152, 2: 151}]


def test_a_miscount_stops_the_hand():
    hand = deal([1000, 1000])
    hand.hand.at[1].stack += 1
    with pytest.raises(ChipsMiscounted, match="2001"):
        hand.play("fold")
