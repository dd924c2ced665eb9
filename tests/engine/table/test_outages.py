from handforhand.engine.table import play
from handforhand.engine.timing import Outage
from handforhand.engine.units import SECOND
from tests.engine.table.story import START, TableStory, order

WHOLE_TURN = 80 * SECOND


def at_deadline(story, outage):
    story.now += story.time_left
    play.allow_for(story.table, outage(story.now), story.now)
    return story.wait(0)


def test_a_turn_that_an_outage_fell_in_starts_over_at_its_deadline():
    story = at_deadline(TableStory(order()), lambda now: Outage(START + SECOND))
    assert (story.to_act, story.time_left) == ("A", WHOLE_TURN)
    assert at_deadline(story, lambda now: Outage(START + SECOND)).to_act == "B"


def test_it_starts_over_from_when_the_player_can_be_back():
    story = at_deadline(TableStory(order()), lambda now: Outage(now + 15 * SECOND))
    assert story.time_left == 15 * SECOND + WHOLE_TURN


def test_only_a_total_outage_extends_a_turn_without_limit():
    story = TableStory(order())
    for _ in range(10):
        at_deadline(story, lambda now: Outage(now, total=True))
    for _ in range(play.MOST_EXTENSIONS):
        assert at_deadline(story, Outage).to_act == "A"
    assert at_deadline(story, Outage).to_act == "B"


def test_acting_after_an_outage_costs_nothing_from_the_bank():
    story = TableStory(order())
    story.now += 50 * SECOND
    play.allow_for(story.table, Outage(story.now - SECOND), story.now)
    assert story.play("call").table.time_banks[1] == 60 * SECOND
