"""An event's levels: from a preset, from a sheet, or written out as steps."""

from handforhand.cli import structure
from handforhand.cli.printing import warn
from handforhand.engine.presets import PRESETS
from handforhand.engine.refusals import InvalidField
from handforhand.engine.units import MINUTE, SECOND, Millis
from handforhand.v1.settings_pb2 import Step, TournamentSettings
from handforhand.views import terms


def lay_out(settings: TournamentSettings, source: object, minutes: object) -> None:
    if source is not None and settings.steps:
        raise InvalidField("structure", "and steps both give the levels: keep one of them")
    if settings.steps:
        _time_the_steps(settings, _level_duration(minutes))
        return
    source = "regular" if source is None else source
    if not isinstance(source, str):
        raise InvalidField("structure", f"must be a sheet's path, or one of {', '.join(PRESETS)}")
    settings.steps.extend(steps_of(source, minutes))
    if source in PRESETS and not settings.starting_stack:
        settings.starting_stack = PRESETS[source].starting_stack


def steps_of(source: str, minutes: object) -> list[Step]:
    """`minutes` is the length of a preset's levels, and of those to which a sheet gives none."""
    reading = structure.load(source, _level_duration(minutes))
    for warning in reading.warnings:
        warn(warning)
    return [terms.step(step) for step in reading.steps]


def _time_the_steps(settings: TournamentSettings, duration: Millis | None) -> None:
    for number, step in enumerate(settings.steps):
        if step.HasField("duration"):
            continue
        if step.is_break or duration is None:
            remedy = "" if step.is_break else ", unless level_minutes is given"
            raise InvalidField(f"steps[{number}].duration", f"is required{remedy}")
        step.duration.FromMilliseconds(duration)


def _level_duration(minutes: object) -> Millis | None:
    if minutes is None:
        return None
    if isinstance(minutes, bool) or not isinstance(minutes, int | float):
        raise InvalidField("level_minutes", f"must be a number, not {minutes!r}")
    if not SECOND <= minutes * MINUTE <= 360 * MINUTE:
        raise InvalidField("level_minutes", f"must be from a second to 360 minutes, not {minutes}")
    return round(minutes * MINUTE / SECOND) * SECOND
