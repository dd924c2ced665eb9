"""`handforhand replay`: play hand histories through the engine and compare their results."""

import gc
import io
import json
import os
import signal
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from functools import partial
from pathlib import Path
from typing import Annotated, Final

import typer

from handforhand.engine import phh
from handforhand.engine.decoding import decode
from handforhand.engine.file_kinds import require_plain
from handforhand.engine.rules import MinRaise

MOST_BYTES: Final = 256 * 2**20  # in a file, and in all that are being read at once

_BYTES_WORTH_SPREADING: Final = 500_000  # about a thousand hands
_MOST_WORKERS: Final = 8
_BLOCK: Final = 2**20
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
        named = (file for file in path.rglob("*") if file.suffix.lower() in (".phh", ".phhs"))
        return sorted(file for file in named if not file.is_fifo()) or [path]
    except (OSError, RecursionError):
        return [path]  # reading it will say what is wrong


def _spread(check: Callable[[Path], Report], files: list[Path]) -> Iterator[Report]:
    """Each file's report in the order given, from every core if there is enough to read."""
    sizes = list(map(_size_of, files))
    workers = min(len(files), os.cpu_count() or 1, _MOST_WORKERS, MOST_BYTES // max(1, *sizes))
    if workers < 2 or sum(sizes) < _BYTES_WORTH_SPREADING:
        yield from map(check, files)
        return
    from multiprocessing import Pool

    gc.freeze()  # or each worker's collector walks, and so copies, all that has been imported
    with Pool(workers, _prepare_worker) as pool:
        yield from pool.imap(check, files, chunksize=1 + len(files) // (32 * workers))


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def _size_of(file: Path) -> int:
    try:
        return file.stat().st_size
    except OSError:
        return 0


def _check(path: Path, min_raise: MinRaise, as_json: bool) -> Report:
    file = typer.format_filename(path)
    try:
        records = phh.records(_text_of(path))
        return _report((Finding(file, r.name, _outcome(r, min_raise)) for r in records), as_json)
    except IsADirectoryError:
        cause = "no .phh or .phhs file in this folder"
    except OSError as error:
        cause = str(error.strerror)
    except phh.Unreadable as unreadable:
        cause = str(unreadable)
    return _report([Finding(file, None, phh.Unreadable(cause))], as_json)


def _text_of(path: Path) -> str:
    content = _content_of(path)
    require_plain(content, phh.Unreadable)
    return decode(content, phh.Unreadable)


def _content_of(path: Path) -> bytes:
    """In blocks, since a pipe has no size, and one read would first set aside all that it may."""
    content = io.BytesIO()
    with path.open("rb") as file:
        size = _size_of(path)
        while max(size, content.tell()) <= MOST_BYTES:
            if not content.write(file.read(_BLOCK)):
                return content.getvalue()
    raise phh.Unreadable(f"it is over {MOST_BYTES // 2**20} MiB: split it before a [header]")


def _report(findings: Iterable[Finding], as_json: bool) -> Report:
    report, lines = Report(), []
    for finding in findings:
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


def _outcome(record: phh.Record, min_raise: MinRaise) -> phh.Result | phh.BadRecord:
    try:
        return phh.replay(record, min_raise)
    except phh.BadRecord as refusal:
        return refusal
    except RecursionError:  # in quoting a value
        return phh.BadRecord("a field has tables nested too deeply")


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
