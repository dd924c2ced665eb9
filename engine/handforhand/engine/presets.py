"""Ready-made structures. Each has a big-blind ante, and a break about every hour."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Final

from handforhand.engine.rules import Blinds
from handforhand.engine.structure import Step
from handforhand.engine.suggest import timetable
from handforhand.engine.units import MINUTE, Chips


@dataclass(frozen=True, slots=True)
class Preset:
    starting_stack: Chips
    steps: tuple[Step, ...]


def _preset(starting_stack: Chips, minutes: int, big_blinds: tuple[Chips, ...]) -> Preset:
    blinds = [Blinds(big // 2, big, ante=big) for big in big_blinds]
    return Preset(starting_stack, timetable(blinds, minutes * MINUTE))


# fmt: off
PRESETS: Final[Mapping[str, Preset]] = {
    "turbo": _preset(10_000, minutes=5, big_blinds=(
        100, 150, 200, 300, 400, 600, 800, 1000, 1500, 2000, 3000, 4000,
        6000, 8000, 10_000, 15_000, 20_000, 30_000, 40_000, 60_000, 80_000, 100_000,
        150_000, 200_000, 300_000, 400_000, 600_000, 800_000, 1_000_000, 1_500_000,
    )),
    "regular": _preset(20_000, minutes=12, big_blinds=(
        100, 150, 200, 300, 400, 500, 600, 800, 1000, 1200, 1600, 2000, 3000, 4000, 5000,
        6000, 8000, 10_000, 12_000, 16_000, 20_000, 30_000, 40_000, 50_000, 60_000,
        80_000, 100_000, 120_000, 160_000, 200_000, 300_000, 400_000, 500_000, 600_000, 800_000,
    )),
    "deep": _preset(50_000, minutes=20, big_blinds=(
        200, 250, 300, 400, 500, 600, 800, 1000, 1200, 1600, 2000, 2400, 3000, 4000, 5000,
        6000, 8000, 10_000, 12_000, 16_000, 20_000, 24_000, 30_000, 40_000, 50_000, 60_000,
        80_000, 100_000, 120_000, 160_000, 200_000, 240_000, 300_000, 400_000, 500_000, 600_000,
        800_000, 1_000_000, 1_200_000, 1_600_000, 2_000_000, 2_400_000,
    )),
}
# fmt: on
