"""Telling levels from breaks and from notes. A row that may be a level is never passed over."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Final

from handforhand.engine.rules import Blinds
from handforhand.sheets import amounts, notes, times
from handforhand.sheets.columns import Cell, Columns
from handforhand.sheets.headings import BLIND_ROLES, Heading, Role
from handforhand.sheets.languages import english
from handforhand.sheets.layout import Section
from handforhand.sheets.rows import Row, Unclear, at, quoted

_CLOCKS: Final = (Role.TIME, Role.START, Role.END, Role.ELAPSED)
_YES: Final = re.compile(r"true|yes|y|x|\u2713|\u2714")
_IN_A_NOTE: Final = Heading("", Role.LENGTH)


@dataclass(slots=True)
class Line:
    """A step whose length is still as written: that can be read only with the whole column."""

    place: str
    blinds: Blinds | None  # none for a break
    number: int | None = None
    lengths: list[Cell] = field(default_factory=list)
    clocks: list[Cell] = field(default_factory=list)
    about_ante: list[str] = field(default_factory=list)


class Sorter:
    def __init__(self, warnings: list[str]) -> None:
        self.lines: list[Line] = []
        self.notes: list[Row] = []
        self._warnings = warnings
        self._number: int | None = None

    def sort(self, section: Section, *, last: bool) -> None:
        columns = section.columns
        rows = self._without_other_tables(section)
        levels = [n for n, row in enumerate(rows) if _is_level(columns, row)]
        end = levels[-1] if levels else -1
        for n, row in enumerate(rows):
            in_footer = last and n > end
            with at(row.place):
                if all(map(amounts.is_nothing, row.cells)):
                    continue
                if _is_level(columns, row):
                    self._level(columns, row)
                elif _is_break(columns, row) and not (in_footer and _is_remark(rows, n, end)):
                    self._break(columns, row)
                elif self.lines and _is_unnamed_break(columns, rows, n, end if last else len(rows)):
                    self._warn(
                        row, f"{quoted(row.text)} has a length and no blinds: read as a break"
                    )
                    self._break(columns, row)
                else:
                    self._note(columns, row, in_footer=in_footer)

    def _without_other_tables(self, section: Section) -> list[Row]:
        """Payouts or chip values often follow the levels, after an empty row."""
        rows = section.rows
        like_levels = {n for n, row in enumerate(rows) if _is_level(section.columns, row)}
        for n in range(min(like_levels, default=0) + 2, len(rows)):
            opens = not rows[n - 1].cells and notes.opens_another_table(rows[n].text)
            a_note_among_levels = len(rows[n].filled) == 1 and n + 1 in like_levels
            if opens and not a_note_among_levels:
                if max(like_levels, default=0) > n:
                    self._warn(rows[n], "this looks like another table, so the rest is not read")
                return rows[:n]
        return rows

    def _level(self, columns: Columns, row: Row) -> None:
        number = columns.number(row)
        if number is not None and number <= 1 and (self._number or 0) > 1:
            raise Unclear("the level numbers start again: keep one structure to a file")
        self._number = number
        for label in columns.texts(row, Role.LEVEL):
            if re.fullmatch(r"\D*\d+ ?(-|to|&) ?\d+", label):
                raise Unclear(f"{quoted(label)} is several levels: give each a row")
        lengths, clocks = columns.cells(row, Role.LENGTH), columns.cells(row, *_CLOCKS)
        blinds, about_ante = columns.blinds(row), columns.about_ante(row)
        self.lines.append(Line(row.place, blinds, number, lengths, clocks, about_ante))
        self._break_after(columns, row)

    def _break_after(self, columns: Columns, row: Row) -> None:
        """A level's own row may announce the break that follows it."""
        for cell in columns.cells(row, Role.BREAK):
            if _YES.fullmatch(english(cell.text)):
                raise Unclear("it has blinds and is marked as a break: give the break its own row")
            if not amounts.is_nothing(cell.text):
                written = times.lengths_in(cell.text) or [cell.text]
                self.lines.append(Line(row.place, None, lengths=[Cell(written[0], cell.heading)]))
                return
        remarks = [*columns.texts(row, Role.ASIDE, Role.UNKNOWN), *row.cells[columns.width :]]
        for note in filter(notes.names_a_break, remarks):
            written = times.lengths_in(note)
            if len(written) == 1 and not notes.is_about_breaks(note):
                self.lines.append(Line(row.place, None, lengths=[Cell(written[0], _IN_A_NOTE)]))
                self._warn(row, f"{quoted(note)} is read as a break after this level")
            else:
                self._warn(row, f"{quoted(note)} adds no break: give one a row and a length")

    def _break(self, columns: Columns, row: Row) -> None:
        named = notes.names_a_break(row.text)
        lengths = [] if row.spans else _times(columns.cells(row, Role.LENGTH))
        clocks = [] if row.spans else _times(columns.cells(row, *_CLOCKS))
        others = [text for text in row.filled if text not in {each.text for each in clocks}]
        mentioned = [each for text in others for each in times.lengths_in(text)]
        if len(mentioned) == 1 or not lengths:
            lengths += [Cell(text, _IN_A_NOTE) for text in mentioned]
        if not lengths:
            lengths = _times(columns.cells(row, Role.BREAK))
        if not lengths and not clocks:  # in a merged row the length may be under any heading
            numbered = columns.number(row) is not None
            bare = [text for text in others[numbered:] if _is_time(text)]
            bare = bare or notes.lengths_beside_a_name(row.text) * (not named)
            if len(bare) == 1 and not re.fullmatch("[1-4]", bare[0]):  # those count the breaks
                lengths = [Cell(bare[0], _IN_A_NOTE)]
        self.lines.append(Line(row.place, None, columns.number(row), lengths, clocks))

    def _note(self, columns: Columns, row: Row, *, in_footer: bool) -> None:
        if not _is_note(columns, row, in_footer=in_footer):
            columns.blinds(row)  # raises with the cause
        self.notes.append(row)
        if notes.ends_the_day(row.text) and not in_footer:
            self._warn(row, f"{quoted(row.text)} adds no step: pause the event there")
        elif (self.lines and not in_footer and _may_be_a_step(row.text)) or (
            _times(columns.cells(row, Role.LENGTH)) and not notes.is_total(row.text)
        ):
            self._warn(row, f"{quoted(row.text)} is read as a note, not as a level or a break")

    def _warn(self, row: Row, warning: str) -> None:
        self._warnings.append(f"{row.place}: {warning}")


