"""Whoever sits again within the return time brings what they left with."""

from dataclasses import replace

import pytest

from handforhand.engine.hand.actions import Call, Fold, RaiseTo
from handforhand.engine.people import NameTaken, SimilarPlayerId
from handforhand.engine.refusals import InvalidField
from handforhand.engine.room import guests
from handforhand.engine.room.events import GuestChanged
from handforhand.engine.timing import Timing
from handforhand.engine.units import HOUR, MINUTE
from tests.engine.room.story import room


def after_winning(**terms):
    """B brought the most, which is 10,000, and has left with 14,000."""
    story = room(least_buy_in=2000, most_buy_in=10_000, **terms)
    for purchase, player in enumerate("AB", 1):
        story.sit(player, chips=10_000)
        if story.room.till.waiting:
            story.ask(guests.approve, purchase, "")
    story.wake().act(RaiseTo(4000)).act(RaiseTo(10_000)).act(Fold()).leave("B")
    assert story.ledger[-1] == ("B", "cash_out", 14_000)
    return story


@pytest.mark.parametrize("chips", [2000, 10_000, 13_999, 14_001])
def test_a_winner_brings_it_all_back_even_above_the_most(chips):
    story = after_winning()
    story.now += HOUR - 1
    with pytest.raises(guests.StackOutOfLimits, match="must be 14000, since") as refusal:
        story.sit("B", chips=chips)
    assert refusal.value.facts == {"least": "14000", "most": "14000", "left_with": "14000"}
    assert story.sit("B", chips=14_000)["B"].stack == 14_000
    assert guests.top_up_limits(story.room.settings, story["B"]) is None


def test_a_loser_may_bring_more_and_never_less_than_the_least():
    story = after_winning().leave("A")
    assert guests.buy_in_limits(story.room, "A", story.now) == (6000, 10_000)
    story = room("AB").wake().act(RaiseTo(700)).act(RaiseTo(1000)).act(Fold()).leave("A")
    assert guests.buy_in_limits(story.room, "A", story.now) == (400, 2000)


@pytest.mark.parametrize("return_time", [0, HOUR])
def test_after_the_return_time_the_usual_limits_apply(return_time):
    story = after_winning(return_time=return_time)
    story.now += return_time
    with pytest.raises(guests.StackOutOfLimits):
        story.sit("B", chips=14_000)
    assert story.sit("B", chips=2000)["B"].stack == 2000


def test_chips_bought_during_the_last_hand_count():
    story = room("AB").wake().act(Call()).top_up("B", 500).leave("B").fold_round()
    assert guests.buy_in_limits(story.room, "B", story.now) == (1600, 2000)


def test_a_crowd_does_not_make_the_table_forget_and_time_does():
    story = after_winning()
    for n in range(150):
        story.sit(f"p{n}", chips=2000).leave(f"p{n}")
    assert guests.buy_in_limits(story.room, "B", story.now) == (14_000, 14_000)
    story.now += HOUR
    assert list(story.leave("A").room.departures) == ["A"]


def test_a_buy_in_that_waits_is_judged_as_of_when_it_was_asked_for():
    story = after_winning(timing=Timing(approval_time=10 * MINUTE))
    story.now += 59 * MINUTE
    story.sit("B", chips=14_000).now += 5 * MINUTE
    assert story.leave("A").ask(guests.approve, 3, "")["B"].stack == 14_000


@pytest.mark.parametrize("alias", ["b", "B ", "\N{FULLWIDTH LATIN CAPITAL LETTER B}"])
def test_another_spelling_of_the_id_does_not_get_round_it(alias):
    with pytest.raises(SimilarPlayerId) as refusal:
        after_winning().sit(alias, chips=2000)
    assert refusal.value.other == "B"


@pytest.mark.parametrize("timing", [Timing(), Timing(approval_time=MINUTE)])
def test_nobody_takes_the_id_or_the_name_of_one_who_sits_or_waits(timing):
    story = room(timing=timing).sit("Zoé")
    with pytest.raises(SimilarPlayerId):
        story.sit("zoe\N{COMBINING ACUTE ACCENT}")
    with pytest.raises(NameTaken):
        story.ask(guests.sit_down, "other", "ZOÉ", 0, 1000, story.now)


def test_a_look_alike_who_was_let_in_before_the_rule_may_sit_again():
    story = room("AB")
    story.room.record(GuestChanged(replace(story["B"], player="a")))
    assert story.leave("a").ask(guests.sit_down, "a", "B", 0, 1000, story.now)["a"].stack == 1000


def test_a_name_is_free_once_its_player_has_left():
    story = room("A").leave("A")
    assert story.ask(guests.sit_down, "other", "A", 0, 1000, story.now)["other"].name == "A"


@pytest.mark.parametrize(
    "terms", [{"return_time": -1}, {"return_time": 25 * HOUR}, {"absence_limit": 0}]
)
def test_the_times_have_bounds(terms):
    with pytest.raises(InvalidField, match=next(iter(terms))):
        room(**terms)
