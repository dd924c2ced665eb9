"""Nobody plays a round without paying for it. `RoomStory.hands` says how to read the hands."""

from collections import Counter
from dataclasses import astuple

import pytest

from handforhand.engine.hand.actions import Call
from handforhand.engine.hand.events import Post, Posted
from handforhand.engine.room import guests
from handforhand.engine.rules import AnteKind, Blinds, ButtonRule, Rules
from handforhand.engine.timing import Timing
from handforhand.engine.units import MINUTE
from tests.engine.room.story import room

either_rule = pytest.mark.parametrize("rules", [Rules(button=rule) for rule in ButtonRule])


def after_a_hand(players, **terms):
    story = room(players, **terms)
    story.hands(1)
    return story


def after_missing_the_big_blind():
    story = room("ABCD")
    assert story.hands(1) == "abCd"
    assert story.sit_out("D").hands(2) == "bcA caB"
    return story


def posts(story):
    events = (event for event in story.table.history if isinstance(event, Posted))
    return [(story.room.guests[e.seat].player, e.kind, e.amount) for e in events]


@either_rule
@pytest.mark.parametrize("post", [False, True])
def test_sitting_out_each_big_blind_saves_nothing_and_spares_no_neighbour(rules, post):
    story, paid, dealt = after_a_hand("ABCDE", rules=rules), Counter(), Counter()
    story.top_up("D", 1000)
    for _ in range(12):
        for due in True, False, False, False:
            story.sit_out("D") if due else story.sit_in("D", post)
            story.hands(1)
            dealt.update(sitter.player for sitter in story.table.order.sitters if sitter.dealt_in)
            paid.update((player, amount) for player, _, amount in posts(story))
    assert dealt == {"A": 48, "B": 48, "C": 48, "E": 48} | ({"D": 24} if post else {})
    assert paid == {(player, amount): 12 for player in dealt for amount in (50, 100)}


def test_a_player_who_missed_the_big_blind_waits_for_it():
    assert after_missing_the_big_blind().sit_in("D").hands(3) == "abC bcDa cdAb"


def test_a_player_who_missed_both_blinds_may_post_the_big_live_and_the_small_dead_once():
    story = after_a_hand("ABCDE")
    story.sit_out("D").hands(3)
    hand = story.sit_in("D", post=True).wake().table.hand
    assert posts(story)[2:] == [("D", Post.BIG_BLIND, 100), ("D", Post.DEAD_BLIND, 50)]
    assert (hand.at[4].bet, hand.at[4].stack, hand.dead_money) == (100, 850, 50)
    assert story.fold_round().hands(1) == "bcDea"


@either_rule
def test_a_player_who_missed_only_the_small_blind_posts_it_dead_or_waits(rules):
    stories = [after_a_hand("ABCDE", rules=rules).sit_out("C") for _ in range(2)]
    for story, post in zip(stories, (True, False), strict=True):
        assert story.hands(1) == "bDea"
        story.sit_in("C", post)
    assert stories[0].hands(3) == "bdEa deAbc* eaBcd"
    assert stories[1].hands(4) == "bdEa deAb eaBd abCde"


def test_a_dead_blind_goes_to_the_main_pot_and_is_no_part_of_a_call():
    story = after_a_hand("ABCDE").sit_out("C")
    story.hands(2)
    hand = story.sit_in("C", post=True).wake().act(Call()).act(Call()).table.hand
    assert (hand.at[3].bet, story["C"].stack - hand.at[3].stack) == (100, 150)


@either_rule
def test_posting_does_not_buy_the_button_or_a_seat_before_the_small_blind(rules):
    story = after_a_hand("ABCDE", rules=rules)
    assert story.sit_out("D").hands(1) == "bcEa"
    assert story.sit_in("D", post=True).hands(2) == "ceAb eaBcd+*"


def test_a_player_who_is_back_before_the_big_blind_owes_nothing():
    story = after_a_hand("ABCDE")
    assert story.sit_out("A").hands(1) == "bcDe"
    assert story.sit_in("A").hands(1) == "cdEab"


