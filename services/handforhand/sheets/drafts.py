"""Telling levels from breaks and from notes. A row that may be a level is never passed over."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Final

from handforhand.engine.rules import Blinds
from handforhand.engine.units import Millis
from handforhand.sheets import notes, values
from handforhand.sheets.entries import Cell, Entry
from handforhand.sheets.headings import BLIND_ROLES, Role
from handforhand.sheets.languages import english, says
from handforhand.sheets.rows import Row, Unclear, UnreadableSheet, quoted

_CLOCKS: Final = (Role.TIME, Role.START, Role.END, Role.ELAPSED)
_is_yes = says(r"^(true|yes|y|x|\u2713|\u2714)$")


@dataclass(slots=True)
class Draft:
    """A step whose times are still as written: they can be read only with the whole column."""

    row: Entry
    blinds: Blinds | None  # none for a break
    times: list[Cell]
    number: int | None = None
    duration: Millis | None = None  # once they have been read

    def clock(self, role: Role) -> Cell | None:
        cells = (cell for cell in self.times if cell.heading.role is role)
        return next((c for c in cells if c.text == "0" or not values.is_nothing(c.text)), None)


@dataclass(slots=True)
class Sheet:
    remarks: list[Row]  # titles and notes
    warnings: list[str]
    drafts: list[Draft] = field(default_factory=list)
    levels: list[Draft] = field(default_factory=list)  # the drafts that have blinds

    def add(self, rows: list[Entry], *, last: bool) -> None:
        """Only the `last` section has a footer."""
        levels = {n for n, row in enumerate(rows) if _is_level(row)}
        rows = self._without_other_tables(rows, levels)
        end = max((n for n in levels if n < len(rows)), default=-1) if last else len(rows)
        for n, row in enumerate(rows):
            try:
                if n in levels:
                    self._level(row)
                elif all(map(values.is_nothing, row.cells)):
                    continue
                elif _is_break(row, n - end):
                    self._break(row)
                elif self.drafts and _is_unnamed_break(row, n - end, rows[max(n - 4, 0) : n + 5]):
                    self._warn(row, row.text, "has a length and no blinds: read as a break")
                    self._break(row)
                else:
                    self._note(row, in_footer=n > end)
            except Unclear as cause:
                raise UnreadableSheet(str(cause), row.place) from None

    def _without_other_tables(self, rows: list[Entry], levels: set[int]) -> list[Entry]:
        """Payouts or chip values often follow the levels, after an empty row."""
        for n in range(min(levels, default=0) + 2, len(rows)):
            opens = not rows[n - 1].cells and notes.opens_another_table(rows[n].text)
            a_note_among_levels = len(rows[n].filled) == 1 and n + 1 in levels
            if opens and not a_note_among_levels:
                if max(levels, default=0) > n:
                    warning = "this looks like another table, so the rest is not read"
                    self.warnings.append(f"{rows[n].place}: {warning}")
                return rows[:n]
        return rows

    def _level(self, row: Entry) -> None:
        number, before = row.number(), self.levels[-1].number if self.levels else None
        if number in (0, 1) and (before or 0) > 1:
            raise Unclear("the level numbers start again: keep one structure to a file")
        for label in row.texts(Role.LEVEL):
            if re.fullmatch(r"\D*\d+ ?(-|to|&) ?\d+", label):
                raise Unclear(f"{quoted(label)} is several levels: give each a row")
        self.levels.append(Draft(row, row.blinds(), row.under(Role.LENGTH, *_CLOCKS), number))
        self.drafts.append(self.levels[-1])
        self._break_after(row)

    def _break_after(self, row: Entry) -> None:
        """A level's own row may announce the break that follows it."""
        for cell in row.under(Role.BREAK):
            if _is_yes(cell.text):
                raise Unclear("it has blinds and is marked as a break: give the break its own row")
            if not values.is_nothing(cell.text):
                written = values.lengths_in(cell.text) or [cell.text]
                self.drafts.append(Draft(row, None, [cell._replace(text=written[0])]))
                return
        remarks = [*row.texts(Role.ASIDE, Role.UNKNOWN), *row.cells[len(row.headings) :]]
        for note in filter(notes.names_a_break, remarks):
            written = values.lengths_in(note)
            if len(written) == 1 and not notes.is_about_breaks(note):
                self.drafts.append(Draft(row, None, [Cell(row.place, written[0])]))
                self._warn(row, note, "is read as a break after this level")
            else:
                self._warn(row, note, "adds no break: give one a row and a length")

    def _break(self, row: Entry) -> None:
        lengths = [] if row.spans else row.figures(Role.LENGTH)
        clocks = [] if row.spans else row.figures(*_CLOCKS)
        others = [text for text in row.filled if text not in {each.text for each in clocks}]
        mentioned = [each for text in others for each in values.lengths_in(text)]
        if len(mentioned) == 1 or not lengths:
            lengths += [Cell(row.place, text) for text in mentioned]
        lengths = lengths or row.figures(Role.BREAK)
        if not lengths and not clocks:  # in a merged row the length may be under any heading
            texts = others if row.number() is None else others[1:]
            bare = [text for text in texts if values.is_time(text) and not values.is_nothing(text)]
            if not bare and not notes.names_a_break(row.text):
                bare = notes.lengths_beside_a_name(row.text)
            if len(bare) == 1 and not re.fullmatch("[1-4]", bare[0]):  # those count the breaks
                lengths = [Cell(row.place, bare[0])]
        self.drafts.append(Draft(row, None, lengths + clocks, row.number()))

    def _note(self, row: Entry, *, in_footer: bool) -> None:
        if not _is_note(row, in_footer=in_footer):
            row.blinds()  # raises with the cause
        self.remarks.append(row)
        timed = row.figures(Role.LENGTH) and not notes.is_total(row.text)
        if notes.ends_the_day(row.text) and not in_footer:
            self._warn(row, row.text, "adds no step: pause the event there")
        elif timed or (self.drafts and not in_footer and _may_be_a_step(row.text)):
            self._warn(row, row.text, "is read as a note, not as a level or a break")

    def _warn(self, row: Row, text: str, warning: str) -> None:
        self.warnings.append(f"{row.place}: {quoted(text)} {warning}")


