"""The draw, the button, balancing, breaking and the final table."""

from collections import Counter
from dataclasses import astuple
from random import Random

import pytest

from handforhand.engine.rules import TDA
from handforhand.engine.tournament import desk, seating
from handforhand.engine.tournament.entry import Destination, MoveReason
from handforhand.engine.tournament.events.tables import Seated
from handforhand.engine.tournament.settings import TopUp
from handforhand.engine.units import MINUTE
from tests.engine.tournament.story import BY, lobby, tournament


def drawn(players, seed, **terms):
    event = lobby([f"p{n}" for n in range(players)], Random(seed), **terms)
    event.do(desk.start, event.now)
    return event


def positions(event, table):
    return astuple(event.hand_at(table).positions)


@pytest.mark.parametrize(
    ("players", "sizes"), [(2, [2]), (9, [9]), (10, [5, 5]), (19, [6, 6, 7]), (26, [8, 9, 9])]
)
def test_the_first_tables_are_as_few_as_will_do_and_within_one_player(players, sizes):
    event = drawn(players, seed=1)
    assert sorted(table.size for table in event.t.layout.tables.values()) == sizes
    assert {seated.reason for seated in event.happened(Seated)} == {MoveReason.FIRST_DRAW}


@pytest.fixture
def in_pieces(monkeypatch):
    monkeypatch.setattr(seating, "SEATED_AT_ONCE", 4)


def test_a_big_field_is_seated_in_pieces_and_no_hand_is_dealt_until_all_sit(in_pieces):
    event = drawn(26, seed=1)
    assert len(event.happened(Seated)) == 4
    event.deal()
    assert sorted(len(event.hand_at(table).dealt_in) for table in event.dealing) == [8, 9, 9]
    assert [seated.reason for seated in event.happened(Seated)] == [MoveReason.FIRST_DRAW] * 26


def test_a_draw_in_pieces_takes_the_place_of_the_pause_before_the_first_hand(in_pieces):
    small, big = drawn(4, seed=1), drawn(8, seed=1)
    big.do(lambda t: None)
    assert small.t.layout.tables[1].deal_at == small.now + small.t.settings.timing.hand_pause
    assert big.t.layout.tables[1].deal_at == big.now
    big.deal().ends(p0=big["p0"].stack)
    assert big.t.layout.tables[1].deal_at == big.now + big.t.settings.timing.hand_pause


def test_a_draw_in_pieces_keeps_nobody_apart(in_pieces):
    events = [drawn(12, seed, table_size=3).deal() for seed in range(220)]
    together = sum(event["p0"].table == event["p1"].table for event in events)
    assert 25 < together < 55  # 2 in 11


def test_a_player_who_is_moved_before_they_have_drawn_goes_after_their_first_hand(in_pieces):
    event = drawn(25, seed=4)
    player = event.t.entries[min(event.t.unseated)].player
    event.do(desk.move, player, Destination(1, 0), BY)
    event.deal()
    assert (event[player].table, event[player].move_due) == (3, Destination(1, 0))
    event.ends(**{player: 1000})
    assert (player, "director") in event.moves


def test_the_first_seats_and_the_first_button_are_drawn():
    events = [drawn(6, seed, table_size=3).deal() for seed in range(180)]
    seats = Counter((event["p0"].table, event["p0"].seat) for event in events)
    buttons = Counter(event.hand_at(1).positions.button for event in events)
    assert len(seats) == 6 and min(seats.values()) > 15
    assert len(buttons) == 3 and min(buttons.values()) > 40


def test_a_forward_button_moves_to_the_next_player_and_someone_may_skip_a_blind():
    assert positions(tournament("ABCDE").beats("A", "B").deal(), 1) == (3, 4, 5)


def test_a_dead_button_trails_the_big_blind_over_empty_seats():
    event = tournament("ABCDE", rules=TDA).beats("A", "C").deal()
    assert positions(event, 1) == (2, 3, 4)
    assert positions(event.chops("A").deal(), 1) == (3, 4, 5)


def test_tables_within_one_player_are_left_alone():
    assert tournament("ABCD EFGH").beats("E", "F").chops("A").moves == []


def test_a_player_moves_only_between_hands_of_the_table_they_leave():
    event = tournament("ABCDE FGHIJ").beats("F", "GH").deal()
    assert (event.moves, event.dealing) == ([], [1, 2])
    assert event.chops("A").moves == [("D", "balance")]
    assert event["D"].table == 2 and event["D"].seat not in event.hand_at(2).dealt_in


def test_the_player_due_the_big_blind_moves_to_the_seat_that_takes_it_soonest():
    event = tournament("ABCDEF GHIJKL").beats("H", "GJ").chops("A")
    assert event.seats == "ABC-EF -HIDKL"
    assert positions(event.deal(), 2) == (2, 3, 4)


def test_a_moved_player_does_not_start_in_the_small_blind():
    event = tournament("ABCDEF GHIJKL").beats("G", "IL").chops("A")
    assert event.seats == "ABC-EF GH-JKD"


def test_a_table_three_short_of_the_fullest_waits_for_players():
    event = tournament("ABCDEF GHIJKL").beats("G", "HIJ")
    assert event.wait(MINUTE).dealing == [1]
    assert event.chops("A").deal().dealing == [1, 2]
    assert event.moves == [("D", "balance")]


def test_a_table_breaks_as_soon_as_its_players_fit_elsewhere():
    event = tournament("ABCD EFGH IJKL").beats("A", "B").beats("E", "F").deal()
    assert len(event.t.layout.tables) == 3
    event.beats("I", "JK")
    assert event.seats == "AICD ELGH"
    assert event.moves == [("I", "table_broke"), ("L", "table_broke")]


def test_the_final_table_is_redrawn_when_every_hand_has_ended():
    event = tournament("ABCD EFGH", hand_for_hand=0)
    event.beats("A", "B").deal().beats("E", "FG").deal()
    event.beats("A", "C")
    assert (event.wait(MINUTE).dealing, event.moves) == ([2], [])
    event.chops("E")
    assert list(event.t.layout.tables) == [3]
    assert sorted(event.moves) == [(player, "final_table") for player in "ADEH"]


def test_a_newcomer_behind_the_blinds_plays_at_once_and_posts_nothing_extra():
    event = tournament("ABCDE", late_levels=1).beats("A", "E").enter("X").deal()
    assert (event.seats, event.hand_at(1).dealt_in) == ("ABCDX", (1, 2, 3, 4, 5))
    assert event.sent[-1].message.posting == ()


def test_a_newcomer_between_the_button_and_the_small_blind_waits_a_hand():
    event = tournament("ABCDE", late_levels=1, rules=TDA).beats("A", "D").chops("A")
    event.enter("X").deal()
    assert (positions(event, 1), event.hand_at(1).dealt_in) == ((3, 5, 1), (1, 2, 3, 5))
    assert event.chops("A").deal().hand_at(1).dealt_in == (1, 2, 3, 4, 5)


def test_a_newcomer_to_full_tables_opens_another_and_is_joined_there():
    event = tournament("ABC DEF", late_levels=1).enter("X")
    assert event.seats == "ABC DEF X"
    assert event.chops("A").seats == "-BC DEF XA"


def test_a_table_where_only_one_has_chips_is_not_looked_at_until_that_changes():
    event = tournament("AB CD", rebuy=TopUp(1000, 100, 0, level=1)).beats("A", "B")
    assert (list(event.t.layout.resting), event.deal().dealing) == ([], [2])