def _is_level(columns: Columns, row: Row) -> bool:
    if not columns.has_blinds(row) or notes.is_total(row.text):
        return False
    # Some sheets carry the blinds through a break.
    labels = columns.texts(row, Role.LEVEL, Role.KIND)
    return not any(notes.names_a_break(label) for label in labels)


def _is_break(columns: Columns, row: Row) -> bool:
    if notes.is_total(row.text):
        return False
    mistyped = [text for text in columns.blind_texts(row) if _is_figures(text)]
    labels = columns.texts(row, Role.LEVEL, Role.KIND) + columns.blind_texts(row)
    if mistyped and not row.spans and not any(map(notes.names_a_break, labels)):
        return False
    if notes.names_a_break(row.text):
        timed = _times(columns.cells(row, Role.LENGTH, Role.TIME))
        return bool(timed) or not notes.is_about_breaks(row.text)
    return any(not amounts.is_nothing(t) or t == "x" for t in columns.texts(row, Role.BREAK))


def _is_unnamed_break(columns: Columns, rows: list[Row], n: int, last_level: int) -> bool:
    """It has a length and no blinds: `End of rebuys`."""
    row = rows[n]
    if notes.is_total(row.text) or notes.is_about_breaks(row.text):
        return False
    role = next(filter(columns.has, (Role.LENGTH, *_CLOCKS)), Role.LENGTH)
    timed = [] if row.spans else _times(columns.cells(row, role))
    if n > last_level:  # most rows here are facts about the event, or spare
        fact = notes.is_detail(row.text) and not re.search(r"\bend|clos", english(row.text))
        if n > last_level + 1 or fact or not timed or not notes.is_prose(row.text):
            return False
    if not timed:
        first = row.filled[0]
        named = _is_name(first) and (" " in first or first not in columns.blind_texts(row))
        return named and len(notes.lengths_beside_a_name(row.text)) == 1
    near = rows[max(n - 4, 0) : n + 5]
    clock = [columns.texts(each, role) for each in near if columns.has_blinds(each)]
    runs_on = role is not Role.LENGTH and len(clock) > 1 and all(a != b for a, b in pairwise(clock))
    takes_no_time = runs_on and columns.texts(row, role) in clock
    return _has_no_blinds(columns, row) and not takes_no_time


