"""What can be played as written, but was probably not meant."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import median_low
from typing import Final

from handforhand.engine.rules import Blinds
from handforhand.engine.units import Millis
from handforhand.sheets import amounts, notes, times
from handforhand.sheets.headings import Role
from handforhand.sheets.layout import Section
from handforhand.sheets.lines import Line
from handforhand.sheets.rows import Row, quoted

_LEAP: Final = 5  # times over: more likely a stray zero than a plan


def in_blinds(lines: list[Line]) -> Iterator[str]:
    before = None
    for line in lines:
        if line.blinds:
            yield from (f"{line.place}: {slip}" for slip in _slips(before, line.blinds))
            before = line.blinds


def in_numbering(lines: list[Line]) -> Iterator[str]:
    numbered = [(line.place, line.number) for line in lines if line.number is not None]
    levels = [(line.place, line.number) for line in lines if line.blinds and line.number]
    # Breaks may be counted with the levels, or apart, or not at all.
    if all(after == before + 1 for (_, before), (_, after) in pairwise(numbered)):
        return
    for (_, before), (place, after) in pairwise(levels):
        if after != before + 1:
            yield f"{place}: level {after} follows level {before}"


def in_lengths(lines: list[Line], lengths: list[Millis]) -> Iterator[str]:
    levels = [(line, length) for line, length in zip(lines, lengths, strict=True) if line.blinds]
    usual = median_low(length for _, length in levels)
    for line, length in levels:
        if length >= usual * _LEAP or length * _LEAP <= usual:
            lasts, most = times.spoken(length), times.spoken(usual)
            yield f"{line.place}: the level lasts {lasts}, where most last {most}"


def in_breaks(lines: list[Line], remarks: list[Row]) -> Iterator[str]:
    if not lines[0].blinds:
        yield f"{lines[0].place}: there is a break before the first level"
    for before, line in pairwise(lines):
        if not before.blinds and not line.blinds:
            yield f"{line.place}: this break follows another"
    if not lines[-1].blinds:
        yield f"{lines[-1].place}: there is a break after the last level"
    if all(line.blinds for line in lines):
        for row in remarks:
            if notes.names_a_break(row.text):
                yield f"{row.place}: {quoted(row.text)} adds no break: give each a row and a length"


def in_headings(section: Section) -> Iterator[str]:
    """A column of numbers under an unknown heading may be the one that is missing."""
    columns = section.columns
    timed = columns.has(Role.LENGTH) or columns.has(Role.TIME)
    if timed and columns.has(Role.ANTE) and (columns.has(Role.BLINDS) or columns.has(Role.SMALL)):
        return
    unread = {
        cell.heading.text: None
        for row in filter(columns.has_blinds, section.rows)
        for cell in columns.cells(row, Role.UNKNOWN)
        if cell.heading.text and (amounts.is_chips(cell.text) or times.is_length(cell.text))
    }
    for text in unread:
        yield f"{columns.header.place}: the heading {quoted(text)} is not known, so it is not read"


def _slips(before: Blinds | None, now: Blinds) -> Iterator[str]:
    if now.big > 3 * now.small:
        yield f"the small blind is under a third of the big blind at {_spoken(now)}"
    if now.ante > 2 * now.big:
        yield f"the ante of {now.ante:,} is over twice the big blind"
    if before is None:
        return
    if now.big < before.big or now.small < before.small:
        yield f"the blinds fall from {_spoken(before)} to {_spoken(now)}"
    elif now.big >= before.big * _LEAP:
        yield f"the blinds leap from {_spoken(before)} to {_spoken(now)}"
    elif now.ante < before.ante:
        yield f"the ante falls from {before.ante:,} to {now.ante:,}"


def _spoken(blinds: Blinds) -> str:
    return f"{blinds.small:,}/{blinds.big:,}"