def _is_level(row: Entry) -> bool:
    labels = row.texts(Role.LEVEL, Role.KIND)  # some sheets carry the blinds through a break
    is_break = any(map(notes.names_a_break, labels))
    return not is_break and row.has_blinds() and not notes.is_total(row.text)


def _is_break(row: Entry, below_levels: int) -> bool:
    """Below the last level, a mention of a break is one only if it is short and comes at once."""
    short = len(re.findall(r"[^\W\d]+", row.text)) <= 3 and re.search(r"\d", row.text)
    if below_levels > (1 if short else 0) or notes.is_total(row.text):
        return False
    labelled = any(map(notes.names_a_break, row.texts(Role.LEVEL, Role.KIND, *BLIND_ROLES)))
    if _has_figures_for_blinds(row) and not (row.spans or labelled):
        return False
    if notes.names_a_break(row.text):
        return bool(row.figures(Role.LENGTH, Role.TIME)) or not notes.is_about_breaks(row.text)
    return any(not values.is_nothing(text) or text == "x" for text in row.texts(Role.BREAK))


def _is_unnamed_break(row: Entry, below_levels: int, near: list[Entry]) -> bool:
    """It has a length and no blinds: `End of rebuys`."""
    if notes.is_total(row.text) or notes.is_about_breaks(row.text):
        return False
    role = next(filter(row.has, (Role.LENGTH, *_CLOCKS)), Role.LENGTH)
    timed = not row.spans and row.figures(role)
    if below_levels > 0:  # most rows here are facts about the event, or spare
        fact = notes.is_detail(row.text) and not re.search(r"\bend|clos", english(row.text))
        if below_levels > 1 or fact or not timed or not notes.is_prose(row.text):
            return False
    if not timed:
        first = row.filled[0]
        named = _is_name(first) and (" " in first or first not in row.texts(*BLIND_ROLES))
        return named and len(notes.lengths_beside_a_name(row.text)) == 1
    clock = [each.texts(role) for each in near if each.has_blinds()]
    runs_on = role is not Role.LENGTH and len(clock) > 1 and all(a != b for a, b in pairwise(clock))
    takes_no_time = runs_on and row.texts(role) in clock
    return _has_no_blinds(row) and not takes_no_time


def _is_note(row: Entry, *, in_footer: bool) -> bool:
    first, alone = row.filled[0], len(row.filled) == 1
    if notes.is_total(first) or not re.search(r"\w", row.text) or (alone and notes.is_prose(first)):
        return True
    numbered = values.level_number(first) is not None
    if not numbered and (notes.is_detail(first) or notes.ends_the_day(first)):
        return True
    if row.figures(Role.LENGTH):
        return in_footer and (notes.names_a_break(first) or _has_no_blinds(row))
    if in_footer and alone and re.match(r"\d{4}-\d\d-\d\d", first):
        return True
    if _has_figures_for_blinds(row):  # `Dealer tip,20` below the levels
        return in_footer and " " in first and notes.is_prose(first)
    if not notes.is_prose(row.text):  # a spare level number, or a page number
        return in_footer and alone and not re.search(r"\d[ ,;|]+\d", first)
    return in_footer or not numbered or notes.is_detail(row.text)


def _has_no_blinds(row: Entry) -> bool:
    """At most a name stands in their place."""
    written = row.texts(*BLIND_ROLES, Role.ANTE)
    names = [text for text in written if not all(map(values.is_nothing, text.split("/")))]
    return len(names) <= 1 and all(map(_is_name, names))


def _has_figures_for_blinds(row: Entry) -> bool:
    texts = (cell.text for cell in row.figures(*BLIND_ROLES))
    return any(values.is_chips(text) or not values.is_length(text) for text in texts)


def _is_name(text: str) -> bool:
    """Not blinds that a slip or a spreadsheet has spoilt: `25/5O blinds`, `5-Oct`, `#REF!`."""
    spoilt = re.search(r"^[=#\d]|\S[-/]\d|/ \d", text) and not values.lengths_in(text)
    return notes.is_prose(text) and not spoilt


def _may_be_a_step(note: str) -> bool:
    blinds = any(values.is_blinds(word) for word in re.split(r"[ |()]+", note) if "/" in word)
    return blinds or notes.names_a_break(note) or bool(values.lengths_in(note))
