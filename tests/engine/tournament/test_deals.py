import pytest

from handforhand.engine.refusals import InvalidField
from handforhand.engine.tournament import deals, desk
from handforhand.engine.tournament.settings import Bounty, BountyKind, Satellite
from handforhand.engine.tournament.state import DealKind, DealStage, Phase
from handforhand.engine.units import MINUTE
from tests.engine.tournament.story import BY, TOP_THREE, tournament


def three_left(**terms):
    """With half, three tenths and a fifth of the chips, and prizes of 5,000, 3,000 and 2,000."""
    event = tournament("ABC", payouts=TOP_THREE, buy_in=0, guarantee=10_000, **terms)
    return event.ends(A=1500, B=900, C=600)


def propose(event, kind=DealKind.ICM, left_to_play_for=0, by=None, **amounts):
    event.do(deals.propose, kind, left_to_play_for, amounts, by)
    return event


def accept(event, players):
    for player in players:
        event.do(deals.answer, event.t.deal.number, player, True)
    return event


def test_an_icm_deal_pays_each_stack_s_equity_and_places_go_by_chips():
    event = accept(propose(three_left()), "ABC")
    assert (event.t.phase, event.places) == (Phase.FINISHED, {"A": 1, "B": 2, "C": 3})
    assert event.prizes == {"A": 3839, "B": 3275, "C": 2886}


@pytest.mark.parametrize("mid_hand", [False, True])
def test_a_draft_is_the_deal_that_would_be_proposed_and_records_nothing(mid_hand):
    event = three_left().deal() if mid_hand else three_left()
    draft = deals.draft(event.t, DealKind.ICM, 500, {})
    shown = deals.offered_if_settled(event.t, draft, event.now)
    assert (event.t.deal, event.t.take_news()) == (None, [])
    assert shown.stage is (DealStage.PROPOSED if mid_hand else DealStage.OFFERED)
    assert propose(event, left_to_play_for=500).t.deal == shown


def test_a_chip_chop_gives_each_the_lowest_prize_and_the_rest_by_chips():
    event = accept(propose(three_left(), DealKind.CHIP_CHOP), "ABC")
    assert event.prizes == {"A": 4000, "B": 3200, "C": 2800}


def test_agreed_amounts_are_paid_and_the_winner_takes_what_was_left_to_play_for():
    event = accept(propose(three_left(), DealKind.AGREED, 1000, A=3000, B=3000, C=3000), "ABC")
    assert event.t.phase is Phase.RUNNING
    assert event.beats("C", "AB").prizes == {"A": 3000, "B": 3000, "C": 4000}


@pytest.mark.parametrize(
    "amounts", [{"A": 5000, "B": 5000}, {"A": 1, "B": 1, "C": 1}, {"A": 10_001, "B": 0, "C": -1}]
)
def test_agreed_amounts_name_everyone_and_sum_to_the_prizes(amounts):
    with pytest.raises(InvalidField):
        propose(three_left(), DealKind.AGREED, **amounts)


def test_a_deal_needs_everyone_and_play_and_the_clock_wait_for_them():
    event = accept(propose(three_left()), "ABB")
    left = event.t.clock.left_at(event.now)
    event.wait(4 * MINUTE)
    assert (event.prizes, event.dealing, event.t.clock.left_at(event.now)) == ({}, [], left)


def test_one_refusal_ends_the_talk():
    event = accept(propose(three_left()), "AB")
    event.do(deals.answer, 1, "C", False)
    assert (event.prizes, event.deal().dealing) == ({}, [1])
    with pytest.raises(deals.DealNotOnOffer):
        accept(event, "C")


def test_an_offer_lapses_after_five_minutes():
    event = propose(three_left()).wait(5 * MINUTE)
    assert (event.t.deal.stage, event.deal().dealing) == (DealStage.LAPSED, [1])


def test_a_deal_is_priced_by_the_stacks_after_the_hand_under_way():
    event = propose(three_left().deal(), DealKind.CHIP_CHOP)
    with pytest.raises(deals.DealNotOnOffer):
        accept(event, "A")
    assert accept(event.ends(A=600, C=1500), "ABC").prizes == {"C": 4000, "B": 3200, "A": 2800}


def test_a_deal_lapses_if_someone_goes_out_or_a_stack_is_corrected():
    knocked_out, corrected = propose(three_left().deal()).beats("A", "C"), propose(three_left())
    corrected.do(desk.correct_stack, "A", 1, BY)
    assert knocked_out.t.deal.stage is corrected.t.deal.stage is DealStage.LAPSED


def test_players_may_propose_once_a_level_and_a_director_at_any_time():
    event = propose(three_left(), by="A")
    event.do(deals.answer, 1, "B", False)
    with pytest.raises(deals.CannotDeal, match="one in each level"):
        propose(event, by="C")
    assert propose(event).t.deal.number == 2


def test_bounties_are_no_part_of_a_deal():
    event = accept(propose(three_left(bounty=Bounty(BountyKind.PROGRESSIVE, 70))), "ABC")
    assert (event.bounties, sum(event.prizes.values())) == (dict.fromkeys("ABC", 70), 10_000)


@pytest.mark.parametrize(
    ("tables", "terms", "why"),
    [
        ("ABC", {"late_levels": 1}, "not final"),
        ("ABC", {"satellite": Satellite("main", 300)}, "seats"),
        ("ABCDEF GHIJK", {}, "the most is 10"),
    ],
)
def test_some_tournaments_cannot_be_dealt(tables, terms, why):
    with pytest.raises(deals.CannotDeal, match=why):
        propose(tournament(tables, **terms))
