"""Finishing places, and hand-for-hand."""

import pytest

from handforhand.engine.tournament import desk, places
from handforhand.engine.tournament.settings import Payouts
from handforhand.engine.tournament.state import Phase
from handforhand.engine.units import HOUR
from tests.engine.tournament.story import BY, TOP_THREE, TOP_TWO, lobby, tournament


def paying(count):
    """100 for the last place paid, and 100 more for each above it."""
    amounts = tuple(range(100 * count, 0, -100))
    return {"payouts": Payouts(amounts=amounts), "buy_in": 0, "guarantee": sum(amounts)}


def test_the_last_player_with_chips_wins():
    event = tournament("ABC", payouts=TOP_TWO).beats("A", "C").beats("B", "A")
    assert event.t.phase is Phase.FINISHED
    assert (event.places, event.prizes) == ({"B": 1, "A": 2, "C": 3}, {"B": 210, "A": 90})


def test_players_out_in_one_hand_rank_by_their_stacks_at_its_start():
    event = tournament("ABCD", payouts=TOP_THREE).ends(B=900, C=1100).beats("A", "BC")
    assert (event.places, event.prizes) == ({"C": 3, "B": 4}, {"C": 80})


def test_equal_stacks_tie_and_share_the_prizes_of_their_places():
    event = tournament("ABC", payouts=TOP_THREE).beats("A", "BC")
    assert event.places == {"A": 1, "B": 2, "C": 2}
    assert event.prizes == {"A": 150, "B": 75, "C": 75}


def test_a_tie_on_the_bubble_shares_the_last_prize_and_the_earlier_entry_has_the_odd_cent():
    event = tournament("ABCDE", payouts=TOP_THREE).beats("A", "BCD")
    assert (event.places, event.prizes) == ({"B": 3, "C": 3, "D": 3}, {"B": 34, "C": 33, "D": 33})


def test_across_tables_the_first_result_recorded_takes_the_lower_place():
    event = tournament("ABCD EFGH").ends(A=100, B=1900).deal()
    event.beats("E", "F").beats("B", "A")
    assert event.places == {"F": 8, "A": 7}


def test_standings_list_those_left_by_chips_and_then_the_rest_by_place():
    event = tournament("ABCDE").beats("C", "A").beats("D", "E").ends(C=1500, D=2500)
    assert [entry.player for entry in places.standings(event.t)] == list("DCBEA")
    assert [entry.player for entry in places.standings(event.t, 2)] == list("BEA")
    assert [entry.player for entry in places.standings(event.t, 4)] == ["A"]


def test_a_place_falls_as_late_entries_come_and_is_final_when_registration_closes():
    event = tournament("ABCD", table_size=6, late_levels=1).beats("A", "B")
    assert (event.places, event.t.prizes) == ({"B": 4}, ())
    event.enter("EF").do(desk.close_registration, BY)
    assert (event.places, event.t.prizes) == ({"B": 6}, (390, 210))


def test_hand_for_hand_starts_when_no_more_must_go_out_than_there_are_tables():
    event = tournament("ABCDE FGHIJ", **paying(7))
    assert not event.t.hand_for_hand
    assert event.beats("A", "B").t.hand_for_hand


@pytest.mark.parametrize(("paid", "on"), [(14, False), (15, True)])
def test_hand_for_hand_starts_at_most_five_from_the_money(paid, on):
    event = lobby("ABCDEFGHIJKLMNOPQRST", table_size=2, **paying(paid))
    event.do(desk.start, event.now)
    assert event.t.hand_for_hand == on


@pytest.mark.parametrize(("eliminations", "on"), [(0, False), (2, False), (3, True)])
def test_a_director_may_say_when_hand_for_hand_starts(eliminations, on):
    event = tournament("ABCD EFGH", hand_for_hand=eliminations, **paying(5))
    assert event.t.hand_for_hand == on


def test_one_table_never_plays_hand_for_hand():
    assert not tournament("ABCD", payouts=TOP_THREE).t.hand_for_hand


def test_hand_for_hand_every_table_plays_one_hand_and_waits():
    event = tournament("ABC DEF GHI", **paying(8))
    assert event.chops("AD").wait(HOUR).dealing == [3]
    assert event.chops("G").deal().dealing == [1, 2, 3]


def test_a_round_counts_as_one_hand_for_ranking():
    event = tournament("ABCD EFGH", **paying(7)).ends(A=1500, B=500).chops("E")
    event.beats("C", "A")
    assert event.places == {}
    event.beats("E", "F")
    assert (event.places, event.prizes) == ({"A": 7, "F": 8}, {"A": 100})


def test_equal_stacks_at_different_tables_tie_in_a_round():
    event = tournament("ABCD EFGH", **paying(7)).beats("A", "B").beats("E", "F")
    assert (event.places, event.prizes) == ({"B": 7, "F": 7}, {"B": 50, "F": 50})


def test_the_hands_under_way_are_the_first_round_and_no_other_is_dealt():
    event = tournament("ABCD EFGH IJKL", **paying(8)).chops("I").beats("A", "B")
    assert event.t.hand_for_hand
    assert event.wait(HOUR).dealing == [2]
    assert event.chops("E").deal().dealing == [1, 2, 3]


def test_hand_for_hand_ends_when_the_bubble_bursts():
    event = tournament("ABCD EFGH", **paying(7)).beats("A", "B").chops("E")
    assert not event.t.hand_for_hand
    assert event.deal().chops("A").deal().dealing == [1, 2]


def test_a_round_does_not_wait_for_a_lone_player():
    event = tournament("AB CD E", **paying(4))
    assert (event.t.hand_for_hand, event.dealing) == (True, [1, 2])
    assert event.chops("AC").deal().dealing == [1, 2]


def test_a_void_hand_is_dealt_again_within_its_round():
    event = tournament("ABCD EFGH", **paying(7)).beats("A", "B")
    event.do(desk.void_hand, 2, 2, BY)
    assert (event.deal().dealing, event.places) == ([2], {})
    assert event.beats("E", "F").places == {"B": 7, "F": 7}


def test_a_hand_voided_during_a_pause_is_still_part_of_its_round():
    event = tournament("ABCD EFGH", **paying(7))
    event.do(desk.pause, BY)
    event.do(desk.void_hand, 2, 2, BY)
    assert event.wait(HOUR).dealing == [1]
    event.do(desk.resume, event.now, BY)
    assert event.deal().dealing == [1, 2]
