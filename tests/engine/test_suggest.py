import os
import random

import pytest

from handforhand.engine.refusals import InvalidField
from handforhand.engine.structure import Level
from handforhand.engine.suggest import suggest
from handforhand.engine.units import HOUR, MINUTE

SCALE = int(os.environ.get("HANDFORHAND_TEST_SCALE", "1"))


def big_blinds(steps):
    return [step.blinds.big for step in steps if isinstance(step, Level)]


def test_an_evening_starts_a_hundred_deep_and_ends_with_about_sixty_in_play():
    steps = suggest(20, 10_000, 4 * HOUR)
    assert sum(step.duration for step in steps) == 4 * HOUR - 5 * MINUTE
    assert (big_blinds(steps)[0], big_blinds(steps)[-1]) == (100, 3000)
    assert big_blinds(steps) == sorted(set(big_blinds(steps)))


def test_short_levels_start_deeper_rather_than_repeat_blinds():
    blinds = big_blinds(suggest(20, 10_000, 4 * HOUR, 12 * MINUTE))
    assert blinds[0] < 100
    assert len(set(blinds)) == len(blinds)


def test_short_levels_must_climb_higher_to_end_the_event():
    assert big_blinds(suggest(20, 10_000, HOUR, 5 * MINUTE))[-1] == 6000


def test_any_suggestion_has_round_blinds_that_never_fall_and_fills_the_time():
    rng = random.Random(1)
    for _ in range(300 * SCALE):
        players, stack = int(10 ** rng.uniform(0.31, 5.4)), int(10 ** rng.uniform(1.31, 9))
        duration = rng.randint(60, 1000) * MINUTE
        steps = suggest(players, stack, duration, rng.choice([None, 5 * MINUTE, 30 * MINUTE]))
        blinds = big_blinds(steps)
        assert blinds == sorted(blinds)
        assert blinds[0] < blinds[-1] < players * stack
        assert all(len(str(big).rstrip("0")) <= 2 for big in blinds)
        assert isinstance(steps[0], Level) and isinstance(steps[-1], Level)
        off_by = abs(sum(step.duration for step in steps) - duration)
        assert off_by <= steps[0].duration / 2 + 5 * MINUTE


@pytest.mark.parametrize(
    ("arguments", "field"),
    [
        ((1, 1000, HOUR), "players"),
        ((9, 0, HOUR), "stack"),
        ((9, 1000, MINUTE), "duration"),
        ((9, 1000, HOUR, HOUR), "level_duration"),
        ((9, 1000, HOUR, 0), "level_duration"),
    ],
)
def test_a_refusal_names_the_field(arguments, field):
    with pytest.raises(InvalidField, match=f"^{field} "):
        suggest(*arguments)
