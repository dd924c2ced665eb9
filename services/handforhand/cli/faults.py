"""Telling an author what is wrong with their bot."""

from collections.abc import Iterator
from contextlib import contextmanager

import typer

from handforhand.cli.printing import complain, printable
from handforhand.client.bots.faults import BotFault


def report(fault: BotFault) -> None:
    what, *where = str(fault).splitlines()
    complain(what)
    for line in where:
        typer.echo(f"  {printable(line)}", err=True)


@contextmanager
def reporting_faults() -> Iterator[None]:
    """Ends the command."""
    try:
        yield
    except BotFault as fault:
        report(fault)
        raise typer.Exit(1) from None
