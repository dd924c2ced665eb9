"""The command: which form to write, and where."""

import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated, BinaryIO, Final

import typer

from handforhand.cli.drafts import whole_or_unchanged
from handforhand.cli.export import hands, sheets
from handforhand.cli.export.source import Source
from handforhand.cli.printing import counted, fail, printable, warn
from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.calling.finding import Event
from handforhand.cli.remote.records import archives
from handforhand.cli.ticker import Ticker
from handforhand.engine.refusals import InvalidField


class Format(StrEnum):
    PHH = "phh"
    POKERSTARS = "pokerstars"
    CSV = "csv"
    ARCHIVE = "archive"


_BY_SUFFIX: Final = {
    ".phh": Format.PHH,
    ".phhs": Format.PHH,
    ".txt": Format.POKERSTARS,
    ".csv": Format.CSV,
}
_HANDS: Final = {Format.PHH: hands.write_phh, Format.POKERSTARS: hands.write_pokerstars}


async def export(
    desk: Desk,
    event: Event,
    format: Annotated[
        Format | None,
        typer.Option(
            case_sensitive=False,
            help="Hands as phh or pokerstars; results or the ledger as csv; all of it as archive.",
            show_default="by the file's ending: .phhs, .txt, .csv, or else an archive",
        ),
    ] = None,
    player: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="Only this player's hands, as they saw them, or their rows. An id or a name.",
            show_default="the token's, if it is a player's",
        ),
    ] = "",
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="It is replaced only once the export is whole.",
            show_default="standard output",
        ),
    ] = None,
    ledger: Annotated[
        bool, typer.Option("--ledger", help="As csv, the ledger and not the results.")
    ] = False,
    shown_only: Annotated[
        bool, typer.Option("--shown-only", help="Leave out every card that was not shown.")
    ] = False,
) -> None:
    """Write the hands, results, ledger or archive of a tournament or a standalone table.

    A player's token gives that player's export at any time. Everyone's unshown cards need the
    operator's token or an audit token, and the event must have ended.

    Examples:

    handforhand export Friday --format pokerstars --player ann --output ann.txt

    handforhand export Friday --format phh --output friday.phhs

    handforhand export Friday --format csv --output results.csv

    handforhand export Friday --format csv --ledger --output ledger.csv

    handforhand export Friday --format archive --output friday.hfh
    """
    output = None if output == Path("-") else output
    format = format or _usual_format(output, ledger)
    _check(format, output, player, ledger, shown_only, desk.as_json)
    on_screen = output is None and sys.stdout.isatty()
    with _opened(output) as file, Ticker(silent=on_screen) as ticker:
        source = Source(desk, event, ticker)
        if format is Format.ARCHIVE:
            count, unit = await archives.write(desk, event, file, ticker), "record"
        else:
            await source.open(player, with_cards=format in _HANDS and not shown_only)
            write, unit = _writer(format, ledger)
            count = await write(source, file)
    if source.lost:
        warn(f"left out {counted(source.lost, 'hand')} whose record a failover lost")
    if format in _HANDS and not (source.sees_cards or shown_only):
        warn(f"only the cards that were shown are in it: {source.why_no_cards()}")
    words = f"Wrote {counted(count, unit)} of {event.settings.name}"
    if output:
        facts = {"event_id": event.id, "output": str(output), "format": format, f"{unit}s": count}
        desk.tell(facts, lambda: typer.echo(printable(f"{words} to {output}."), err=True))


def _usual_format(output: Path | None, ledger: bool) -> Format:
    if ledger:
        return Format.CSV
    if output is None:
        raise InvalidField("--format", f"is needed: {', '.join(Format)}")
    return _BY_SUFFIX.get(output.suffix.lower(), Format.ARCHIVE)


def _check(
    format: Format, output: Path | None, player: str, ledger: bool, shown_only: bool, as_json: bool
) -> None:
    if ledger and format is not Format.CSV:
        raise InvalidField("--ledger", "is only for --format csv")
    if shown_only and format not in _HANDS:
        raise InvalidField("--shown-only", "is only for --format phh or pokerstars")
    if player and format is Format.ARCHIVE:
        raise InvalidField("--player", "needs --format phh, pokerstars or csv: an archive has all")
    if output is None and as_json:
        raise InvalidField("--json", "needs an --output, or it would be mixed into the export")
    if output is None and format is Format.ARCHIVE and sys.stdout.isatty():
        raise InvalidField("--output", "is needed for an archive, which is not text")


def _writer(
    format: Format, ledger: bool
) -> tuple[Callable[[Source, BinaryIO], Awaitable[int]], str]:
    """And what it counts."""
    if format in _HANDS:
        return _HANDS[format], "hand"
    return sheets.write_ledger if ledger else sheets.write_results, "row"


@contextmanager
def _opened(output: Path | None) -> Iterator[BinaryIO]:
    """A file is private, since it may hold cards."""
    if output:
        with whole_or_unchanged(output, private=True) as file:
            yield file
        return
    try:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise  # the reader has had enough, which is no error to print
    except OSError as error:
        fail(f"cannot write the export: {str(error.strerror).lower()}")