def _has_no_blinds(columns: Columns, row: Row) -> bool:
    """At most a name stands in their place."""
    written = columns.texts(row, *BLIND_ROLES, Role.ANTE)
    names = [text for text in written if not all(map(amounts.is_nothing, text.split("/")))]
    return len(names) <= 1 and all(map(_is_name, names))


def _is_name(text: str) -> bool:
    """Not blinds that a slip or a spreadsheet has spoilt: `25/5O blinds`, `5-Oct`, `#REF!`."""
    spoilt = re.search(r"^[=#\d]|\S[-/]\d|/ \d", text) and not times.lengths_in(text)
    return notes.is_prose(text) and not spoilt


def _is_remark(rows: list[Row], n: int, last_level: int) -> bool:
    """Below the last level, a mention of a break is one only if it is short and comes at once."""
    words = re.findall(r"[^\W\d]+", rows[n].text)
    return n > last_level + 1 or len(words) > 3 or not re.search(r"\d", rows[n].text)


def _is_note(columns: Columns, row: Row, *, in_footer: bool) -> bool:
    first = row.filled[0]
    if notes.is_total(first) or not re.search(r"\w", row.text):
        return True
    if len(row.filled) == 1 and notes.is_prose(first):
        return True
    numbered = amounts.level_number(first) is not None
    if not numbered and (notes.is_detail(first) or notes.ends_the_day(first)):
        return True
    if _times(columns.cells(row, Role.LENGTH)):
        return in_footer and (notes.names_a_break(first) or _has_no_blinds(columns, row))
    if in_footer and len(row.filled) == 1 and re.match(r"\d{4}-\d\d-\d\d", first):
        return True
    if any(map(_is_figures, columns.blind_texts(row))):  # `Dealer tip,20` below the levels
        return in_footer and " " in first and notes.is_prose(first)
    if not notes.is_prose(row.text):  # a spare level number, or a page number
        lone = len(row.filled) == 1 and not re.search(r"\d[ ,;|]+\d", first)
        return in_footer and lone
    return in_footer or not numbered or notes.is_detail(row.text)


def _may_be_a_step(note: str) -> bool:
    blinds = any(amounts.is_blinds(word) for word in re.split(r"[ |()]+", note) if "/" in word)
    return blinds or notes.names_a_break(note) or bool(times.lengths_in(note))


def _is_figures(text: str) -> bool:
    return bool(re.search(r"[1-9]", text)) and not notes.is_prose(text) and not _is_length(text)


def _is_length(text: str) -> bool:
    return times.is_length(text) and not amounts.is_chips(text)


def _is_time(text: str) -> bool:
    return (times.is_bare(text) or times.is_length(text)) and not amounts.is_nothing(text)


def _times(cells: list[Cell]) -> list[Cell]:
    return [
        cell for cell in cells if re.search(r"[1-9]", cell.text) and not notes.is_prose(cell.text)
    ]
