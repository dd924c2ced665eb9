"""An event's levels: from a preset, from a sheet, or written out as steps."""

from typing import Final

from handforhand.cli import structure_file, times
from handforhand.cli.printing import warn
from handforhand.engine.presets import PRESETS
from handforhand.engine.refusals import InvalidField
from handforhand.engine.units import MOST_AT_ONCE, Chips, Millis
from handforhand.v1.settings_pb2 import Step, TournamentSettings
from handforhand.views import terms

_USUAL_DEPTH: Final = 100  # big blinds


def lay_out(settings: TournamentSettings, source: object, minutes: object) -> None:
    if source is not None and settings.steps:
        raise InvalidField("structure", "and steps both give the levels: keep one of them")
    if settings.steps:
        _time_the_steps(settings, times.level_length(minutes))
        return
    source = "regular" if source is None else source
    if not isinstance(source, str):
        raise InvalidField("structure", f"must be a sheet's path, or one of {', '.join(PRESETS)}")
    settings.steps.extend(steps_of(source, minutes))
    settings.starting_stack = settings.starting_stack or _usual_stack(source, settings)


def steps_of(source: str, minutes: object) -> list[Step]:
    """`minutes` is the length of a preset's levels, and of those to which a sheet gives none."""
    reading = structure_file.load(source, times.level_length(minutes))
    return [terms.step(step) for step in reading.steps]


def _usual_stack(source: str, settings: TournamentSettings) -> Chips:
    if source in PRESETS:
        return PRESETS[source].starting_stack
    first = next(step for step in settings.steps if not step.is_break)
    stack = min(_USUAL_DEPTH * first.blinds.big_blind, MOST_AT_ONCE)
    warn(f"assuming {stack:,} chips to start with; --stack gives another amount")
    return stack


def _time_the_steps(settings: TournamentSettings, duration: Millis | None) -> None:
    for number, step in enumerate(settings.steps):
        if step.HasField("duration"):
            continue
        if step.is_break or duration is None:
            remedy = "" if step.is_break else ", unless level_minutes is given"
            raise InvalidField(f"steps[{number}].duration", f"is required{remedy}")
        step.duration.FromMilliseconds(duration)