@either_rule
def test_a_newcomer_waits_for_the_big_blind_or_posts_one(rules):
    assert after_a_hand("ABCDE", rules=rules).sit("X").hands(3) == "bcDea cdEab deXabc"
    assert after_a_hand("ABCDE", rules=rules).sit("X", post=True).hands(2) == "bcDex+a cdExab"


def test_a_wish_to_post_waits_with_its_purchase():
    story = room("ABCDE", timing=Timing(approval_time=MINUTE))
    for purchase in range(1, 6):
        story.ask(guests.approve, purchase, "")
    story.hands(1)
    assert story.sit("X", post=True).ask(guests.approve, 6, "").hands(1) == "bcDex+a"


def test_sitting_out_the_first_hand_or_coming_during_it_does_not_save_the_blind():
    story = room("ABCD-E").sit_out("E").wake().sit("X", 9).fold_round()
    assert story.sit_in("E").hands(3) == "bcDa cdEab deXabc"


@pytest.mark.parametrize(
    ("kind", "dead"), [(AnteKind.BIG_BLIND, [("X", Post.DEAD_BLIND, 30)]), (AnteKind.EACH, [])]
)
def test_whoever_posts_a_big_blind_pays_the_ante_that_goes_with_it(kind, dead):
    story = after_a_hand("ABCDE", blinds=Blinds(50, 100, 30), rules=Rules(ante_kind=kind))
    story.sit("X", post=True).wake()
    assert [post for post in posts(story) if post[1] is Post.DEAD_BLIND] == dead


def test_changing_seats_dodges_neither_blind():
    assert after_a_hand("ABCDE").leave("D").sit("D", 9).hands(2) == "bcEa ceDab"
    assert after_a_hand("ABCDE").leave("C").sit("C", 9, 1050, post=True).hands(1) == "bDec+*a"


@pytest.mark.parametrize(
    ("rule", "leaver", "positions"),
    [
        (ButtonRule.FORWARD, "B", [(1, 3, 4), (3, 4, 5)]),
        (ButtonRule.FORWARD, "C", [(2, 3, 4), (2, 4, 5)]),
        (ButtonRule.DEAD, "B", [(2, 3, 4), (3, 4, 5)]),
        (ButtonRule.DEAD, "C", [(2, 3, 4), (3, 4, 5)]),
    ],
)
def test_when_a_blind_leaves_nobody_skips_one_and_only_a_dead_button_takes_an_empty_seat(
    rule, leaver, positions
):
    story = after_a_hand("ABCDE", rules=Rules(button=rule)).leave(leaver)
    assert [astuple(story.wake().fold_round().table.order.positions) for _ in "12"] == positions


@either_rule
def test_a_third_player_comes_into_heads_up_as_the_big_blind_even_if_they_would_post(rules):
    assert after_a_hand("A-B", rules=rules).sit("X", 4, post=True).hands(2) == "abX bxA"
    story = after_a_hand("A-B", rules=rules).sit("X", 2, post=True)
    assert story.hands(3) == "bA baX axB"
    assert story.leave("X").hands(2) == "bA aB"


def test_whoever_comes_in_against_the_only_player_takes_the_big_blind():
    story = after_missing_the_big_blind().leave("A").leave("B")
    assert story.sit_in("D").hands(2) == "cD dC"


def test_the_only_player_is_still_next_for_the_big_blind_when_several_come():
    story = after_a_hand("A--B").leave("B").sit("X", 2).sit("Y", 3)
    assert story.hands(3) == "aY yA yaX"


def test_standing_up_between_hands_does_not_change_the_order_of_heads_up_blinds():
    story, told = room("AB"), []
    for _ in range(4):
        told.append(story.hands(1))
        story.leave("B").sit("B", 2, story.lines[-1].amount)
    assert told == ["aB", "bA", "aB", "bA"]


def test_when_all_sit_out_and_come_back_the_game_goes_on_where_it_was():
    story = after_a_hand("ABCD")
    for player in "ABCD":
        story.sit_out(player)
    for player in "DCBA":
        story.sit_in(player)
    assert story.hands(1) == "bcDa"


def test_when_everyone_owes_the_game_starts_afresh():
    story = after_a_hand("ABC").leave("A").leave("B").leave("C")
    assert story.sit("A").sit("X").sit("Y", post=True).hands(2) == "xyA yaX"
