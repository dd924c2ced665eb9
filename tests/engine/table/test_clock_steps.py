"""The time of day is set back or forward."""

import pytest

from handforhand.engine.table import play
from handforhand.engine.timing import Outage
from handforhand.engine.units import MINUTE, SECOND
from tests.engine.room.story import room
from tests.engine.table.story import TableStory, order

WHOLE_TURN = 80 * SECOND


@pytest.mark.parametrize("by", [-10 * MINUTE, -10 * SECOND, 30 * SECOND, 10 * MINUTE])
def test_a_turn_starts_over_and_costs_nothing_from_the_bank(by):
    story = TableStory(order()).wait(5 * SECOND)
    story.now += by
    play.allow_for(story.table, Outage(story.now if by > 0 else 0), story.now)
    assert (story.wait(0).to_act, story.time_left) == ("A", WHOLE_TURN)
    assert story.play("call").table.time_banks[1] == 60 * SECOND


def test_a_turn_that_waits_for_its_player_to_be_back_is_not_taken_for_a_step():
    story = TableStory(order()).wait(20 * SECOND)
    outage = Outage(story.now + 20 * SECOND)
    for _ in range(2):
        play.allow_for(story.table, outage, story.now)
        assert story.time_left == 20 * SECOND + WHOLE_TURN


def test_a_standalone_tables_next_hand_is_a_pause_away_after_a_step_back():
    story = room("AB")
    story.now -= 10 * MINUTE
    story.do(lambda table: None)
    assert story.wake_at == story.now + story.room.settings.timing.hand_pause
