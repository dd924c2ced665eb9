"""`handforhand replay`: play hand histories through the engine and compare their results."""

import gc
import json
import os
import signal
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum
from functools import partial
from pathlib import Path
from typing import Annotated, Final

import typer

from handforhand.engine import phh
from handforhand.engine.decoding import decode
from handforhand.engine.rules import MinRaise

_BYTES_WORTH_SPREADING: Final = 500_000  # about a thousand hands
_MOST_WORKERS: Final = 8  # each holds a whole file in memory
_OBJECTS_BETWEEN_COLLECTIONS: Final = 100_000  # a file's records hold no cycles to collect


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
        if isinstance(self.outcome, phh.Unreadable):
            return Verdict.UNREADABLE
        if isinstance(self.outcome, phh.BadRecord):
            return Verdict.REFUSED
        if self.outcome.recorded is None:
            return Verdict.UNRECORDED
        return Verdict.DIFFERED if self.outcome.differs else Verdict.MATCHED


@dataclass(slots=True)
class Report:
    """What there is to say about one file."""

    text: str = ""
    complaint: str = ""  # for standard error
    tally: Counter[Verdict] = field(default_factory=Counter)


def replay(
    files: Annotated[
        list[Path],
        typer.Argument(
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

    Example: handforhand replay friday.phhs
    """
    tally: Counter[Verdict] = Counter()
    check = partial(_check, min_raise=min_raise, as_json=as_json)
    for report in _spread(check, [file for path in files for file in _files_at(path)]):
        typer.echo(report.complaint, nl=False, err=True)
        typer.echo(report.text, nl=False)
        tally += report.tally
    failed = any(verdict.is_fault for verdict in tally)
    if not as_json:
        typer.secho(_summary(tally), fg="red" if failed else "green")
    raise typer.Exit(1 if failed else 0)


def _files_at(path: Path) -> list[Path]:
    try:
        return sorted(f for f in path.rglob("*") if f.suffix.lower() in (".phh", ".phhs")) or [path]
    except OSError:
        return [path]  # reading it will say what is wrong


def _spread(check: Callable[[Path], Report], files: list[Path]) -> Iterator[Report]:
    """Each file's report in the order given, from every core if there is enough to read."""
    workers = min(len(files), os.cpu_count() or 1, _MOST_WORKERS)
    if workers < 2 or not _are_worth_spreading(files):
        yield from map(check, files)
        return
    from multiprocessing import Pool

    gc.freeze()  # or each worker's collector walks, and so copies, all that has been imported
    with Pool(workers, _prepare_worker) as pool:
        yield from pool.imap(check, files, chunksize=1 + len(files) // (32 * workers))


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def _are_worth_spreading(files: list[Path]) -> bool:
    size = 0
    for file in files:
        with suppress(OSError):
            size += file.stat().st_size
    return size >= _BYTES_WORTH_SPREADING


def _check(path: Path, min_raise: MinRaise, as_json: bool) -> Report:
    report, lines = Report(), []
    for finding in _findings(path, min_raise):
        verdict = finding.verdict
        report.tally[verdict] += 1
        if verdict is Verdict.UNREADABLE:
            report.complaint = _in_words(finding)
        if as_json:
            lines.append(_in_json(finding, verdict))
        elif verdict not in (Verdict.MATCHED, Verdict.UNREADABLE):
            lines.append(_in_words(finding))
    report.text = "".join(lines)
    return report


def _findings(path: Path, min_raise: MinRaise) -> Iterator[Finding]:
    file = typer.format_filename(path)
    try:
        records = phh.read(decode(path.read_bytes(), phh.Unreadable))
    except IsADirectoryError:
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
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in f"{where}: {what}") + "\n"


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
