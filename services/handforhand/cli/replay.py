"""`handforhand replay`: play hand histories through the engine and compare their results."""

import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from handforhand.engine import phh
from handforhand.engine.rules import MinRaise


class Verdict(Enum):
    MATCHED = "matched"
    UNRECORDED = "unrecorded"
    DIFFERED = "differed"
    REFUSED = "refused"
    UNREADABLE = "unreadable"

    @property
    def is_fault(self) -> bool:
        return self not in (Verdict.MATCHED, Verdict.UNRECORDED)


@dataclass(slots=True)
class Finding:
    """What came of one hand, or of a file in which none could be read."""

    file: str
    hand: str | None
    outcome: phh.Result | phh.BadRecord | phh.Unreadable

    @property
    def verdict(self) -> Verdict:
        match self.outcome:
            case phh.Result(recorded=None):
                return Verdict.UNRECORDED
            case phh.Result(differs=differs):
                return Verdict.DIFFERED if differs else Verdict.MATCHED
            case phh.BadRecord():
                return Verdict.REFUSED
        return Verdict.UNREADABLE


def replay(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            help=".phh or .phhs files, or folders of them.",
            readable=False,  # one that is not must not stop the others
        ),
    ],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one JSON object a line for each hand.")
    ] = False,
    min_raise: Annotated[
        MinRaise, typer.Option(help="The rule for the least raise.")
    ] = MinRaise.INCREMENT,
) -> None:
    """Play hand histories through the engine and compare their recorded results.

    Exits 1 if any hand was refused or differed, or any file could not be read.
    """
    tally: Counter[Verdict] = Counter()
    for finding in _findings(files, min_raise):
        verdict = finding.verdict
        tally[verdict] += 1
        if verdict is Verdict.UNREADABLE:
            typer.echo(_in_words(finding), err=True)
        if as_json:
            sys.stdout.write(_in_json(finding, verdict))
        elif verdict not in (Verdict.MATCHED, Verdict.UNREADABLE):
            typer.echo(_in_words(finding))
    failed = any(verdict.is_fault for verdict in tally)
    if not as_json:
        typer.secho(_summary(tally), fg="red" if failed else "green")
    sys.stdout.flush()  # here, typer still turns a closed pipe into a quiet exit
    raise typer.Exit(1 if failed else 0)


def _findings(paths: Iterable[Path], min_raise: MinRaise) -> Iterator[Finding]:
    for path in paths:
        file = typer.format_filename(path)
        try:
            records = phh.read(phh.decode(path.read_bytes()))
        except IsADirectoryError:
            if inside := sorted([*path.rglob("*.phh"), *path.rglob("*.phhs")]):
                yield from _findings(inside, min_raise)
            else:
                yield Finding(file, None, phh.Unreadable("no .phh or .phhs file in this folder"))
        except OSError as error:
            yield Finding(file, None, phh.Unreadable(error.strerror))
        except phh.Unreadable as unreadable:
            yield Finding(file, None, unreadable)
        else:
            for record in records:
                yield Finding(file, record.name, _outcome(record, min_raise))


def _outcome(record: phh.Record, min_raise: MinRaise) -> phh.Result | phh.BadRecord:
    try:
        return phh.replay(record, min_raise)
    except phh.BadRecord as refusal:
        return refusal


def _in_json(finding: Finding, verdict: Verdict) -> str:
    line: dict[str, object] = {"file": finding.file, "hand": finding.hand, "verdict": verdict.value}
    outcome = finding.outcome
    if isinstance(outcome, phh.Result):
        line["finishing_stacks"] = outcome.stacks
        if verdict is Verdict.DIFFERED:
            line["recorded_stacks"] = outcome.recorded
    else:
        line["error"] = str(outcome)
        line["action"] = outcome.action if isinstance(outcome, phh.BadRecord) else None
    return json.dumps(line) + "\n"


def _in_words(finding: Finding) -> str:
    where = finding.file if finding.hand is None else f"{finding.file} [{finding.hand}]"
    match finding.outcome:
        case phh.Result(stacks, None):
            what = f"ends with {stacks}; no result is recorded"
        case phh.Result(stacks, recorded):
            what = f"ends with {stacks}, but the record says {recorded}"
        case phh.BadRecord(action=int(action)) as refusal:
            what = f"refused at action {action}, {refusal}"
        case fault:
            what = str(fault)
    # A file's own words are quoted here, and must not drive the terminal.
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in f"{where}: {what}")


def _summary(tally: Counter[Verdict]) -> str:
    broken = tally[Verdict.UNREADABLE]
    wording = {
        Verdict.MATCHED: "matched",
        Verdict.UNRECORDED: "with no recorded result",
        Verdict.DIFFERED: "differed",
        Verdict.REFUSED: "refused",
    }
    parts = ", ".join(f"{tally[v]:,} {words}" for v, words in wording.items() if tally[v])
    summary = f"{_count(tally.total() - broken, 'hand')}: {parts}." if parts else "No hands."
    return f"{summary} {_count(broken, 'file')} could not be read." if broken else summary


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
