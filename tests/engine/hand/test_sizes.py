import pytest

from handforhand.engine.hand.actions import (
    CannotCheck,
    CannotRaise,
    NothingToCall,
    RaiseTooLarge,
    RaiseTooSmall,
)
from handforhand.engine.hand.events import Acted, Move
from handforhand.engine.rules import MinRaise
from tests.engine.hand.story import deal

DOUBLE, INCREMENT = MinRaise.DOUBLE, MinRaise.INCREMENT
either_rule = pytest.mark.parametrize("rule", MinRaise)


def on_the_flop(behind, rule):
    """Everyone has limped, and has these chips left."""
    hand = deal([100 + stack for stack in behind], min_raise=rule)
    return hand.play(*["call"] * (len(behind) - 1), "check")


@either_rule
def test_the_first_raise_is_to_two_big_blinds_or_up_to_the_stack(rule):
    assert deal([5000, 5000, 3000], min_raise=rule).legal().raise_to == (200, 3000)


@either_rule
def test_the_least_bet_is_one_big_blind_on_every_street(rule):
    hand = deal([5000] * 2, min_raise=rule).play("raise 600", "call")
    for _ in ("flop", "turn", "river"):
        assert hand.legal().raise_to[0] == 100
        hand.play("bet 400", "call")


@pytest.mark.parametrize(("rule", "least"), [(DOUBLE, 600), (INCREMENT, 500)])
def test_the_least_reraise_follows_the_rule(rule, least):
    hand = deal([5000] * 3, min_raise=rule).play("raise 300")
    with pytest.raises(RaiseTooSmall, match=f"the least is {least}"):
        hand.play(f"raise {least - 1}")
    assert hand.play(f"raise {least}").legal().to_call == least - 100


def test_the_increment_is_the_largest_full_raise_of_the_street():
    hand = deal([5000] * 3, min_raise=INCREMENT).play("raise 250", "raise 400", "raise 1000")
    assert hand.legal().raise_to[0] == 1600


def test_nobody_bets_more_than_their_stack():
    with pytest.raises(RaiseTooLarge, match="all-in is 1000"):
        deal([5000, 5000, 1000]).play("raise 1001")


def test_a_bet_cannot_be_checked():
    with pytest.raises(CannotCheck, match="100 to call"):
        deal([1000] * 3).play("check")


def test_no_bet_cannot_be_called():
    with pytest.raises(NothingToCall):
        deal([1000] * 3).play("call", "call", "call")


def test_the_first_wager_of_a_street_is_a_bet_and_the_next_a_raise():
    hand = deal([1000] * 2).play("raise 200", "call", "bet 100", "raise 200")
    moves = [acted.move for acted in hand.events(Acted)]
    assert moves == [Move.RAISE, Move.CALL, Move.BET, Move.RAISE]


def test_a_call_for_the_whole_stack_costs_only_the_stack():
    allowed = deal([400, 5000, 5000]).play("raise 900").legal()
    assert (allowed.to_call, allowed.raise_to) == (350, None)


@either_rule
def test_no_raise_is_offered_when_nobody_could_answer(rule):
    hand = deal([5000, 700, 700], min_raise=rule).play("all-in")
    with pytest.raises(CannotRaise, match="no opponent"):
        hand.play("raise 2000")


@either_rule
def test_a_player_may_go_all_in_for_less_than_a_raise(rule):
    hand = deal([420, 5000, 5000], min_raise=rule).play("raise 300")
    assert hand.legal().raise_to == (420, 420)


@pytest.mark.parametrize(("rule", "least"), [(DOUBLE, 560), (INCREMENT, 480)])
def test_a_short_all_in_raises_the_price_and_not_the_increment(rule, least):
    allowed = on_the_flop([5000, 280, 5000], rule).play("bet 200", "all-in").legal()
    assert (allowed.to_call, allowed.raise_to[0]) == (280, least)


@either_rule
def test_a_short_all_in_does_not_reopen_the_betting(rule):
    hand = deal([420, 5000, 5000], min_raise=rule).play("raise 300", "all-in", "call")
    with pytest.raises(CannotRaise, match="does not reopen"):
        hand.play("raise 2000")


@pytest.mark.parametrize(("rule", "raise_to"), [(DOUBLE, None), (INCREMENT, (700, 5000))])
def test_what_counts_as_short_depends_on_the_rule(rule, raise_to):
    hand = deal([500, 5000, 5000], min_raise=rule).play("raise 300", "all-in", "call")
    assert hand.legal().raise_to == raise_to


@either_rule
def test_a_check_counts_as_acting(rule):
    hand = on_the_flop([5000, 30, 5000], rule).play("check", "all-in")
    assert (hand.legal().to_call, hand.legal().raise_to) == (30, (130, 5000))
    assert hand.play("call").legal().raise_to is None


@either_rule
def test_a_limp_counts_as_acting_and_a_blind_does_not(rule):
    hand = deal([150, 5000, 5000], min_raise=rule).play("call", "all-in")
    assert hand.legal().raise_to is not None
    assert hand.play("call").legal().raise_to is None


@either_rule
def test_short_all_ins_add_up_for_each_player(rule):
    hand = on_the_flop([5000, 280, 5000, 420], rule).play("bet 200", "all-in", "call", "all-in")
    assert hand.legal().raise_to is not None
    assert hand.play("call").legal().raise_to is None


@either_rule
def test_a_further_short_all_in_does_not_close_the_betting_again(rule):
    hand = on_the_flop([5000, 160, 210, 230, 5000], rule)
    hand.play("bet 100", "all-in", "all-in", "all-in", "call")
    assert hand.legal().raise_to is not None
