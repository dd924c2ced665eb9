"""The pool, the guarantee, satellites and the two cancellations."""

import pytest

from handforhand.engine.ledger import LineKind
from handforhand.engine.orders import Recall
from handforhand.engine.tournament import desk, places, prizes
from handforhand.engine.tournament.alarms import SeatClaim
from handforhand.engine.tournament.desk import Cancellation
from handforhand.engine.tournament.refusals import TournamentOver
from handforhand.engine.tournament.settings import Bounty, BountyKind, Payouts, Satellite
from handforhand.engine.tournament.state import Phase
from tests.engine.tournament.story import BY, LEVELS, TOP_THREE, TOP_TWO, lobby, tournament

PROGRESSIVE = Bounty(BountyKind.PROGRESSIVE, 40)


def cancel(event, how):
    event.do(desk.cancel, how, event.now, event.chance, BY)
    event.wait(0).inspector.check_ending(event.t)
    return event


def claims(event):
    return sorted(sent.player for sent in event.wait(0).sent if isinstance(sent, SeatClaim))


@pytest.mark.parametrize(("entries", "paid"), [(2, 1), (6, 2), (9, 3), (20, 4), (40, 6)])
def test_the_size_of_the_field_decides_how_many_are_paid(entries, paid):
    event = lobby([f"p{n}" for n in range(entries)])
    event.do(desk.start, event.now)
    assert (len(event.t.prizes), sum(event.t.prizes)) == (paid, 100 * entries)


def test_an_event_keeps_the_curve_that_it_was_created_with():
    event = lobby("ABCDEFGHI", payouts=Payouts(curve=0))
    assert prizes.paid_places(event.t) == 1
    event.do(desk.start, event.now)
    assert event.t.prizes == (900,)


def test_so_does_a_satellite_whose_levels_are_edited():
    event = lobby("AB", payouts=Payouts(curve=0), satellite=Satellite("main", 100))
    event.do(desk.replace_coming_steps, LEVELS[1:], BY)
    assert event.t.settings.steps == LEVELS[1:]


def test_percentages_that_outnumber_the_entries_are_rescaled():
    assert tournament("AB", payouts=TOP_THREE).beats("A", "B").prizes == {"A": 125, "B": 75}


def test_a_tournament_for_nothing_has_places_and_an_empty_ledger():
    event = tournament("AB", buy_in=0).beats("A", "B")
    assert (event.places, event.lines) == ({"A": 1, "B": 2}, [])


def test_the_house_keeps_the_fees_and_pays_what_the_guarantee_lacks():
    event = tournament("ABC", fee=10, guarantee=1000).beats("A", "BC")
    assert event.money(LineKind.OVERLAY) == {"": -700}
    assert event.money() == {"A": 890, "B": -110, "C": -110, "": -670}


def test_a_guarantee_that_is_met_costs_the_house_nothing():
    event = tournament("ABC", guarantee=250).beats("A", "BC")
    assert event.money() == {"A": 200, "B": -100, "C": -100}


def test_a_satellite_ends_when_all_who_are_left_win_a_seat():
    event = tournament("ABCDE", satellite=Satellite("main", 250)).beats("A", "B").beats("A", "C")
    assert event.t.phase is Phase.RUNNING
    event.beats("A", "D")
    assert (event.places["A"], event.places["E"], claims(event)) == (1, 1, ["A", "E"])


def test_what_buys_no_seat_goes_to_the_next_place():
    event = tournament("ABCDE", satellite=Satellite("main", 220)).beats("A", "BC").beats("A", "D")
    assert (event.prizes, claims(event)) == ({"D": 60}, ["A", "E"])


def test_a_seat_that_the_target_refuses_becomes_its_value_and_only_the_first_answer_counts():
    event = tournament("ABCD", satellite=Satellite("main", 200)).beats("A", "CD")
    for player, accepted in ("A", True), ("B", False), ("A", False), ("B", True):
        event.do(places.settle_seat, event[player].id, accepted)
    assert (event.money(LineKind.SEAT), event.prizes) == ({"A": 200}, {"B": 200})


def test_the_larger_of_two_stacks_out_on_the_bubble_wins_the_last_seat():
    event = tournament("ABC", satellite=Satellite("main", 150)).ends(B=900, C=1100)
    assert claims(event.beats("A", "BC")) == ["A", "C"]


def test_a_tie_for_the_last_seat_shares_its_value():
    event = tournament("ABC", satellite=Satellite("main", 150)).beats("A", "BC")
    assert (claims(event), event.prizes) == (["A"], {"B": 75, "C": 75})


def test_a_pool_that_buys_no_seat_goes_to_the_winner():
    event = tournament("AB", satellite=Satellite("main", 500)).beats("A", "B")
    assert (claims(event), event.prizes) == ([], {"A": 200})


def test_a_refund_undoes_fees_prizes_bounties_and_the_overlay():
    event = tournament("ABCD", fee=10, guarantee=900, bounty=PROGRESSIVE, payouts=TOP_THREE)
    event.beats("A", "B").beats("A", "C").deal()
    assert (event.prizes, event.bounties) == ({"C": 180}, {"A": 40})
    assert cancel(event, Cancellation.REFUND).money() == {}
    assert Recall(3) in [sent.message for sent in event.sent]


def test_before_the_money_a_settlement_is_half_equal_and_half_by_chips():
    event = tournament("ABCD", fee=10, bounty=PROGRESSIVE, payouts=TOP_TWO, buy_in=300)
    cancel(event.beats("A", "B").ends(C=1500, D=500).deal(), Cancellation.SETTLE)
    assert event.prizes == {"A": 200 + 300, "C": 200 + 225, "D": 200 + 75}
    assert event.bounties == {"A": 20 + 60, "C": 40, "D": 40}
    assert event.money(LineKind.FEE) == {"B": -10}
    assert event.places == {"A": 1, "C": 2, "D": 3, "B": 4}


def test_in_the_money_a_settlement_is_a_chip_chop():
    event = tournament("ABCD", payouts=TOP_THREE).beats("A", "B").ends(C=1500, D=500)
    assert cancel(event, Cancellation.SETTLE).prizes == {"A": 160, "C": 140, "D": 100}


def test_after_a_settlement_the_payouts_are_what_each_place_was_paid():
    event = tournament("ABCDE", payouts=TOP_TWO, buy_in=320).beats("A", "B").ends(C=1500, D=500)
    cancel(event, Cancellation.SETTLE)
    assert (places.payouts(event.t).prizes, places.paid(event.t)) == ((520, 440, 360, 280), 4)


def test_before_the_start_a_settlement_is_a_refund_and_nothing_follows_it():
    event = cancel(lobby("AB", fee=10, guarantee=900), Cancellation.SETTLE)
    assert (event.t.refunded, event.money()) == (True, {})
    with pytest.raises(TournamentOver):
        event.enter("C")
