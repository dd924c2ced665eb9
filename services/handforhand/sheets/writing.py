"""A structure as a sheet that reads back the same."""

from collections.abc import Sequence
from itertools import count

from handforhand.engine.structure import Level, Step
from handforhand.engine.units import MINUTE, SECOND, Chips


def to_csv(steps: Sequence[Step], starting_stack: Chips | None = None) -> str:
    whole_minutes = all(step.duration % MINUTE == 0 for step in steps)
    heading, unit = ("Minutes", MINUTE) if whole_minutes else ("Seconds", SECOND)
    lines = [f"Level,Small blind,Big blind,Ante,{heading}"]
    numbers = count(1)
    for step in steps:
        if isinstance(step, Level):
            blinds = f"{step.blinds.small},{step.blinds.big},{step.blinds.ante}"
            lines.append(f"{next(numbers)},{blinds},{step.duration // unit}")
        else:
            lines.append(f"Break,,,,{step.duration // unit}")
    if starting_stack:  # a column, so that the header stays the first line
        cells = ["Starting stack", str(starting_stack)] + [""] * len(steps)
        lines = [f"{line},{cell}" for line, cell in zip(lines, cells, strict=False)]
    return "\n".join(lines) + "\n"
