import pytest

from handforhand.engine import phh
from handforhand.engine.rules import MinRaise
from tests.engine.phh.records import FLOP, RIVER, TURN, record

CHECKS = ("p1 cc", "p2 cc")
TO_SHOWDOWN = ("p2 cc", "p1 cc", FLOP, *CHECKS, TURN, *CHECKS, RIVER, *CHECKS)
RUN_OUT = (FLOP, TURN, RIVER)
SHOWS = ("p1 sm -", "p2 sm -")


def stacks(*story, **fields):
    return phh.replay(record(*story, **fields)).stacks


def test_comments_blanks_and_extra_spaces_are_skipped():
    assert stacks([1000] * 2, "", "# a pause", "  p2   f # gives up") == [1050, 950]


def test_the_raise_rule_is_increment_unless_told_otherwise():
    hand = record([1000] * 2, "p2 cbr 300", "p1 cbr 500", "p2 f")
    assert phh.replay(hand).stacks == [1300, 700]
    with pytest.raises(phh.BadRecord, match="the least is 600"):
        phh.replay(hand, MinRaise.DOUBLE)


@pytest.mark.parametrize("holes", ["???? ????", "As?? ??Kh"])
def test_unseen_cards_are_learnt_when_shown(holes):
    shows = ("p1 sm AhAs", "p2 sm KsKh")
    assert stacks([1000] * 2, *TO_SHOWDOWN, *shows, holes=holes) == [1100, 900]


@pytest.mark.parametrize(
    "ending",
    [
        (*SHOWS, *RUN_OUT),
        (*RUN_OUT, "p2 sm KsKh", "p1 sm AsAh"),
        ("p2 sm -", FLOP, "p1 sm -", TURN, RIVER, *SHOWS),
        (*RUN_OUT, "p2 sm", "p1 sm -"),
        (*RUN_OUT, "p2 sm"),
    ],
)
def test_shows_and_mucks_come_in_any_order(ending):
    assert stacks([1000] * 2, "p2 cbr 1000", "p1 cc", *ending) == [2000, 0]


def test_a_mucked_hand_cannot_win():
    assert stacks([1000] * 2, *TO_SHOWDOWN, "p1 sm", "p2 sm -") == [900, 1100]


def test_a_hand_once_shown_speaks_even_if_mucked():
    assert stacks([1000] * 2, *TO_SHOWDOWN, *SHOWS, "p1 sm") == [1100, 900]


def test_a_show_that_nobody_saw_loses_to_one_that_was_seen():
    shows = ("p1 sm ????", "p2 sm KsKh")
    assert stacks([1000] * 2, *TO_SHOWDOWN, *shows, holes="???? ????") == [900, 1100]


def test_a_side_pot_that_all_muck_goes_to_the_last_of_them():
    betting = ("p3 cbr 500", "p1 cc", "p2 cc")
    ending = (*RUN_OUT, "p1 sm -", "p3 sm", "p2 sm")
    assert stacks([200, 500, 500], *betting, *ending) == [600, 600, 0]


@pytest.mark.parametrize("after", ["p1 sm AsAh", "p1 sm As??", "p1 sm", "p2 sm KsKh"])
def test_showing_unasked_changes_nothing(after):
    assert stacks([1000] * 2, "p2 f", after) == [1050, 950]


def test_the_last_player_with_chips_may_check_needlessly():
    streets = ("p1 cc", FLOP, "p1 cc", TURN, "p1 cc", RIVER)
    assert stacks([1000, 40], *streets, *SHOWS) == [1040, 0]


@pytest.mark.parametrize("total", [401, 1000])
def test_a_raise_that_nobody_could_answer_is_a_call(total):
    assert stacks([1000, 400], "p2 cbr 400", f"p1 cbr {total}", *SHOWS, *RUN_OUT) == [1400, 0]


def test_an_all_in_that_tops_only_a_short_blind_is_a_call():
    betting = ("p3 cbr 80", "p1 cc")
    assert stacks([1000, 60, 80], *betting, *SHOWS, "p3 sm -", *RUN_OUT) == [1140, 0, 0]


