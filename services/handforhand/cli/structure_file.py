"""A blind structure by its name: a preset, or the path of a sheet."""

from pathlib import Path

from handforhand import sheets
from handforhand.cli.printing import warn
from handforhand.engine.presets import PRESETS
from handforhand.engine.rules import AnteKind
from handforhand.engine.structure import Level
from handforhand.engine.suggest import timetable
from handforhand.engine.units import Millis


def is_a_preset(source: str) -> bool:
    return source.lower() in PRESETS


def load(source: str, level_duration: Millis | None) -> sheets.Reading:
    """Its warnings are shown.

    `level_duration` retimes a preset. In a sheet it fills in only for levels that have no length.
    """
    if is_a_preset(source):
        preset = PRESETS[source.lower()]
        steps, stack = preset.steps, preset.starting_stack
        if level_duration:
            steps = timetable([s.blinds for s in steps if isinstance(s, Level)], level_duration)
        return sheets.Reading(steps, AnteKind.BIG_BLIND, stack)
    if "\0" in source:
        raise sheets.UnreadableSheet("a path cannot hold the character U+0000")
    try:
        with Path(source).open("rb") as file:
            content = file.read(sheets.MOST_BYTES + 1)
    except FileNotFoundError:
        cause = f"there is no such file, and the presets are {', '.join(PRESETS)}"
        raise sheets.UnreadableSheet(cause, name=source) from None
    except OSError as error:
        raise sheets.UnreadableSheet(str(error.strerror).lower(), name=source) from None
    reading = sheets.read(content, source, level_duration)
    for warning in reading.warnings:
        warn(warning)
    return reading
