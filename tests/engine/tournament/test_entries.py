"""Registering, starting, late entry, re-entry, and purchases that wait for approval."""

import pytest

from handforhand.engine import purchases
from handforhand.engine.ledger import LineKind, book
from handforhand.engine.purchases import PurchaseClosed, PurchaseDecided, PurchaseWaiting, Verdict
from handforhand.engine.structure import Break
from handforhand.engine.timing import Timing
from handforhand.engine.tournament import cashier, desk
from handforhand.engine.tournament.entry import MoveReason
from handforhand.engine.tournament.refusals import AlreadyStarted
from handforhand.engine.tournament.settings import Bounty, BountyKind, TopUp
from handforhand.engine.tournament.state import Phase
from handforhand.engine.units import HOUR, MINUTE, MOST_CHIPS
from handforhand.simulation.venue import OPENING_TIME
from tests.engine.tournament.story import BY, ONE, TOP_THREE, TWO, lobby, tournament

APPROVALS = Timing(approval_time=HOUR)


def test_an_entry_pays_the_buy_in_the_bounty_and_the_fee():
    event = lobby("A", fee=10, bounty=Bounty(BountyKind.KNOCKOUT, 50))
    paid = [(line.kind.value, line.amount) for line in event.lines]
    assert paid == [("buy_in", -100), ("bounty_stake", -50), ("fee", -10)]


def test_a_player_has_one_live_entry():
    with pytest.raises(cashier.AlreadyRegistered):
        lobby("AA")


def test_unregistering_refunds_everything_and_frees_the_place():
    event = lobby("AB", fee=10, most_entries=2)
    with pytest.raises(cashier.TournamentFull):
        event.enter("C")
    event.do(cashier.unregister, "A")
    assert event.enter("C").money() == {"B": -110, "C": -110}


def test_nobody_unregisters_after_the_start():
    with pytest.raises(AlreadyStarted):
        tournament("AB").do(cashier.unregister, "A")


def test_a_tournament_starts_at_its_time():
    event = lobby("AB", start_at=OPENING_TIME + HOUR)
    assert event.wait(HOUR - 1).t.phase is Phase.REGISTERING
    assert event.wait(1).t.phase is Phase.RUNNING


def test_a_sit_and_go_starts_when_it_is_full():
    event = lobby("AB", most_entries=3, start_when_full=True)
    assert event.t.phase is Phase.REGISTERING
    assert event.enter("C").seats == "ABC"


def test_too_few_at_the_start_cancels_and_refunds():
    event = lobby("AB", fee=10, least_entries=3, start_at=OPENING_TIME + HOUR)
    with pytest.raises(desk.TooFewEntries):
        event.do(desk.start, event.now, BY)
    assert (event.wait(HOUR).t.phase, event.money()) == (Phase.CANCELLED, {})


def test_without_late_registration_it_closes_at_the_start():
    with pytest.raises(cashier.RegistrationClosed):
        tournament("AB").enter("C")


def test_a_late_entry_gets_a_full_stack_and_a_seat():
    late = tournament("ABC", table_size=4, late_levels=1).enter("X")["X"]
    assert (late.stack, late.seat, late.arrived_by) == (1000, 4, MoveReason.LATE_ENTRY)


def test_registration_closes_at_the_end_of_its_level_before_any_break():
    event = tournament("AB", table_size=9, late_levels=1, steps=(ONE, Break(MINUTE), TWO))
    event.wait(OPENING_TIME + 10 * MINUTE - 1 - event.now).enter("C").wait(1)
    with pytest.raises(cashier.RegistrationClosed):
        event.enter("D")


def test_registration_closes_early_when_the_money_is_reached():
    event = tournament("ABCDE", late_levels=3, payouts=TOP_THREE).beats("A", "B")
    event.enter("X").beats("A", "C").beats("A", "D")
    assert event.t.prizes == (300, 180, 120)
    with pytest.raises(cashier.RegistrationClosed):
        event.enter("Y")


def test_a_hand_that_reaches_past_the_bubble_closes_registration_and_is_paid():
    event = tournament("ABCD", late_levels=3, payouts=TOP_THREE).beats("A", "BC")
    assert event.prizes == {"B": 40, "C": 40}


