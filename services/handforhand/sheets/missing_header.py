"""Supplying the header of a sheet that has none, where the values leave no doubt.

Some cells say what they are: `Level 3`, `25/50`, `ante 50`, `20 min`. Bare numbers are taken in
order as level numbers if they count up, then the blinds, then whichever of an ante and a length
they behave like.
"""

import re
from itertools import filterfalse, pairwise
from typing import Final

from handforhand.sheets import notes, values
from handforhand.sheets.languages import plain
from handforhand.sheets.rows import Row, UnreadableSheet, quoted

_HEADER: Final = ("Level", "Blinds", "Ante", "Time")
_LONGEST_MINUTES: Final = 180
_ANTE: Final = re.compile(r"(?:bb )?ante:? ?(.+)|(.+?) (?:bb )?ante")
_ADVICE: Final = "add a header row, such as: Small blind, Big blind, Ante, Minutes"


class Parts:
    """One row's cells, by what they say they are."""

    def __init__(self, row: Row) -> None:
        self.row = row
        self.level = self.blinds = self.ante = self.time = ""
        self.bare: list[str] = []
        self.words: list[str] = []
        for text in row.cells:
            ante = _ANTE.fullmatch(plain(text))
            timed = not self.time and (values.is_length(text) or values.is_time_of_day(text))
            if timed and not (text.endswith("M") and values.is_chips(text)):  # M is millions
                self.time = text
            elif values.is_chips(text) or values.is_nothing(text):
                self.bare.append(text)
            elif not self.blinds and values.is_blinds(text):
                self.blinds = text
            elif not self.level and values.level_number(text) is not None:
                self.level = text
            elif ante and values.is_chips(ante[1] or ante[2]):
                self.ante = (ante[1] or ante[2]) + " bb ante" * ("bb" in ante[0])
            elif re.search(r"\w", text):
                self.words.append(text)
        if row.spans and self.blinds:  # in `Level 1 - 25/50 - 20 min` the dashes are not cells
            self.bare = [text for text in self.bare if text != "-"]

    def number(self, column: int) -> int:
        text = self.bare[column] if column < len(self.bare) else ""
        return 0 if values.is_nothing(text) else values.chips(text)

    def has_blinds(self) -> bool:
        return bool(self.blinds) or sum(not values.is_nothing(text) for text in self.bare) > 1

    def is_level(self) -> bool:
        is_break = not self.blinds and any(map(notes.names_a_break, self.row.filled[:2]))
        return self.has_blinds() and not notes.is_prose(self.row.filled[0]) and not is_break

    def in_order(self) -> list[str]:
        """The cells, as they go under the supplied header."""
        row = self.row
        if self.blinds and not notes.is_prose(row.filled[0]):
            return [self.level, self.blinds, self.ante, self.time, *self.words]
        if notes.names_a_break(row.text):
            return ["", "", "", self.time, *self.words, *self.bare]
        figures = [text for text in (self.time, *self.bare) if not values.is_nothing(text)]
        if len(figures) == 1 and not self.blinds and (self.words or self.time):
            if self.time or len(row.cells) > len(row.filled):  # where blinds would be is empty
                return [" ".join(self.words), "", "", *figures]
            if re.fullmatch(r"\D+ \D+", row.filled[0]):
                return [row.text]
        has_amounts = any(map(values.is_chips, self.bare)) or self.blinds
        if has_amounts and not notes.is_detail(row.filled[0]) and not notes.is_total(row.text):
            cause = f"{quoted(row.text)} is not a small and a big blind: {_ADVICE}"
            raise UnreadableSheet(cause, row.place)
        return [row.text]


def supply(rows: list[Row], warnings: list[str]) -> list[Row]:
    """The rows with a header above the first step, and their cells in its order."""
    everything = list(map(Parts, rows))
    levels = list(filter(Parts.is_level, everything))
    if not levels:
        raise UnreadableSheet(f"no blinds were found: {_ADVICE}")
    for level in levels:
        for word in filterfalse(notes.is_prose, level.words):
            raise UnreadableSheet(f"{quoted(word)} is not a number", level.row.place)
    _take_level_numbers(levels)
    _take_blinds(levels)
    taken = _take_ante_and_length(levels)
    first = levels[0].row
    start = rows.index(first)
    if taken or (start and len(rows[start - 1].filled) > 1):
        reading = ", then ".join(["the blinds", *taken])
        warnings.append(f"{first.place}: with no known headings, the values are read as {reading}")
    laid_out = [Row.of(parts.row.place, parts.in_order()) for parts in everything]
    while start and notes.names_a_break(rows[start - 1].text) and len(rows[start - 1].filled) > 1:
        start -= 1
    return [*laid_out[:start], Row(first.place, _HEADER), *laid_out[start:]]


def _take_level_numbers(levels: list[Parts]) -> None:
    while all(level.bare and not level.bare[0] for level in levels):  # an empty margin
        for level in levels:
            level.bare.pop(0)
    for each in levels:
        too_few = len(each.bare) < (1 if each.blinds else 3)
        if each.level or too_few or each.row.filled[0] == each.blinds:
            return
    firsts = [level.number(0) for level in levels]
    counts_up = firsts[0] <= 1 and all(0 < b - a <= 2 for a, b in pairwise(firsts))
    doubled = all(not level.blinds and level.number(1) == 2 * level.number(0) for level in levels)
    if counts_up and not doubled:
        for level in levels:
            level.level = level.bare.pop(0)


def _take_blinds(levels: list[Parts]) -> None:
    for level in (level for level in levels if not level.blinds):
        small, big = level.number(0), level.number(1)
        if not 0 < small <= big <= 3 * small:
            cause = f"{quoted(level.row.text)} does not start with a small and a big blind"
            raise UnreadableSheet(f"{cause}: {_ADVICE}", level.row.place)
        level.blinds, level.bare = f"{small}/{big}", level.bare[2:]


def _take_ante_and_length(levels: list[Parts]) -> list[str]:
    first, widths = levels[0].row, {len(level.bare) for level in levels}
    if len(widths) > 1 and max(widths) > 1 and first.spans:
        raise UnreadableSheet(f"rows have different numbers of values: {_ADVICE}", first.place)
    columns = {n: [level.number(n) for level in levels] for n in range(max(widths))}
    columns = {n: column for n, column in columns.items() if any(column)}
    timed = any(level.time for level in levels)
    lengths = [n for n in columns if not timed and _behaves_as_length(columns[n])]
    antes = [n for n in columns if n not in lengths]
    sure = timed or lengths or all(_behaves_as_ante(columns[n], levels) for n in antes)
    if len(lengths) > 1 or len(antes) > 1 or not sure:
        cause = f"the values after the blinds could be antes or minutes: {_ADVICE}"
        raise UnreadableSheet(cause, first.place)
    for level in levels:
        level.time = level.bare[lengths[0]] if lengths else level.time
        level.ante = str(level.number(antes[0])) if antes else level.ante
    return ["minutes" if n in lengths else "the ante" for n in columns]


def _behaves_as_length(column: list[int]) -> bool:
    """Never absent, and does not grow with the blinds."""
    steady = column[-1] <= column[0] or len(column) > 2 * len(set(column))
    return steady and len(column) > 1 and all(0 < each <= _LONGEST_MINUTES for each in column)


def _behaves_as_ante(column: list[int], levels: list[Parts]) -> bool:
    bigs = [values.blinds(level.blinds)[1] for level in levels]
    within = all(ante <= big for ante, big in zip(column, bigs, strict=True))
    grows = column == sorted(column) and (not column[0] or column[-1] > _LONGEST_MINUTES)
    return column == bigs or (within and grows)
