"""Whole numbers on the command line.

Typer reads "20.00" and "20.000" as 20, which would make a stack 20 chips.
"""

import inspect
import re
from collections.abc import Callable
from typing import get_args

import typer
from typer.models import OptionInfo, ParameterInfo


def insist_on(app: typer.Typer) -> typer.Typer:
    """Every integer that its commands take must then be plain digits."""
    for group in app.registered_groups:
        if group.typer_instance:
            insist_on(group.typer_instance)
    for callback in filter(None, (command.callback for command in app.registered_commands)):
        for parameter in inspect.signature(callback).parameters.values():
            match get_args(parameter.annotation):
                case (kind, ParameterInfo() as info) if kind in (int, int | None):
                    info.parser, info.metavar = _parser(info), info.metavar or _usual_metavar(info)
    return app


def _usual_metavar(info: ParameterInfo) -> str | None:
    """An argument goes by its own name."""
    return "N" if isinstance(info, OptionInfo) else None


def _parser(info: ParameterInfo) -> Callable[[str], int]:
    def integer(given: str | int) -> int:
        if not re.fullmatch(r"[-+]?[0-9]{1,30}", str(given).strip()):
            raise typer.BadParameter(f"must be a whole number, in plain digits, not {given!r}")
        if info.min is not None and int(given) < info.min:
            raise typer.BadParameter(f"must be at least {info.min:,}, not {given}")
        if info.max is not None and int(given) > info.max:
            raise typer.BadParameter(f"must be at most {info.max:,}, not {given}")
        return int(given)

    return integer
