"""The flags and the lines that a tournament's settings declare for themselves."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from typing import Annotated, Any, Final, TypeVar

import typer

from handforhand.cli import amounts, times
from handforhand.cli.printing import money
from handforhand.engine.declaring import Flag, Setting, Unit, settings_of
from handforhand.engine.tournament.settings import Settings
from handforhand.v1.settings_pb2 import TournamentSettings

C = TypeVar("C", bound=Callable[..., Any])

PANEL: Final = "Settings"
_FIELDS: Final = TournamentSettings.DESCRIPTOR.fields_by_name
_FLAGS: Final = {
    each.flag.name or each.name: (each, each.flag) for each in settings_of(Settings) if each.flag
}


def option(help: str, metavar: str | None = None) -> Any:
    return typer.Option(help=help, metavar=metavar, rich_help_panel=PANEL)


def changed_by(command: C) -> C:
    """For a command that starts from another's settings, and so has no defaults to show."""
    return taken_by(command, afresh=False)


def taken_by(command: C, afresh: bool = True) -> C:
    """They reach it as its `**flags`, and its help lists them before its own options."""
    own = inspect.signature(command).parameters.values()
    declared = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=None,
            annotation=_annotation(name, *how, afresh),
        )
        for name, how in _FLAGS.items()
    ]
    before = [each for each in own if each.kind is each.POSITIONAL_OR_KEYWORD]
    after = [each for each in own if each.kind is each.KEYWORD_ONLY]
    vars(command)["__signature__"] = inspect.Signature([*before, *declared, *after])
    return command


def as_keys(flags: Mapping[str, object]) -> dict[str, object]:
    """Those that were given, as an event file would have them."""
    return {
        _FLAGS[name][0].name if name in _FLAGS else name: value
        for name, value in flags.items()
        if value is not None
    }


def lines(settings: TournamentSettings) -> Iterator[tuple[str, str]]:
    for each in settings_of(Settings):
        value = getattr(settings, each.name)
        if each.shown and (value := value.ToMilliseconds() if each.unit is Unit.MILLIS else value):
            yield each.shown.label, each.shown.words.format(_worded(each, value, settings.currency))


def _worded(setting: Setting, value: Any, currency: str) -> str:
    if setting.unit is Unit.MONEY:
        return money(value, currency)
    if setting.unit is Unit.MILLIS:
        return times.span(value)
    if choices := _FIELDS[setting.name].enum_type:
        prefix = choices.values[0].name.removesuffix("UNSPECIFIED")
        return str(choices.values_by_number[value].name.removeprefix(prefix).lower())
    return f"{value:,}" if isinstance(value, int) else str(value)


def _annotation(name: str, setting: Setting, flag: Flag, afresh: bool) -> object:
    if setting.hint is bool:
        dashed = name.replace("_", "-")
        switch = typer.Option(
            f"--{dashed}/--no-{dashed}",
            help=flag.help,
            show_default=afresh and ("so" if setting.default else "not"),
            rich_help_panel=PANEL,
        )
        return Annotated[bool | None, switch]
    if setting.unit is Unit.MONEY:
        first = next(each for each, _ in _FLAGS.values() if each.unit is Unit.MONEY)
        how = f" {amounts.HELP}" * (setting is first)
        return Annotated[str | None, option(flag.help + how, "AMOUNT")]
    if setting.hint is int and not _FIELDS[setting.name].message_type:
        return Annotated[int | None, option(flag.help, flag.metavar)]
    return Annotated[str | None, option(flag.help, flag.metavar)]
