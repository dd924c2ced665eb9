"""Tables for people on standard output; warnings and refusals on standard error."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Final, NoReturn

import typer

from handforhand.engine.refusals import InvalidField, Refusal

# Currencies whose minor unit is a hundredth. Any other is shown as a count of its minor units.
_IN_HUNDREDTHS: Final = (
    "AUD BRL CAD CHF CNY CZK DKK EUR GBP HKD INR MXN NOK NZD PLN SEK SGD USD ZAR"
)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]], footer: str = "") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for heading in headings:
        table.add_column(heading, justify="right", overflow="fold")  # a number is never cut short
    for row in rows:
        table.add_row(*map(printable, row))
    Console(markup=False, emoji=False, highlight=False).print(table)
    if footer:
        typer.echo(f"\n{printable(footer)}")


def warn(message: str) -> None:
    typer.secho(f"warning: {printable(message)}", fg="yellow", err=True)


def fail(message: str, code: int = 1, trusted: bool = False) -> NoReturn:
    """A `trusted` message holds none of a user's words, and may have several lines."""
    typer.secho(f"error: {message if trusted else printable(message)}", fg="red", err=True)
    raise typer.Exit(code) from None


@contextmanager
def reporting_refusals(**options: str) -> Iterator[None]:
    """End the command with a message. `options` gives the option behind each engine field."""
    try:
        yield
    except Refusal as refusal:
        message, code = str(refusal), 1
        if isinstance(refusal, InvalidField) and refusal.field in options:
            message, code = options[refusal.field] + message.removeprefix(refusal.field), 2
        fail(message, code)


def printable(text: str) -> str:
    """A user's words must not drive the terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def money(amount: int, currency: str) -> str:
    if currency not in _IN_HUNDREDTHS.split():
        return f"{amount:,} {currency}"
    whole, hundredths = divmod(abs(amount), 100)
    return f"{'-' * (amount < 0)}{whole:,}.{hundredths:02} {currency}"


def blinds(of: Any) -> str:
    return f"{of.small_blind:,}/{of.big_blind:,}" + f", ante {of.ante:,}" * bool(of.ante)
