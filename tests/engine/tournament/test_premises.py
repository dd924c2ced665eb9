"""What spoils the preview of a director's command, and what does not."""

import pytest

from handforhand.engine import purchases
from handforhand.engine.timing import Timing
from handforhand.engine.tournament import cashier, desk, premises
from handforhand.engine.tournament.desk import Cancellation
from handforhand.engine.tournament.entry import Destination
from handforhand.engine.units import HOUR, MINUTE
from tests.engine.tournament.story import BY, LEVELS, TOP_TWO, lobby, tournament

APPROVED = Timing(approval_time=HOUR)

COMMANDS = {
    "set_clock": lambda t: premises.of_set_clock(t, None, MINUTE),
    "set_level": lambda t: premises.of_set_clock(t, 3, None),
    "replace_steps": premises.of_replace_steps,
    "close_registration": premises.of_close_registration,
    "resume": premises.of_resume,
    "move": lambda t: premises.of_move(t, "A"),
    "disqualify": lambda t: premises.of_disqualify(t, "A"),
    "correct_stack": lambda t: premises.of_correct_stack(t, "A"),
    "refund": lambda t: premises.of_cancel(t, Cancellation.REFUND),
    "settle": lambda t: premises.of_cancel(t, Cancellation.SETTLE),
}


def spoilt(event, happen, commands=COMMANDS):
    before = {name: rests_on(event.t) for name, rests_on in commands.items()}
    happen(event)
    return {name for name, rests_on in commands.items() if rests_on(event.t) != before[name]}


@pytest.mark.parametrize(
    ("happen", "commands"),
    [
        pytest.param(lambda e: e.wait(MINUTE).chops("AE").deal(), set(), id="time and hands"),
        pytest.param(lambda e: e.beats("E", "F"), {"settle"}, id="an elimination elsewhere"),
        pytest.param(lambda e: e.ends(A=900, B=1100), {"correct_stack", "settle"}, id="A loses"),
        pytest.param(
            lambda e: e.wait(10 * MINUTE), {"set_clock", "set_level", "replace_steps"}, id="a level"
        ),
        pytest.param(
            lambda e: e.do(desk.replace_coming_steps, LEVELS[2:], BY),
            {"set_clock", "set_level", "replace_steps"},
            id="another director edits the levels",
        ),
        pytest.param(
            lambda e: e.enter("X"),
            {"set_level", "close_registration", "refund", "settle"},
            id="a late entry",
        ),
        pytest.param(
            lambda e: e.do(desk.move, "A", Destination(2, 0), BY), {"move"}, id="another move"
        ),
        pytest.param(lambda e: e.do(desk.pause, BY), {"resume"}, id="another pause"),
    ],
)
def test_only_what_a_command_bears_on_spoils_its_preview(happen, commands):
    event = tournament("ABCD EFGH", table_size=6, late_levels=2, payouts=TOP_TWO)
    assert spoilt(event, happen) == commands


def test_a_disqualification_is_spoilt_once_it_would_decide_prizes():
    event = tournament("ABCD", payouts=TOP_TWO)
    assert "disqualify" in spoilt(event, lambda e: e.beats("C", "D"))


def test_a_command_for_a_player_does_not_pass_to_their_next_entry():
    event = tournament("ABCDE", late_levels=2, re_entries=1)
    changed = spoilt(event, lambda e: e.beats("B", "A").enter("A"))
    assert {"move", "disqualify", "correct_stack"} <= changed


@pytest.mark.parametrize(("late_levels", "would_lapse"), [(0, True), (1, False)])
def test_a_start_rests_on_the_waiting_entries_that_it_would_drop(late_levels, would_lapse):
    event = lobby("AB", timing=APPROVED, late_levels=late_levels)
    start = {"start": premises.of_start}
    assert spoilt(event, lambda e: e.do(cashier.approve, 1, ""), start)
    assert bool(spoilt(event, lambda e: e.enter("C"), start)) == would_lapse
    assert bool(spoilt(event, lambda e: e.do(purchases.refuse, 2, ""), start)) == would_lapse