def test_turning_the_clock_back_does_not_reopen_registration():
    event = tournament("AB", late_levels=1).wait(10 * MINUTE)
    event.do(desk.set_clock, 1, None, event.now, BY)
    with pytest.raises(cashier.RegistrationClosed):
        event.enter("C")


def test_a_re_entry_is_a_new_entry_and_the_old_one_keeps_its_place():
    event = tournament("ABC", late_levels=1, re_entries=1).beats("A", "B").enter("B")
    first, second = event.t.by_player["B"]
    assert (first.stack, first.finish.outlasted, second.stack, second.id) == (0, 0, 1000, 4)
    assert event.money()["B"] == -200


def test_re_entries_stop_at_the_cap():
    event = tournament("ABC", late_levels=1, re_entries=1).beats("A", "C").enter("C")
    with pytest.raises(cashier.CannotReEnter, match="limit is 1"):
        event.beats("A", "C").enter("C")


def test_a_purchase_that_waits_changes_nothing_until_it_is_approved():
    event = lobby("A", fee=10, timing=APPROVALS)
    assert (event.t.entries, event.lines) == ({}, [])
    event.do(cashier.approve, 1, "wallet-7")
    assert [(line.amount, line.reference) for line in event.lines] == [
        (-100, "wallet-7"),
        (-10, "wallet-7"),
    ]
    with pytest.raises(PurchaseClosed):
        event.do(cashier.approve, 1, "wallet-7")


def test_a_refusal_or_a_time_out_changes_nothing():
    event = lobby("AB", timing=APPROVALS)
    event.do(purchases.refuse, 1, "no funds")
    verdicts = [decided.verdict for decided in event.wait(HOUR).happened(PurchaseDecided)]
    assert (verdicts, event.t.entries, event.lines) == ([Verdict.REFUSED, Verdict.LAPSED], {}, [])


def test_a_player_has_one_purchase_waiting_and_it_holds_their_place():
    event = lobby("AB", most_entries=2, timing=APPROVALS)
    with pytest.raises(PurchaseWaiting):
        event.enter("A")
    with pytest.raises(cashier.TournamentFull):
        event.enter("C")


def approved(players, **terms):
    event = lobby(players, timing=APPROVALS, **terms)
    for number in list(event.t.till.waiting):
        event.do(cashier.approve, number, "")
    return event


def test_an_entry_that_is_still_waiting_when_registration_closes_lapses():
    event = approved("AB").enter("C")
    event.do(desk.start, event.now)
    assert (event.happened(PurchaseDecided)[-1].verdict, event.seats) == (Verdict.LAPSED, "AB")


def test_a_rebuy_that_is_not_approved_in_time_lapses_and_does_not_bar_a_re_entry():
    event = approved("ABC", late_levels=1, re_entries=1, rebuy=TopUp(1000, 100, 0, level=1))
    event.do(desk.start, event.now)
    event.beats("A", "B").do(cashier.rebuy, "B", event.now)
    assert event.wait(MINUTE).places == {"B": 3}
    assert event.happened(PurchaseDecided)[-1].verdict is Verdict.LAPSED
    assert event.do(cashier.register, "B", "B", event.now).number == 5


def test_no_sale_takes_the_chips_in_play_beyond_what_can_be_divided():
    event = tournament("AB", table_size=9, late_levels=1)
    event.do(desk.correct_stack, "A", MOST_CHIPS - 3000, BY)
    event.enter("C")
    with pytest.raises(cashier.TooMuchInPlay):
        event.enter("D")
    event.do(desk.cancel, desk.Cancellation.SETTLE, event.now, event.chance, BY)
    assert event.prizes == {"A": 200, "B": 50, "C": 50}


def test_no_sale_takes_the_pool_beyond_what_can_be_divided():
    event = lobby("A")
    event.do(book, "A", 1, LineKind.REBUY, 200 - MOST_CHIPS)
    with pytest.raises(cashier.TooMuchInPlay):
        event.enter("BC")
    event.do(desk.start, event.now)
    assert event.beats("A", "B").prizes == {"A": MOST_CHIPS}
