"""Rebuys and the add-on."""

import pytest

from handforhand.engine.refusals import InvalidField
from handforhand.engine.structure import Break
from handforhand.engine.tournament import cashier, desk
from handforhand.engine.tournament.settings import Bounty, BountyKind, TopUp
from handforhand.engine.units import HOUR, MINUTE, SECOND
from tests.engine.tournament.story import BY, ONE, TOP_TWO, TWO, tournament


def with_rebuys(tables="ABCD", **terms):
    return tournament(
        tables,
        steps=(ONE, Break(5 * MINUTE), TWO),
        rebuy=TopUp(1000, price=80, fee=5, level=1, most=2),
        add_on=TopUp(2000, price=60, fee=0, level=1),
        **terms,
    )


def at_the_break(event):
    return event.wait(10 * MINUTE).chops("A")


def rebuy(event, player):
    event.do(cashier.rebuy, player, event.now)
    return event[player]


def test_a_player_at_the_starting_stack_may_rebuy_and_one_above_it_may_not():
    event = with_rebuys().ends(A=1001, B=999)
    assert (rebuy(event, "C").stack, event.money()["C"]) == (2000, -185)
    with pytest.raises(cashier.CannotRebuy, match="above the starting"):
        rebuy(event, "A")


def test_chips_bought_during_a_hand_wait_for_its_end_and_count_toward_the_limit():
    event = with_rebuys()
    assert (rebuy(event, "B").stack, event["B"].chips_due) == (1000, 1000)
    with pytest.raises(cashier.CannotRebuy, match="above the starting"):
        rebuy(event, "B")
    event.beats("A", "B")
    assert (event["B"].stack, event["B"].bust) == (1000, None)


def test_a_player_with_no_chips_keeps_the_seat_for_thirty_seconds_with_nothing_awarded():
    event = with_rebuys(bounty=Bounty(BountyKind.KNOCKOUT, 50)).beats("A", "B")
    event.wait(30 * SECOND - 1)
    assert (event.seats, event.places, event.bounties) == ("ABCD", {}, {})
    assert event.hand_at(1).dealt_in == (1, 3, 4)
    event.wait(1)
    assert (event.seats, event.places, event.bounties) == ("A-CD", {"B": 4}, {"A": 50})


def test_a_rebuy_keeps_the_seat_and_the_bounty():
    event = with_rebuys(bounty=Bounty(BountyKind.KNOCKOUT, 50)).beats("A", "B")
    assert rebuy(event.wait(29 * SECOND), "B").stack == 1000
    assert (event.wait(MINUTE).seats, event.bounties, event["B"].bounty) == ("ABCD", {}, 50)


def test_the_last_opponent_may_rebuy_too():
    event = with_rebuys("AB").beats("A", "B").wait(29 * SECOND)
    rebuy(event, "B")
    assert event.deal().dealing == [1]


def test_a_player_who_declines_goes_out_at_once():
    event = with_rebuys().beats("A", "B")
    event.do(cashier.decline_rebuy, "B")
    assert event.places == {"B": 4}
    with pytest.raises(cashier.CannotRebuy, match="not being offered"):
        event.do(cashier.decline_rebuy, "A")


def test_players_whose_offers_run_out_together_rank_by_their_stacks():
    event = with_rebuys().ends(B=1100, C=900).beats("A", "BC").wait(30 * SECOND)
    assert event.places == {"B": 3, "C": 4}


def test_a_player_with_no_rebuy_left_goes_out_at_once():
    event = with_rebuys()
    for _ in range(2):
        rebuy(event.beats("A", "B"), "B")
    assert event.beats("A", "B").places == {"B": 4}


def test_a_pause_gives_the_thirty_seconds_again():
    event = with_rebuys().beats("A", "B").wait(20 * SECOND)
    event.do(desk.pause, BY)
    event.wait(HOUR).do(desk.resume, event.now, BY)
    assert event.wait(30 * SECOND - 1).places == {}
    assert event.wait(1).places == {"B": 4}


def test_an_outage_gives_the_thirty_seconds_again():
    event = with_rebuys().beats("A", "B")
    event.now += HOUR
    assert event.wait(30 * SECOND - 1).places == {}
    assert event.wait(1).places == {"B": 4}


def test_rebuys_last_through_the_break_and_then_the_prizes_are_fixed():
    event = at_the_break(with_rebuys()).wait(5 * MINUTE - 1)
    assert (rebuy(event, "B").stack, event.t.prizes) == (2000, ())
    assert event.wait(1).t.prizes == (480,)
    with pytest.raises(cashier.CannotRebuy, match="not the rebuy period"):
        rebuy(event, "C")


def test_reaching_the_money_ends_the_rebuys():
    event = with_rebuys("ABC", payouts=TOP_TWO).beats("A", "B").wait(30 * SECOND)
    assert event.beats("A", "C").prizes == {"A": 210, "C": 90}


def test_one_add_on_is_offered_at_the_closing_break_whatever_the_stack():
    event = at_the_break(with_rebuys().ends(A=1900, B=100))
    event.do(cashier.add_on, "A", event.now)
    assert (event["A"].stack, event.money()["A"]) == (3900, -160)
    with pytest.raises(cashier.CannotAddOn, match="has had its one"):
        event.do(cashier.add_on, "A", event.now)


@pytest.mark.parametrize("after_the_break", [False, True])
def test_the_add_on_is_not_sold_outside_its_break(after_the_break):
    event = at_the_break(with_rebuys()).wait(5 * MINUTE) if after_the_break else with_rebuys()
    with pytest.raises(cashier.CannotAddOn, match="not on offer"):
        event.do(cashier.add_on, "A", event.now)


def test_the_add_on_s_break_cannot_be_edited_away():
    with pytest.raises(InvalidField, match="needs a break after level 1"):
        with_rebuys().do(desk.replace_coming_steps, [TWO], BY)
