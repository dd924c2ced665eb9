"""Tables for people on standard output; warnings and refusals on standard error."""

import json
import sys
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, NoReturn

import typer

from handforhand.engine.money import currencies
from handforhand.engine.refusals import InvalidField, Refusal

if TYPE_CHECKING:  # commands that need no server load no protobuf
    from handforhand.v1.game_pb2 import Blinds


def print_table(
    headings: Sequence[str],
    rows: Iterable[Sequence[str]],
    footer: str = "",
    text: Container[str] = (),
) -> None:
    """Columns whose headings are in `text` align left. No cell is ever cut short or folded."""
    from rich.cells import cell_len

    cells = [headings, *([printable(cell) for cell in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]

    def padded(cell: str, heading: str, width: int) -> str:
        gap = " " * (width - cell_len(cell))
        return cell + gap if heading in text else gap + cell

    head, *body = (f" {'   '.join(map(padded, row, headings, widths))}".rstrip() for row in cells)
    typer.secho(head, bold=True)
    rule = "─" if (sys.stdout.encoding or "").lower().startswith("utf") else "-"
    typer.echo("\n".join([rule * (sum(widths) + 3 * len(widths) - 1), *body]))
    if footer:
        typer.echo(f"\n{printable(footer)}")


def print_json(facts: object) -> None:
    typer.echo(json.dumps(facts))


def say(*lines: str) -> None:
    typer.echo("\n".join(map(printable, lines)))


def warn(message: str) -> None:
    typer.secho(f"warning: {printable(message)}", fg="yellow", err=True)


def note(message: str) -> None:
    typer.echo(f"note: {printable(message)}", err=True)


def complain(message: str) -> None:
    """An error after which the command goes on."""
    typer.secho(f"error: {printable(message)}", fg="red", err=True)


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
    return f"{currencies.figure(amount, currency)} {currencies.code(currency)}"


def blinds(of: "Blinds") -> str:
    return f"{of.small_blind:,}/{of.big_blind:,}" + f", ante {of.ante:,}" * bool(of.ante)


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"