@pytest.mark.parametrize(
    ("recorded", "differs"),
    [
        ([1050, 950], False),
        ([1050.0, 950.0], False),
        ([1049.5, 950.5], False),
        ([1049, 951], True),
        ([1051.5, 948.5], True),
    ],
)
def test_a_recorded_half_chip_matches_the_whole_chip_on_either_side(recorded, differs):
    assert phh.replay(record([1000] * 2, "p2 f", finishing_stacks=recorded)).differs == differs


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        (["p1 cc"], "seat 2 is to act"),
        (["p3 f"], "there is no p3"),
        (["p0 f"], "not a player"),
        (["p2 raises 300"], "not a hold'em action"),
        (["p2 sd"], "not a hold'em action"),
        ([300], "must be a string"),
        (["p2 cbr 250.5"], "not a whole number"),
        (["p2 cbr -200"], "not a whole number"),
        (["p2 cbr 1.000"], "not a whole number"),
        (["p2 cbr 400", "p1 cbr 1001"], "no opponent"),
        (["p2 cbr 400", "p1 cbr 300"], "no opponent"),
        (["p2 cbr 400", "p1 cc", "p1 cc"], "nobody is to act"),
        (["p2 cbr 400", "p1 cc", FLOP, "p2 cc"], "nobody is to act"),
        (["p2 cbr 400", "p1 cc", FLOP, "p1 cc", "p1 cc"], "nobody is to act"),
        (["p2 f", "p1 cc"], "nobody is to act"),
        (["d dh p1 2d2h"], "already has two cards"),
        (["p2 cc", FLOP], "the round is not over"),
        (["p2 f", FLOP], "no more cards"),
        ([*TO_SHOWDOWN, "d db 4d"], "no more cards"),
        (["p2 cc", "p1 cc", "d db 2c7d"], "the flop is three cards"),
        (["p2 cc", "p1 cc", "d db 2c7dAs"], "As has already been dealt"),
        (["p2 cc", "p1 cc", "d db 2c7d??"], "is not a card"),
        (["p2 cc", "p1 cc", "p1 sm -"], "the betting is not over"),
        ([*TO_SHOWDOWN, "p1 sm AsAd"], "was not dealt AsAd"),
        ([*TO_SHOWDOWN, "p1 sm AsAs"], "was not dealt AsAs"),
        ([*TO_SHOWDOWN, "p2 sm AsKh"], "As has already been dealt"),
        ([*TO_SHOWDOWN, "p2 sm KsKhKd"], "not two cards"),
        ([*TO_SHOWDOWN, "p1 sm", "p1 sm -"], "p1 has mucked"),
    ],
)
def test_a_bad_action_is_refused_by_its_index(actions, cause):
    with pytest.raises(phh.BadRecord, match=cause) as refused:
        stacks([1000, 400], *actions, holes="AsAh ????")
    assert refused.value.action == 2 + len(actions) - 1


def test_a_blind_that_was_all_in_may_not_check_because_part_of_it_came_back():
    with pytest.raises(phh.BadRecord, match="nobody is to act"):
        stacks([100, 40], "p1 cc")


def test_nobody_acts_before_everyone_is_dealt_in():
    with pytest.raises(phh.BadRecord, match="p2 has not been dealt in"):
        stacks([1000] * 2, "p2 f", holes="AsAh")


@pytest.mark.parametrize(
    ("actions", "awaited"),
    [
        ([], "p2 is to act"),
        (["p2 cc", "p1 cc"], "the board is not complete"),
        (["p2 cbr 1000", "p1 cc", "p1 sm -", "p2 sm KsKh", FLOP], "the board is not complete"),
        ([*TO_SHOWDOWN, "p1 sm -"], "p2 has neither shown"),
        ([*TO_SHOWDOWN, "p2 sm ????"], "p1 has neither shown"),
    ],
)
def test_a_record_that_stops_early_is_refused_at_no_action(actions, awaited):
    with pytest.raises(phh.BadRecord, match=f"before the hand is over: {awaited}") as refused:
        stacks([1000] * 2, *actions, holes="AsAh ????")
    assert refused.value.action is None
