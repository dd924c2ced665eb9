"""Buying in, topping up, leaving, void hands and closing."""

from random import Random

import pytest

from handforhand.engine import purchases
from handforhand.engine.hand.actions import Call, RaiseTo
from handforhand.engine.refusals import InvalidField, NoHandUnderWay
from handforhand.engine.room import guests
from handforhand.engine.table import host
from handforhand.engine.table.state import Table
from handforhand.engine.timing import Timing
from handforhand.engine.units import MINUTE
from tests.engine.room.story import BY, room

APPROVALS = Timing(approval_time=MINUTE)


def test_a_buy_in_and_a_cash_out_are_ledger_lines_at_one_minor_unit_a_chip():
    story = room("AB").wake().fold_round().ask(guests.leave, "B")
    assert story.ledger == [("A", "buy_in", -1000), ("B", "buy_in", -1000), ("B", "cash_out", 1050)]


@pytest.mark.parametrize(
    ("player", "seat", "chips", "refusal"),
    [
        ("X", 0, 399, guests.StackOutOfLimits),
        ("X", 0, 2001, guests.StackOutOfLimits),
        ("X", 1, 1000, guests.SeatTaken),
        ("X", 10, 1000, InvalidField),
        ("A", 0, 1000, guests.AlreadySeated),
    ],
)
def test_sitting_down_needs_a_free_seat_and_a_buy_in_within_the_limits(
    player, seat, chips, refusal
):
    with pytest.raises(refusal):
        room("A").sit(player, seat, chips)


def test_without_a_choice_a_player_gets_the_lowest_free_seat_if_there_is_one():
    story = room("A-C", seat_count=3).sit("X")
    assert story["X"].seat == 2
    with pytest.raises(guests.TableFull):
        story.sit("Y")


def test_a_hand_is_dealt_only_while_two_are_willing():
    story = room("A")
    assert story.wake_at is None
    assert story.sit("B").wake_at == story.now + 3000
    assert story.ask(guests.set_away, "A", True).room.deal_at is None


def test_a_top_up_waits_for_the_end_of_the_hand():
    story = room("AB").wake().top_up("A", 500)
    assert (story["A"].stack, story["A"].chips_due) == (1000, 500)
    assert story.fold_round()["A"].stack == 1450


def test_a_top_up_between_hands_plays_in_the_next_even_at_the_last_moment():
    story = room("AB")
    story.now = story.wake_at
    assert story.top_up("A", 500).table.order.sitters[0].stack == 1500


def test_top_ups_stop_at_the_most_and_an_empty_stack_needs_the_least():
    story = room("AB", Random(1)).wake().top_up("A", 1000)
    with pytest.raises(guests.StackOutOfLimits):
        story.top_up("A", 1)
    story = room("AB", Random(1)).wake().act(RaiseTo(1000)).act(Call())
    loser = min("AB", key=lambda player: story[player].stack)
    with pytest.raises(guests.StackOutOfLimits):
        story.top_up(loser, 399)
    assert story.top_up(loser, 400)[loser].stack == 400


def test_a_player_who_leaves_during_a_hand_folds_in_turn_and_is_paid_when_it_ends():
    story = room("ABC").wake().ask(guests.leave, "B")
    assert story["B"].leaving
    story.act(Call()).fold_round()
    assert (story["B"], story.ledger[-1]) == (None, ("B", "cash_out", 950))


def test_a_player_who_runs_out_of_time_is_not_dealt_in_again_until_they_come_back():
    story = room("ABC").wake().wake().fold_round()
    assert (story["A"].away.on, story["A"].time_bank, story.hands(1)) == (True, 0, "cB")


def test_a_purchase_changes_nothing_until_it_is_approved():
    story = room("ABC", timing=APPROVALS)
    story.ask(guests.approve, 1, "wallet-7").ask(purchases.refuse, 2, "no funds").wake()
    assert (story.ledger, story.lines[0].reference) == ([("A", "buy_in", -1000)], "wallet-7")
    assert (list(story.room.guests), story.room.till.waiting) == ([1], {})


def test_a_purchase_is_judged_again_when_it_is_approved():
    story = room(timing=APPROVALS).sit("A", 1).sit("B", 1).ask(guests.approve, 2, "")
    with pytest.raises(guests.SeatTaken):
        story.ask(guests.approve, 1, "")


def test_a_top_up_that_waits_lapses_when_its_player_leaves():
    story = room("A", timing=APPROVALS).ask(guests.approve, 1, "").top_up("A", 100)
    assert list(story.ask(guests.leave, "A").sit("A").room.till.waiting) == [3]


@pytest.mark.parametrize("hands_before", [0, 1])
def test_voiding_restores_the_stacks_and_the_button_and_deals_again(hands_before):
    story = room("ABCDEF", Random(3))
    story.hands(hands_before)
    first = story.wake().table.order
    for _ in range(5):
        story.act(Call()).do(host.void_hand, story.table.last_hand, BY).wake()
        assert (story.table.order.positions, story.table.order.sitters) == (
            first.positions,
            first.sitters,
        )
    with pytest.raises(NoHandUnderWay):
        story.do(host.void_hand, first.hand, BY)


def test_closing_lets_the_hand_end_and_then_cashes_everyone_out():
    story = room("AB").wake().do(host.close, BY)
    with pytest.raises(guests.TableClosed):
        story.sit("X")
    assert story.table.playing
    assert story.fold_round().ledger[2:] == [("A", "cash_out", 950), ("B", "cash_out", 1050)]
    assert (story.wake().table.closed, story.wake_at) == (True, None)


def test_a_tournament_s_table_has_no_seats_to_sell():
    with pytest.raises(host.NotStandalone):
        host.room_of(Table())
