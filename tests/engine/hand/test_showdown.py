import pytest

from handforhand.engine import ranking
from handforhand.engine.hand.events import BoardDealt, Mucked, PotAwarded, Shown
from tests.engine.hand.story import RAGS, ROYAL_BOARD, deal


def on_the_river(holes, **options):
    hand = deal([1000] * 3, holes=holes, **options).play("call", "call", "check")
    return hand.play(*["check"] * 6)


def showdown(hand):
    return [f"{type(event).__name__} {event.seat}" for event in hand.events(Shown, Mucked)]


def test_the_last_river_aggressor_shows_first():
    hand = on_the_river("AsAh KsKh QsQh").play("check", "bet 100", "raise 200", "call", "call")
    assert showdown(hand) == ["Shown 3", "Shown 1", "Mucked 2"]


def test_after_a_checked_river_the_first_left_of_the_button_shows_first():
    hand = deal([1000] * 3, holes="QsQh AsAh KsKh").play("call", "call", "check")
    hand.play(*["check"] * 5, "bet 100").call_down()
    assert showdown(hand) == ["Shown 1", "Shown 2", "Mucked 3"]


def test_a_hand_that_ties_is_shown():
    hand = on_the_river(RAGS, board=ROYAL_BOARD).call_down()
    assert showdown(hand) == ["Shown 1", "Shown 2", "Shown 3"]
    assert hand.stacks == [1000] * 3


def test_all_in_hands_are_shown_before_the_rest_of_the_board():
    hand = deal([500, 1000]).play("call", "check", "all-in", "call")
    kinds = [type(event) for event in hand.events(BoardDealt, Shown)]
    assert kinds == [BoardDealt, Shown, Shown, BoardDealt, BoardDealt]


def test_nothing_is_shown_while_others_can_still_bet_and_everything_after():
    hand = deal([1000, 1000, 200]).play("all-in", "call", "call")
    assert showdown(hand) == []
    assert showdown(hand.call_down()) == ["Shown 1", "Shown 2", "Shown 3"]


@pytest.mark.parametrize(
    ("holes", "board", "winners"),
    [
        pytest.param("6s5s AhAd", "2c3d4hKsQh", [1], id="two private cards"),
        pytest.param("AsKd 4h2c", "AhJh8h6hKc", [2], id="one private card"),
        pytest.param("AsAd 2h2c", "5c6d7h8s9c", [1, 2], id="no private card"),
        pytest.param("AsKs AcKc", "2h7d9h3dJh", [1, 2], id="suits break no tie"),
        pytest.param("As3d Ac2d", "AhKdQs9c7h", [1, 2], id="a sixth card does not count"),
    ],
)
def test_the_best_five_of_seven_win(holes, board, winners):
    [pot] = deal([1000] * 2, holes=holes, board=board).call_down().pots
    assert list(pot) == winners


def test_a_pot_names_the_winning_hand_only_if_it_was_shown():
    [shown] = deal([1000] * 2).call_down().events(PotAwarded)
    [unshown] = on_the_river("AsAh KsKh QsQh").play("bet 100", "fold", "fold").events(PotAwarded)
    assert ranking.category(shown.rank) is ranking.Category.PAIR
    assert unshown.rank is None
