from itertools import groupby

import pytest

from handforhand.engine.presets import PRESETS
from handforhand.engine.structure import Level
from handforhand.engine.units import MINUTE


@pytest.mark.parametrize("name", ["turbo", "regular", "deep"])
def test_blinds_rise_from_a_deep_start_with_a_big_blind_ante(name):
    preset = PRESETS[name]
    levels = [step.blinds for step in preset.steps if isinstance(step, Level)]
    big_blinds = [blinds.big for blinds in levels]
    assert preset.starting_stack >= 100 * big_blinds[0]
    assert big_blinds == sorted(set(big_blinds))
    assert all(blinds.ante == blinds.big == 2 * blinds.small for blinds in levels)


@pytest.mark.parametrize("name", PRESETS)
def test_a_break_comes_about_every_hour(name):
    runs = groupby(PRESETS[name].steps, key=type)
    *sessions, last = (sum(step.duration for step in run) for kind, run in runs if kind is Level)
    assert sessions
    assert all(55 * MINUTE <= session <= 60 * MINUTE for session in sessions)
    assert last <= 60 * MINUTE
