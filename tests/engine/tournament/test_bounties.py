"""Knockout, progressive and mystery bounties."""

from handforhand.engine.table import play
from handforhand.engine.tournament import desk, hands
from handforhand.engine.tournament.settings import Bounty, BountyKind
from tests.engine.table.story import TableStory
from tests.engine.tournament.story import BY, TOP_THREE, tournament

KNOCKOUT, PROGRESSIVE, MYSTERY = (Bounty(kind, 100) for kind in BountyKind)


def test_a_knockout_pays_the_whole_bounty_and_the_champion_collects_their_own():
    event = tournament("ABC", bounty=KNOCKOUT).beats("B", "C")
    assert event.bounties == {"B": 100}
    assert event.beats("A", "B").bounties == {"A": 200, "B": 100}
    assert (event["A"].knockouts, event.prizes) == (1, {"A": 300})


def test_the_winners_of_a_split_pot_share_the_bounty_equally():
    event = tournament("ABCD", bounty=KNOCKOUT).ends(A=1333, B=1333, C=1334, D=0)
    assert event.bounties == {"A": 34, "B": 33, "C": 33}


def test_the_kings_take_the_queens_bounty_though_the_aces_win_the_main_pot():
    event = tournament("KQAZ", starting_stack=4000, bounty=KNOCKOUT)
    event.ends(K=10_000, Q=5000, A=1000, Z=0).deal()
    table = TableStory(hands.open_order(event.t, 1), holes="KsKh QsQh AsAh")
    table.play("all-in", "call", "call")
    event.do(hands.record, 1, play.result(table.table), "", event.now)
    assert [event[player].stack for player in "KQA"] == [13_000, 0, 3000]
    assert (event.bounties, event["A"].knockouts) == ({"K": 150, "Q": 50}, 0)


def test_a_progressive_bounty_is_half_paid_and_half_added_to_the_winner_s_own():
    event = tournament("ABCD", bounty=PROGRESSIVE).beats("B", "C")
    assert (event.bounties, event["B"].bounty) == ({"B": 50}, 150)
    event.beats("A", "B")
    assert (event.bounties, event["A"].bounty) == ({"B": 50, "A": 75}, 175)
    assert event.beats("A", "D").bounties == {"B": 50, "A": 75 + 50 + 225}


def test_the_odd_cent_of_a_progressive_bounty_is_paid():
    event = tournament("ABC", bounty=Bounty(BountyKind.PROGRESSIVE, 101)).beats("A", "B")
    assert (event.bounties, event["A"].bounty) == ({"A": 51}, 151)


def test_a_re_entry_starts_with_a_fresh_bounty():
    event = tournament("ABCD", bounty=PROGRESSIVE, late_levels=1, re_entries=1)
    assert event.beats("B", "C").beats("A", "B").enter("B")["B"].bounty == 100


def test_a_mystery_knockout_wins_nothing_before_the_money():
    event = tournament("ABCDE", bounty=MYSTERY, payouts=TOP_THREE).beats("A", "B")
    assert (event.bounties, event.t.envelopes_published) == ({}, ())


def test_in_the_money_there_is_an_envelope_for_each_player_and_each_knockout_draws_one():
    event = tournament("ABCDE", bounty=MYSTERY, payouts=TOP_THREE).beats("A", "BC")
    assert (event.bounties, event.t.envelopes_published) == ({}, (250, 125, 125))
    assert event.beats("D", "E").bounties == {"D": 250}
    assert event.beats("A", "D").bounties == {"D": 250, "A": 250}


def test_a_field_that_is_all_paid_draws_an_envelope_from_its_first_knockout():
    event = tournament("ABC", bounty=MYSTERY, payouts=TOP_THREE, late_levels=1).beats("A", "B")
    assert event.bounties == {"A": event.t.envelopes_published[0]}


def test_a_bounty_that_only_a_disqualified_player_won_joins_the_pool():
    event = tournament("ABCD", bounty=KNOCKOUT)
    event.do(desk.disqualify, "A", BY)
    assert (event.beats("A", "B").bounties, event.t.prizes) == ({}, (600,))
