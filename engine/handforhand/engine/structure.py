"""The steps of a blind structure."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, TypeAlias

from handforhand.engine.refusals import InvalidField, require_between
from handforhand.engine.rules import Blinds
from handforhand.engine.units import HOUR, MOST_CHIPS, Chips, Millis

MOST_STEPS: Final = 1000
SHORTEST_STEP: Final[Millis] = 100
LONGEST_STEP: Final[Millis] = 720 * HOUR


@dataclass(frozen=True, slots=True)
class Level:
    blinds: Blinds
    duration: Millis


@dataclass(frozen=True, slots=True)
class Break:
    duration: Millis


Step: TypeAlias = Level | Break


def check_blinds(field: str, blinds: Blinds, most: Chips = MOST_CHIPS) -> None:
    require_between(f"{field}.big_blind", blinds.big, 1, most)
    require_between(f"{field}.small_blind", blinds.small, 0, blinds.big)
    require_between(f"{field}.ante", blinds.ante, 0, most)


def require_few_steps(count: int) -> None:
    if count > MOST_STEPS:
        raise InvalidField("steps", f"must number at most {MOST_STEPS:,}, not {count:,}")


def check_steps(steps: Sequence[Step]) -> None:
    if not steps or not isinstance(steps[0], Level):
        raise InvalidField("steps", "must start with a level")
    require_few_steps(len(steps))
    for n, step in enumerate(steps):
        require_between(f"steps[{n}].duration", step.duration, SHORTEST_STEP, LONGEST_STEP, " ms")
        if isinstance(step, Level):
            check_blinds(f"steps[{n}]", step.blinds)


def step_at(steps: Sequence[Step], index: int) -> Step:
    """Past the last step the blinds keep rising, by about half each level."""
    if index < len(steps):
        return steps[index]
    last = next(step for step in reversed(steps) if isinstance(step, Level))
    big = last.blinds.big
    for _ in range(index - len(steps) + 1):
        big = _rounded_up(big + (big + 1) // 2)
        if big >= MOST_CHIPS:
            big = MOST_CHIPS
            break
    ante = min(MOST_CHIPS, last.blinds.ante * big // last.blinds.big)
    return Level(Blinds(big // 2, big, ante), last.duration)


def _rounded_up(chips: Chips) -> Chips:
    """To two significant figures."""
    unit: int = 10 ** max(0, len(str(chips)) - 2)
    return -(-chips // unit) * unit


def index_of_level(steps: Sequence[Step], level: int) -> int:
    """Levels count from 1, and breaks are not levels."""
    indexes = [n for n, step in enumerate(steps) if isinstance(step, Level)]
    if level <= len(indexes):
        return indexes[level - 1]
    return len(steps) + level - len(indexes) - 1


def level_at(steps: Sequence[Step], index: int) -> int:
    """The number of the level at `index`, or of the one before it if that is a break."""
    return index + 1 - sum(isinstance(step, Break) for step in steps[: index + 1])
