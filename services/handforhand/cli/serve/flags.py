"""The flags that runtime/process/settings.py declares: as options, as settings and as variables."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import MISSING, Field, fields, is_dataclass
from typing import Annotated, Any, TypeAlias, TypeVar

import typer

from handforhand.runtime.process.settings import Flag, ServiceSettings, UnusableSetting

Given: TypeAlias = dict[str, Any]  # by the name of the parameter: tls_cert for --tls-cert
_Command = TypeVar("_Command", bound=Callable[..., None])


def with_declared_flags(command: _Command) -> _Command:
    """They take the place of its `**given`."""
    *own, _ = inspect.signature(command).parameters.values()
    declared = [_option(field) for field in _declared_in(ServiceSettings)]
    vars(command)["__signature__"] = inspect.Signature([*own, *declared])
    return command


def settings_from(given: Given, group: Any = ServiceSettings) -> Any:
    """Those with no flag of their own are left empty."""
    values = {}
    for field in fields(group):
        if is_dataclass(field.type):
            values[field.name] = settings_from(given, field.type)
        elif Flag in field.metadata:
            values[field.name] = _value(field, given[_parameter(field)])
        elif field.default is MISSING:
            values[field.name] = ""
    return group(**values)


def as_variables(given: Given) -> dict[str, object]:
    return {name.upper(): value for name, value in given.items()}


def _declared_in(group: Any) -> Iterator[Field[Any]]:
    for field in fields(group):
        if is_dataclass(field.type):
            yield from _declared_in(field.type)
        elif Flag in field.metadata:
            yield field


def _parameter(field: Field[Any]) -> str:
    name: str = field.metadata[Flag].name
    return name.removeprefix("--").replace("-", "_")


def _option(field: Field[Any]) -> inspect.Parameter:
    flag, name = field.metadata[Flag], _parameter(field)
    option = typer.Option(
        envvar=f"HANDFORHAND_{name.upper()}",
        help=flag.help,
        rich_help_panel=flag.panel,
        **flag.more,
    )
    kind, default = (str, "") if flag.parse else (field.type, field.default)
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, annotation=Annotated[kind, option], default=default
    )


def _value(field: Field[Any], given: Any) -> Any:
    flag = field.metadata[Flag]
    if not flag.parse:
        return given
    try:
        return flag.parse(given) if given else field.default
    except ValueError as error:
        raise UnusableSetting(f"{flag.name} {error}") from None
