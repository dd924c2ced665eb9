"""What the flags of `tournament edit` and `clone` ask to change."""

import tomllib
from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple

import typer
from google.protobuf.field_mask_pb2 import FieldMask

from handforhand.cli import times
from handforhand.cli.event_file.keys import fill
from handforhand.cli.event_file.levels import steps_of
from handforhand.cli.event_file.values import Written
from handforhand.cli.remote.calling import finding
from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.tournaments import setting_flags
from handforhand.cli.remote.tournaments.setting_flags import option
from handforhand.engine.money import currencies
from handforhand.engine.refusals import InvalidField
from handforhand.v1.settings_pb2 import TournamentSettings
from handforhand.views import masks

Structure = Annotated[str | None, option("A sheet of blinds, or a preset. The stack stays.")]
LevelMinutes = Annotated[float | None, option("The length of the levels.", "M")]
Target = Annotated[str | None, option("Make it a satellite to this tournament.")]
Set = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="KEY=VALUE",
        help="Any key of an event file, such as rebuy.price=10.00. May be repeated.",
        rich_help_panel=setting_flags.PANEL,
    ),
]
Unset = Annotated[
    list[str] | None,
    option("Put a setting back to its default, such as start_time. May be repeated.", "KEY"),
]


class Changes(NamedTuple):
    settings: TournamentSettings
    mask: FieldMask


async def asked(
    desk: Desk,
    current: TournamentSettings,
    flags: Mapping[str, object],
    structure: str | None,
    level_minutes: float | None,
    target: str | None,
    assignments: list[str] | None,
    unset: list[str] | None,
) -> Changes:
    keys = dict(map(_assignment, assignments or ())) | setting_flags.as_keys(flags)
    settings = TournamentSettings()
    fill(settings, {"currency": current.currency} | _nested(keys))  # amounts are in that
    desk.wording.currency = settings.currency or currencies.USUAL
    if "currency" not in keys:
        settings.ClearField("currency")
    if structure is not None:
        settings.steps.extend(steps_of(structure, level_minutes, current))
    elif length := times.level_length(level_minutes):
        settings.steps.extend([] if settings.steps else current.steps)
        for level in (step for step in settings.steps if not step.is_break):
            level.duration.FromMilliseconds(length)
    if named := target or settings.satellite.target_tournament_id:
        settings.satellite.target_tournament_id = (await finding.tournament(desk, named)).id
    for key in unset or ():
        if not masks.is_a_field(settings, key):
            raise InvalidField("--unset", f"names {key!r}, which is not a setting")
    zeroed = [key for key in keys if masks.is_a_field(settings, key)]
    paths = dict.fromkeys([*masks.paths(settings, FieldMask()), *zeroed, *(unset or ())])
    return Changes(settings, FieldMask(paths=list(paths)))


def _assignment(text: str) -> tuple[str, object]:
    """The value is TOML, or else text as it stands."""
    key, equals, value = (part.strip() for part in text.partition("="))
    if not (key and equals):
        raise InvalidField("--set", f"must be KEY=VALUE, such as rebuy.level=4, not {text[:60]!r}")
    if key in ("structure", "level_minutes"):
        raise InvalidField("--set", f"cannot give {key}: use --{key.replace('_', '-')}")
    try:
        return key, tomllib.loads(f"value = {value}", parse_float=Written)["value"]
    except (ValueError, RecursionError):
        return key, value


def _nested(keys: Mapping[str, object]) -> dict[str, object]:
    whole: dict[str, Any] = {}
    for key, value in keys.items():
        *tables, last = key.split(".")
        within = whole
        for table in tables:
            if not isinstance(within := within.setdefault(table, {}), dict):
                raise InvalidField("--set", f"gives both {table} and a key in it")
        within[last] = value
    return whole
