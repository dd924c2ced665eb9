"""Lengths from a column that says when each step starts or ends."""

import re
from itertools import pairwise
from typing import Final

from handforhand.engine.units import HOUR, MINUTE, Millis
from handforhand.sheets import amounts, times
from handforhand.sheets.columns import Cell
from handforhand.sheets.headings import Role
from handforhand.sheets.lines import Line
from handforhand.sheets.rows import UnreadableSheet, at

_HALF_DAY: Final[Millis] = 12 * HOUR
_LATEST_FIRST_END: Final[Millis] = 3 * HOUR  # anything later is a time of day


def time_is_a_clock(lines: list[Line], warnings: list[str]) -> bool:
    """Whether a column headed `Time` runs on from row to row, and so does not hold lengths."""
    timed = [(line, cell) for line in lines if (cell := _cell(line, Role.TIME))]
    texts = [cell.text for _, cell in timed]
    if any(times.is_time_of_day(text) or len(_ends(text)) == 2 for text in texts):
        return True
    if len(texts) < 2 or not all(times.is_bare(text) or times.is_length(text) for text in texts):
        return False
    moments = [times.moment(text) for text in texts]
    if not moments[0]:
        return True
    on_the_clock = all(re.search(r"\d ?[:h]", text) for text in texts)
    gaps = [after - before for before, after in pairwise(moments)]
    first = timed[0][0].place
    if on_the_clock and moments[0] > _LATEST_FIRST_END:
        runs_on = all(0 < gap % _HALF_DAY < _LATEST_FIRST_END for gap in gaps)
        if runs_on and not any(moment % HOUR for moment in moments):
            cause = "the times may be lengths or times of day: head them Length or Start"
            raise UnreadableSheet(cause, first)
        return runs_on
    if min(gaps) <= 0 or len(texts) < 3 or (len(texts) == 3 and gaps[0] != moments[0]):
        return False
    if len(texts) == 3 and not on_the_clock:
        cause = "the times may be lengths or a running total: head them Length or Elapsed"
        raise UnreadableSheet(cause, first)
    warnings.append(f"{first}: the times keep rising, so they are read as a running total")
    return True


def lengths_between(lines: list[Line], known: list[Millis | None]) -> list[Millis | None]:
    """Fill in what the clock shows. A break with no time of its own takes its length from a gap."""
    marks = _marks(lines)
    lengths = list(known)
    for (first, start), (after, end) in pairwise(sorted(marks.items())):
        gap = end - start if end >= start else (end - start) % _HALF_DAY
        unknown = [n for n in range(first, after) if known[n] is None]
        if len(unknown) == 1:
            lengths[unknown[0]] = gap - sum(length or 0 for length in known[first:after])
        elif unknown:
            line = lines[unknown[-1]]
            raise UnreadableSheet("there is neither a time nor a length", line.place)
    for n, line in enumerate(lines):
        if both := _start_and_end(line):
            lengths[n] = (both[1] - both[0]) % _HALF_DAY
    return lengths


def _marks(lines: list[Line]) -> dict[int, Millis]:
    """When each step starts, by its index; one past the last is when that ends."""
    for role in (Role.START, Role.ELAPSED, Role.TIME, Role.END):
        cells = {n: cell for n, line in enumerate(lines) if (cell := _cell(line, role))}
        if not cells:
            continue
        moments = {n: _moment(lines[n], cell, _ends(cell.text)[0]) for n, cell in cells.items()}
        first = moments[min(moments)]
        of_day = first > _LATEST_FIRST_END or any(
            times.is_time_of_day(cell.text) or len(_ends(cell.text)) == 2 for cell in cells.values()
        )
        if role is Role.START or not first or (role is Role.TIME and of_day):
            return moments
        ends = {n + 1: moment for n, moment in moments.items()}
        if of_day and role is Role.ELAPSED:
            cause = "the running time may be h:mm or mm:ss: say which in its heading"
            raise UnreadableSheet(cause, lines[min(moments)].place)
        return ends if of_day else {0: 0, **ends}
    return {}


def _start_and_end(line: Line) -> tuple[Millis, Millis] | None:
    start, end = _cell(line, Role.START) or _cell(line, Role.TIME), _cell(line, Role.END)
    if start and len(both := _ends(start.text)) == 2:
        return _moment(line, start, both[0]), _moment(line, start, both[1])
    if start and end:
        return _moment(line, start, start.text), _moment(line, end, end.text)
    return None


def _cell(line: Line, role: Role) -> Cell | None:
    cells = (cell for cell in line.clocks if cell.heading.role is role)
    return next((c for c in cells if c.text == "0" or not amounts.is_nothing(c.text)), None)


def _ends(text: str) -> list[str]:
    """The two times of `7:00-7:20`, or the one."""
    return re.split(r" ?- ?(?=\d+[:h])", text, maxsplit=1)


def _moment(line: Line, cell: Cell, text: str) -> Millis:
    with at(line.place):
        return times.moment(text, cell.heading.unit or MINUTE, cell.heading.before_colon or HOUR)
