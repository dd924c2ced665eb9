"""Supplying the header of a sheet that has none, where the values leave no doubt.

Some cells say what they are: `Level 3`, `25/50`, `ante 50`, `20 min`. Bare numbers are taken in
order as level numbers if they count up, then the blinds, then whichever of an ante and a length
they behave like.
"""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Final

from handforhand.sheets import amounts, notes, times
from handforhand.sheets.rows import Row, UnreadableSheet, at, plain, quoted

_HEADER: Final = ("Level", "Blinds", "Ante", "Time")
_LONGEST_MINUTES: Final = 180
_ANTE: Final = re.compile(r"(?:bb )?ante:? ?(.+)|(.+?) (?:bb )?ante")
_ADVICE: Final = "add a header row, such as: Small blind, Big blind, Ante, Minutes"


@dataclass(slots=True)
class _Sorted:
    """One row's cells, by what they say they are."""

    row: Row
    level: str = ""
    blinds: str = ""
    ante: str = ""
    time: str = ""
    bare: list[str] = field(default_factory=list)
    words: list[str] = field(default_factory=list)


def has_amounts(row: Row) -> bool:
    return any(amounts.is_chips(cell) or amounts.is_blinds(cell) for cell in row.filled)


def is_only_values(row: Row) -> bool:
    cells = _sort(row)
    return not cells.words and _has_blinds(cells)


def with_header(rows: list[Row], warnings: list[str]) -> list[Row]:
    everything = [_sort(row) for row in rows]
    levels = [cells for cells in everything if _is_level(cells)]
    if not levels:
        raise UnreadableSheet(f"no blinds were found: {_ADVICE}")
    first = levels[0].row
    for cells in levels:
        for word in cells.words:
            if not notes.is_prose(word):
                raise UnreadableSheet(f"{quoted(word)} is not a number", cells.row.place)
    _take_level_numbers(levels)
    _take_blinds(levels)
    taken = _take_ante_and_length(levels)
    start = rows.index(first)
    if taken or (start and len(rows[start - 1].filled) > 1):
        reading = ", then ".join(["the blinds", *taken])
        warnings.append(f"{first.place}: with no known headings, the values are read as {reading}")
    laid_out = [_lay_out(cells) for cells in everything]
    while start and notes.names_a_break(rows[start - 1].text) and len(rows[start - 1].filled) > 1:
        start -= 1
    return [*laid_out[:start], Row(first.place, _HEADER), *laid_out[start:]]


def _sort(row: Row) -> _Sorted:
    cells = _Sorted(row)
    for text in row.cells:
        ante = _ANTE.fullmatch(plain(text))
        if not cells.time and (times.is_length(text) or times.is_time_of_day(text)):
            if text.endswith("M") and amounts.is_chips(text):  # millions, not minutes
                cells.bare.append(text)
            else:
                cells.time = text
        elif amounts.is_chips(text) or amounts.is_nothing(text):
            cells.bare.append(text)
        elif not cells.blinds and amounts.is_blinds(text):
            cells.blinds = text
        elif not cells.level and amounts.level_number(text) is not None:
            cells.level = text
        elif ante and amounts.is_chips(ante[1] or ante[2]):
            cells.ante = (ante[1] or ante[2]) + " bb ante" * ("bb" in ante[0])
        elif re.search(r"\w", text):
            cells.words.append(text)
    if row.spans and cells.blinds:  # in `Level 1 - 25/50 - 20 min` the dashes are not cells
        cells.bare = [text for text in cells.bare if text != "-"]
    return cells


def _has_blinds(cells: _Sorted) -> bool:
    return bool(cells.blinds) or sum(not amounts.is_nothing(text) for text in cells.bare) > 1


def _is_level(cells: _Sorted) -> bool:
    return _has_blinds(cells) and not notes.is_prose(cells.row.filled[0]) and not _is_break(cells)


def _is_break(cells: _Sorted) -> bool:
    return not cells.blinds and any(map(notes.names_a_break, cells.row.filled[:2]))


