"""Action time, time banks, absence, pauses and outages."""

import pytest

from handforhand.engine.orders import Wish
from handforhand.engine.table import play
from handforhand.engine.units import HOUR, SECOND
from tests.engine.table.story import TableStory, order

PAUSED, RESUMED = Wish(True, 1), Wish(False, 2)


def test_a_turn_lasts_the_action_time_and_then_the_time_bank():
    story = TableStory(order())
    assert story.time_left == 80 * SECOND
    assert story.wait(80 * SECOND - 1).to_act == "A"


@pytest.mark.parametrize(("thought", "left"), [(20, 60), (35, 45), (79, 1)])
def test_only_time_beyond_the_action_time_comes_out_of_the_bank(thought, left):
    story = TableStory(order()).wait(thought * SECOND).play("call", "call", "check")
    assert story.play("check", "check").time_left == (20 + left) * SECOND


def test_out_of_time_a_player_folds_to_a_bet_and_sits_out():
    story = TableStory(order()).wait(80 * SECOND).play("fold")
    timed_out = play.result(story.table).outcomes[-1]
    assert (timed_out.entry, timed_out.away.on, timed_out.time_bank) == (1, True, 0)
    assert story.stacks == [1000, 950, 1050]


def test_out_of_time_a_player_checks_if_that_is_free_and_then_checks_at_once():
    story = TableStory(order()).play("call", "call").wait(80 * SECOND)
    assert (story.play("check").to_act, story.table.hand.at[3].folded) == ("A", False)


def test_an_absent_player_is_dealt_in_posts_and_folds_at_once():
    story = TableStory(order(away="B")).play("call")
    assert (story.to_act, story.stacks) == ("C", [900, 950, 900])


def test_with_everyone_absent_the_hand_plays_itself():
    story = TableStory(order(away="ABC"))
    assert (story.table.playing, story.stacks) == (False, [1000, 950, 1050])


def test_sitting_out_ends_the_turn_and_costs_the_time_bank_that_was_used():
    story = TableStory(order()).wait(70 * SECOND)
    story.take(order(away="A"))
    assert (story.to_act, story.table.time_banks[1]) == ("B", 10 * SECOND)


def test_a_player_who_comes_back_is_asked_again_and_an_older_wish_does_not_undo_it():
    story = TableStory(order(away="C"))
    play.change_presence(story.table, 3, Wish(False, 2), story.now)
    story.take(order(away="C"))
    assert story.play("call", "call").to_act == "C"


def test_a_repeated_order_does_not_bring_back_a_player_who_ran_out_of_time():
    story = TableStory(order()).wait(80 * SECOND)
    assert (story.take(order()), story.table.away[1].on) == ([], True)


def test_a_pause_stops_the_turn_which_has_its_whole_time_afterwards():
    story = TableStory(order()).wait(15 * SECOND)
    story.take(order(paused=PAUSED))
    with pytest.raises(play.Paused):
        story.wait(HOUR).play("call")
    story.take(order(paused=RESUMED))
    assert (story.to_act, story.time_left) == ("A", 80 * SECOND)


def test_nobody_is_folded_for_being_away_until_a_pause_is_lifted():
    story = TableStory(order(paused=PAUSED))
    story.take(order(paused=PAUSED, away="A"))
    assert story.to_act == "A"
    story.take(order(paused=RESUMED, away="A"))
    assert story.to_act == "B"


def test_a_pause_that_arrives_after_its_resumption_is_ignored():
    story = TableStory(order())
    story.take(order(paused=RESUMED))
    story.take(order(paused=PAUSED))
    assert story.play("call").to_act == "B"


def test_a_deadline_noticed_late_is_extended_three_times_at_most():
    story = TableStory(order())
    for _ in range(3):
        assert (story.wait(HOUR).to_act, story.time_left) == ("A", 80 * SECOND)
    assert story.wait(HOUR).to_act == "B"


def test_an_action_that_is_first_in_after_an_outage_keeps_the_time_bank():
    story = TableStory(order())
    story.now += HOUR
    assert story.play("call").table.time_banks[1] == 60 * SECOND
