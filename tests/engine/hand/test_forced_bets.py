import pytest

from handforhand.engine.hand.events import BetReturned, Post, Posted, TurnPassed
from handforhand.engine.rules import AnteKind, MinRaise
from tests.engine.hand.story import deal

EACH = AnteKind.EACH


@pytest.mark.parametrize("rule", MinRaise)
def test_callers_owe_the_full_big_blind_when_it_is_short(rule):
    allowed = deal([1000, 60, 1000], min_raise=rule).legal()
    assert (allowed.to_call, allowed.raise_to) == (100, (200, 1000))


def test_a_short_blind_is_dealt_in_and_wins_what_it_matched():
    assert deal([20, 1000, 1000]).call_down().pots == [{1: 60}, {2: 160}]


def test_nobody_is_asked_when_the_last_stack_has_matched_everyone():
    hand = deal([40, 1000])
    assert hand.events(TurnPassed) == []
    assert hand.stacks == [80, 960]


def test_the_small_blind_is_asked_when_a_short_big_blind_is_more():
    hand = deal([70, 1000])
    assert (hand.turn, hand.legal().raise_to) == (2, None)
    assert hand.play("call").stacks == [140, 930]


def test_the_big_blind_is_not_asked_when_only_a_short_all_in_is_left():
    hand = deal([1000, 1000, 30]).play("call", "fold")
    assert hand.pots == [{2: 90}, {2: 40}]


@pytest.mark.parametrize("kind", AnteKind)
def test_an_ante_never_counts_toward_a_call(kind):
    hand = deal([1000] * 3, ante=25, ante_kind=kind).play("raise 300", "call")
    assert hand.legal().to_call == 200


def test_everyones_ante_is_paid_before_the_blind():
    posts = deal([1000, 60, 1000], ante=25, ante_kind=EACH).events(Posted)
    assert [(p.kind, p.amount) for p in posts if p.seat == 2] == [
        (Post.ANTE, 25),
        (Post.BIG_BLIND, 35),
    ]


def test_all_in_for_part_of_an_ante_wins_that_much_from_each():
    hand = deal([10, 1000, 1000], ante=25, ante_kind=EACH).call_down()
    assert hand.pots == [{1: 30}, {2: 230}]


def test_the_unmatched_part_of_an_ante_goes_back():
    assert deal([10, 1000], ante=25, ante_kind=EACH).stacks == [20, 990]


def test_the_big_blind_is_paid_before_its_ante():
    posts = deal([1000, 140, 1000], ante=100).events(Posted)
    assert posts[1:] == [Posted(2, Post.BIG_BLIND, 100), Posted(2, Post.BIG_BLIND_ANTE, 40)]


def test_a_big_blind_with_nothing_left_pays_no_ante():
    assert deal([1000, 80, 1000], ante=100).events(Posted)[1:] == [Posted(2, Post.BIG_BLIND, 80)]


def test_the_shortest_all_in_can_win_the_whole_big_blind_ante():
    assert deal([5, 1000, 1000], ante=100).call_down().pots == [{1: 115}, {2: 190}]


def test_a_big_blind_ante_is_never_returned():
    hand = deal([1000, 20], ante=100, holes="KsKh AsAh")
    assert hand.events(BetReturned) == [BetReturned(1, 80)]
    assert hand.stacks == [880, 140]
