"""`handforhand structure`: read a sheet of blinds, or propose one."""

import json
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from handforhand.cli.printing import print_table, reporting_refusals, warn
from handforhand.engine.presets import PRESETS
from handforhand.engine.refusals import Refusal
from handforhand.engine.structure import Level, Step
from handforhand.engine.suggest import suggest as suggest_steps
from handforhand.engine.suggest import timetable
from handforhand.engine.units import HOUR, MINUTE, SECOND, Chips, Millis

if TYPE_CHECKING:
    from handforhand.sheets import Reading

app = typer.Typer(help="Read and propose blind structures.", no_args_is_help=True)

AsJson = Annotated[bool, typer.Option("--json", help="Print the steps as JSON.")]


@app.command()
def show(
    file: Annotated[
        str,
        typer.Argument(help="A CSV, text, Markdown, xlsx or JSON file; or turbo, regular or deep."),
    ],
    level_minutes: Annotated[
        float | None,
        typer.Option(
            metavar="M",
            help="The length of a preset's levels, or of those to which a sheet gives none.",
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show a structure as it would be played, with warnings about what looks like a slip.

    Examples:

    handforhand structure show friday.xlsx

    handforhand structure show blinds.csv --level-minutes 15 --json

    handforhand structure show turbo
    """
    with reporting_refusals():
        reading = load(file, _level_duration(level_minutes))
    for warning in reading.warnings:
        warn(warning)
    if as_json:
        typer.echo(json.dumps({"steps": _in_json(reading.steps), "warnings": reading.warnings}))
    else:
        _print(reading.steps, PRESETS[file].starting_stack if file in PRESETS else None)


@app.command()
def suggest(
    players: Annotated[int, typer.Option(metavar="N", help="The entries that you expect.")],
    stack: Annotated[int, typer.Option(metavar="S", help="The starting stack, in chips.")],
    hours: Annotated[float, typer.Option(metavar="H", help="How long it should last in all.")],
    level_minutes: Annotated[
        float | None,
        typer.Option(metavar="M", help="The length of a level. By default it is chosen to fit."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Also write it to a new sheet.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Propose round blinds, with a big-blind ante, for an event of about that length.

    Examples:

    handforhand structure suggest --players 40 --stack 20000 --hours 4.5

    handforhand structure suggest --players 9 --stack 1500 --hours 1 --output quick.csv
    """
    duration = _millis(hours, HOUR, 200, "--hours")
    with reporting_refusals(
        players="--players", stack="--stack", duration="--hours", level_duration="--level-minutes"
    ):
        steps = suggest_steps(players, stack, duration, _level_duration(level_minutes))
        if output:
            _write(steps, output)
    blinds = [step.blinds for step in steps if isinstance(step, Level)]
    if len(set(blinds)) < len(blinds):
        warn("blinds repeat to fill the time: try longer levels, fewer hours or a larger stack")
    if as_json:
        typer.echo(json.dumps({"steps": _in_json(steps)}))
    else:
        _print(steps, stack)


def load(source: str, level_duration: Millis | None) -> "Reading":
    """A preset by its name, or else the sheet at that path.

    `level_duration` retimes a preset. In a sheet it fills in only for levels that have no length.
    """
    from handforhand import sheets

    if source in PRESETS:
        steps = PRESETS[source].steps
        if level_duration:
            steps = timetable([s.blinds for s in steps if isinstance(s, Level)], level_duration)
        return sheets.Reading(steps, ())
    if "\0" in source:
        raise sheets.UnreadableSheet("a path cannot hold the character U+0000")
    try:
        with Path(source).open("rb") as file:
            content = file.read(sheets.MOST_BYTES + 1)
    except FileNotFoundError:
        cause = f"there is no such file, and the presets are {', '.join(PRESETS)}"
        raise sheets.UnreadableSheet(cause, name=source) from None
    except OSError as error:
        raise sheets.UnreadableSheet(str(error.strerror).lower(), name=source) from None
    return sheets.read(content, source, level_duration)


def _write(steps: Sequence[Step], path: Path) -> None:
    from handforhand import sheets

    if path.suffix.lower() in (".xlsx", ".json", ".md"):
        raise typer.BadParameter("the sheet is CSV, so name it FILE.csv", param_hint="--output")
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(sheets.to_csv(steps))
    except OSError as error:
        raise Refusal(f"cannot write {path}: {str(error.strerror).lower()}") from None


def _level_duration(minutes: float | None) -> Millis | None:
    return None if minutes is None else _millis(minutes, MINUTE, 360, "--level-minutes")


def _millis(amount: float, unit: Millis, most: int, option: str) -> Millis:
    if not SECOND <= amount * unit <= most * unit:
        problem = f"must be at least a second and at most {most}, not {amount:g}"
        raise typer.BadParameter(problem, param_hint=option)
    return round(amount * unit / SECOND) * SECOND


def _in_json(steps: Sequence[Step]) -> list[dict[str, int]]:
    return [_what_is_played(step) | {"seconds": step.duration // SECOND} for step in steps]


def _what_is_played(step: Step) -> dict[str, int]:
    if not isinstance(step, Level):
        return {"break": True}
    blinds = step.blinds
    return {"small_blind": blinds.small, "big_blind": blinds.big, "ante": blinds.ante}


def _print(steps: Sequence[Step], stack: Chips | None) -> None:
    levels = sum(isinstance(step, Level) for step in steps)
    total = sum(step.duration for step in steps)
    footer = f"Levels: {levels}. Breaks: {len(steps) - levels}. Length: {_clock(total)}."
    if stack:
        footer += f" Starting stack: {stack:,}."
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
