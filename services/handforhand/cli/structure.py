"""`handforhand structure`: read a sheet of blinds, or propose one."""

from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Annotated, Final

import typer

from handforhand.cli import options, times
from handforhand.cli.printing import print_json, print_table, reporting_refusals, warn
from handforhand.engine.refusals import Refusal
from handforhand.engine.rules import AnteKind
from handforhand.engine.structure import Level, Step
from handforhand.engine.suggest import suggest as suggest_steps
from handforhand.engine.units import HOUR, MINUTE, SECOND, Chips, Millis

PAYERS: Final = {AnteKind.EACH: "each player", AnteKind.BIG_BLIND: "the big blind"}

app = typer.Typer(help="Read and propose blind structures.", no_args_is_help=True)


@app.command()
def show(
    file: Annotated[
        str,
        typer.Argument(help="A CSV, text, Markdown, xlsx or JSON file; or turbo, regular or deep."),
    ],
    level_minutes: options.LevelMinutes = None,
    as_json: options.Json = False,
) -> None:
    """Show a structure as it would be played, with warnings about what looks like a slip.

    Examples:

    handforhand structure show friday.xlsx

    handforhand structure show blinds.csv --level-minutes 15 --json

    handforhand structure show turbo
    """
    from handforhand.cli import structure_file

    with reporting_refusals(level_minutes="--level-minutes"):
        reading = structure_file.load(file, times.level_length(level_minutes))
    if as_json:
        facts = _in_json(reading.steps, reading.ante_kind, reading.starting_stack)
        print_json(facts | {"warnings": reading.warnings})
    else:
        _print(reading.steps, reading.ante_kind, reading.starting_stack)


@app.command()
def suggest(
    players: Annotated[int, typer.Option(metavar="N", help="The entries that you expect.")],
    stack: Annotated[int, typer.Option(metavar="CHIPS", help="The starting stack, in chips.")],
    hours: Annotated[float, typer.Option(metavar="H", help="How long it should last in all.")],
    level_minutes: Annotated[
        float | None,
        typer.Option(metavar="M", help="The length of a level.", show_default="chosen to fit"),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE.csv", help="Also write it to a new sheet."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Propose round blinds, with a big-blind ante, for an event of about that length.

    Examples:

    handforhand structure suggest --players 40 --stack 20000 --hours 4.5

    handforhand structure suggest --players 9 --stack 1500 --hours 1 --output quick.csv
    """
    with reporting_refusals(
        players="--players",
        stack="--stack",
        duration="--hours",
        level_duration="--level-minutes",
        level_minutes="--level-minutes",
    ):
        duration = times.counted_in("duration", hours, HOUR, 200)
        steps = suggest_steps(players, stack, duration, times.level_length(level_minutes))
        if output:
            _write(steps, stack, output)
    blinds = [step.blinds for step in steps if isinstance(step, Level)]
    if len(set(blinds)) < len(blinds):
        warn("blinds repeat to fill the time: try longer levels, fewer hours or a larger stack")
    if as_json:
        print_json(_in_json(steps, AnteKind.BIG_BLIND, stack))
    else:
        _print(steps, AnteKind.BIG_BLIND, stack)


def _write(steps: Sequence[Step], stack: Chips, path: Path) -> None:
    from handforhand import sheets

    if path.suffix.lower() in (".xlsx", ".json", ".md"):
        raise typer.BadParameter("the sheet is CSV, so name it FILE.csv", param_hint="--output")
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(sheets.to_csv(steps, stack))
    except OSError as error:
        raise Refusal(f"cannot write {path}: {str(error.strerror).lower()}") from None


def _in_json(
    steps: Sequence[Step], ante: AnteKind | None, stack: Chips | None
) -> dict[str, object]:
    return {
        "steps": [_what_is_played(step) | {"seconds": step.duration // SECOND} for step in steps],
        "ante_kind": ante and ante.value,
        "starting_stack": stack,
    }


def _what_is_played(step: Step) -> dict[str, int]:
    if not isinstance(step, Level):
        return {"break": True}
    blinds = step.blinds
    return {"small_blind": blinds.small, "big_blind": blinds.big, "ante": blinds.ante}


def _print(steps: Sequence[Step], ante: AnteKind | None, stack: Chips | None) -> None:
    levels = sum(isinstance(step, Level) for step in steps)
    total = sum(step.duration for step in steps)
    footer = f"Levels: {levels}. Breaks: {len(steps) - levels}. Length: {_clock(total)}."
    if stack:
        footer += f" Starting stack: {stack:,}."
    if ante:
        footer += f" The ante is paid by {PAYERS[ante]}."
    headings = ("Level", "Small blind", "Big blind", "Ante", "Minutes", "Starts at")
    print_table(headings, _rows(steps), footer)


def _rows(steps: Sequence[Step]) -> Iterator[tuple[str, ...]]:
    numbers, elapsed = count(1), 0
    for step in steps:
        when = (f"{round(step.duration / MINUTE, 2):g}", _clock(elapsed))
        if isinstance(step, Level):
            blinds = step.blinds
            ante = f"{blinds.ante:,}" if blinds.ante else "-"
            yield (str(next(numbers)), f"{blinds.small:,}", f"{blinds.big:,}", ante, *when)
        else:
            yield ("Break", "", "", "", *when)
        elapsed += step.duration


def _clock(elapsed: Millis) -> str:
    return f"{elapsed // HOUR}:{elapsed % HOUR // MINUTE:02}"
