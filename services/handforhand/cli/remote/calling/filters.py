"""The options that narrow a list."""

import re
from typing import Annotated, Any

import typer
from google.protobuf.timestamp_pb2 import Timestamp

from handforhand.cli import times
from handforhand.cli.remote.showing import words
from handforhand.engine.refusals import InvalidField


def time_option(help: str, *names: str) -> Any:
    return typer.Option(*names, metavar="TIME", help=f'{help} As 2030-01-31 or "2030-01-31 19:30".')


States = Annotated[
    list[str] | None, typer.Option(help="Only those in this state, or in any that is given.")
]
Pairs = Annotated[
    list[str] | None, typer.Option(metavar="KEY=VALUE", help="Only those with this metadata.")
]
ExternalId = Annotated[str, typer.Option(help="Only the one with this id of your own.")]
CreatedFrom = Annotated[str, time_option("Only those created then or later.")]
CreatedBefore = Annotated[str, time_option("Only those created before then.")]


def moment(option: str, typed: str) -> Timestamp | None:
    """A date alone is the start of that day here."""
    if not typed:
        return None
    at = Timestamp()
    at.FromMilliseconds(times.moment(option, re.sub(r"^(\d{4}-\d\d-\d\d)$", r"\1 00:00", typed)))
    return at


def states(enum: Any, typed: list[str] | None) -> list[Any]:
    known = {words.word(enum, number): number for number in enum.values() if number}
    if unknown := set(typed or ()) - known.keys():
        raise InvalidField("state", f"must be one of {', '.join(known)}, not {min(unknown)!r}")
    return [known[each] for each in typed or ()]