def _take_level_numbers(levels: list[_Sorted]) -> None:
    while all(cells.bare and not cells.bare[0] for cells in levels):  # an empty margin
        for cells in levels:
            cells.bare.pop(0)
    if any(cells.level or len(cells.bare) < (1 if cells.blinds else 3) for cells in levels):
        return
    if any(cells.blinds and cells.row.filled[0] == cells.blinds for cells in levels):
        return
    firsts = [_value(cells, 0) for cells in levels]
    counts_up = firsts[0] <= 1 and all(0 < b - a <= 2 for a, b in pairwise(firsts))
    doubled = all(not each.blinds and _value(each, 1) == 2 * _value(each, 0) for each in levels)
    if counts_up and not doubled:
        for cells in levels:
            cells.level = cells.bare.pop(0)


def _take_blinds(levels: list[_Sorted]) -> None:
    for cells in levels:
        if cells.blinds:
            continue
        small, big = _value(cells, 0), _value(cells, 1)
        if not 0 < small <= big <= 3 * small:
            cause = f"{quoted(cells.row.text)} does not start with a small and a big blind"
            raise UnreadableSheet(f"{cause}: {_ADVICE}", cells.row.place)
        cells.blinds, cells.bare = f"{small}/{big}", cells.bare[2:]


def _take_ante_and_length(levels: list[_Sorted]) -> list[str]:
    widths = {len(cells.bare) for cells in levels}
    if len(widths) > 1 and max(widths) > 1 and levels[0].row.spans:
        raise UnreadableSheet(f"rows have different numbers of values: {_ADVICE}", _place(levels))
    columns = [n for n in range(max(widths)) if any(_value(cells, n) for cells in levels)]
    timed = any(cells.time for cells in levels)
    lengths = [n for n in columns if not timed and _behaves_as_length(levels, n)]
    antes = [n for n in columns if n not in lengths]
    sure = timed or lengths or all(_behaves_as_ante(levels, n) for n in antes)
    if len(lengths) > 1 or len(antes) > 1 or not sure:
        cause = f"the values after the blinds could be antes or minutes: {_ADVICE}"
        raise UnreadableSheet(cause, _place(levels))
    for cells in levels:
        for n in lengths:
            cells.time = cells.bare[n]
        for n in antes:
            cells.ante = str(_value(cells, n))
    return ["minutes" if n in lengths else "the ante" for n in columns]


def _behaves_as_length(levels: list[_Sorted], column: int) -> bool:
    """Never absent, and does not grow with the blinds."""
    values = [_value(cells, column) for cells in levels]
    in_range = all(0 < value <= _LONGEST_MINUTES for value in values)
    steady = values[-1] <= values[0] or len(values) > 2 * len(set(values))
    return in_range and steady and len(values) > 1


def _behaves_as_ante(levels: list[_Sorted], column: int) -> bool:
    values = [_value(cells, column) for cells in levels]
    big_blinds = [amounts.blinds(cells.blinds)[1] for cells in levels]
    if values == big_blinds:
        return True
    within = all(value <= big for value, big in zip(values, big_blinds, strict=True))
    return within and values == sorted(values) and (not values[0] or values[-1] > _LONGEST_MINUTES)


def _value(cells: _Sorted, column: int) -> int:
    text = cells.bare[column] if column < len(cells.bare) else ""
    with at(cells.row.place):
        return 0 if amounts.is_nothing(text) else amounts.chips(text)


def _place(levels: list[_Sorted]) -> str:
    return levels[0].row.place


def _lay_out(cells: _Sorted) -> Row:
    row = cells.row
    if cells.blinds and not notes.is_prose(row.filled[0]):
        return Row.of(row.place, [cells.level, cells.blinds, cells.ante, cells.time, *cells.words])
    if notes.names_a_break(row.text):
        return Row.of(row.place, ["", "", "", cells.time, *cells.words, *cells.bare])
    values = [text for text in (cells.time, *cells.bare) if not amounts.is_nothing(text)]
    if len(values) == 1 and not cells.blinds and (cells.words or cells.time):
        if cells.time or len(row.cells) > len(row.filled):  # where blinds would be is empty
            return Row.of(row.place, [" ".join(cells.words), "", "", *values])
        if re.fullmatch(r"\D+ \D+", row.filled[0]):
            return Row.of(row.place, [row.text])
    figures = any(map(amounts.is_chips, cells.bare)) or cells.blinds
    if figures and not notes.is_detail(row.filled[0]) and not notes.is_total(row.text):
        cause = f"{quoted(row.text)} is not a small and a big blind: {_ADVICE}"
        raise UnreadableSheet(cause, row.place)
    return Row.of(row.place, [row.text])
