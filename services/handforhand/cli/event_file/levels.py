"""An event's levels: from a preset, from a sheet, or written out as steps."""

from typing import Final

from handforhand.cli import structure_file, times
from handforhand.cli.printing import warn
from handforhand.cli.structure import PAYERS
from handforhand.engine.presets import PRESETS
from handforhand.engine.refusals import InvalidField
from handforhand.engine.rules import HOUSE, AnteKind
from handforhand.engine.units import MOST_AT_ONCE, Chips, Millis
from handforhand.sheets import Reading
from handforhand.v1 import game_pb2
from handforhand.v1.settings_pb2 import Step, TournamentSettings
from handforhand.views import terms, wire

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
    reading = structure_file.load(source, times.level_length(minutes))
    settings.steps.extend(map(terms.step, reading.steps))
    if reading.ante_kind and not settings.rules.ante_kind:
        settings.rules.ante_kind = wire.enum(game_pb2.AnteKind, reading.ante_kind)
    _say_if_the_ante_differs(source, reading, settings)
    stack, stated = settings.starting_stack, reading.starting_stack
    if stack and stated and stack != stated and not structure_file.is_a_preset(source):
        warn(f"the event starts with {stack:,} chips, not the {stated:,} of {source}")
    settings.starting_stack = stack or stated or _usual_stack(settings)


def steps_of(source: str, minutes: object, event: TournamentSettings) -> list[Step]:
    """For an `event` that exists, and so has its stack and its kind of ante.

    `minutes` is the length of a preset's levels, and of those to which a sheet gives none.
    """
    reading = structure_file.load(source, times.level_length(minutes))
    _say_if_the_ante_differs(source, reading, event)
    return [terms.step(step) for step in reading.steps]


def _say_if_the_ante_differs(source: str, reading: Reading, event: TournamentSettings) -> None:
    played = wire.member(AnteKind, event.rules, "ante_kind", HOUSE.ante_kind)
    if reading.ante_kind and reading.ante_kind is not played:
        meant = f"the antes of {source} are meant for {PAYERS[reading.ante_kind]}"
        warn(f"in this event the ante is paid by {PAYERS[played]}, though {meant}")


def _usual_stack(settings: TournamentSettings) -> Chips:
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
