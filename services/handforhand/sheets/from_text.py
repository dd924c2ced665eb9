"""Rows from text: separated values, a Markdown table, or columns pasted with spaces."""

import csv
import re
from collections.abc import Iterable
from typing import Final

from handforhand.sheets import notes, rows, values
from handforhand.sheets.headings import Role, heading, is_header
from handforhand.sheets.languages import english
from handforhand.sheets.missing_header import Parts
from handforhand.sheets.rows import MOST_CELLS, MOST_COLUMNS, MOST_ROWS, Row, Table, UnreadableSheet

_ONE_QUOTED_CELL: Final = re.compile(r'"(?:[^"]|"")*"')
_RULE: Final = re.compile(r"[\s|+:]*[-=\u2500-\u257f]{3}[-=\s|+:\u2500-\u257f]*")
_BETWEEN_GAPS: Final = re.compile(r"\S+(?:\s\S+)*")
_AMOUNT: Final = r"[$€£]?\d(?:[\d,.'\u00a0\u202f]*\d)?(?: ?k\b|m\b)?"
_VALUE: Final = re.compile(
    rf"\b{values.LEVEL_WORD}\.? ?\d+\b"
    rf"|\b(?:bb )?ante:? {_AMOUNT}"
    rf"|{_AMOUNT}(?: ?/ ?{_AMOUNT}){{1,2}}(?![^\s,;)])"
    rf"|{_AMOUNT} (?:bb )?ante\b(?!:? \d)"
    r"|\d\d?(?::\d\d)? ?[ap]m\b"
    rf"|{values.WITH_UNIT}"
    r"|[^\W\d]{2,}(?: (?!ante\b)[^\W\d]+\b)*:?(?![^\s,;)])"
    r"|[^ \t(),;](?:[^ \t()]*[^ \t(),;])?",
    re.IGNORECASE,
)
_WORD: Final = re.compile(r"(?:\S+ / \S+|\S+)(?: \([^)]*\))?")
_ONE_HEADING: Final = re.compile(
    r"(small|big) blinds?|blind (small|big)|(start|end|running|elapsed|total) time|bb depth"
    r"|level (length|duration|time)"
)
_STARTS_WITH_A_VALUE: Final = re.compile(rf"\W*(?:{values.LEVEL_WORD}\.? ?)?\w?\d", re.IGNORECASE)
_BULLET: Final = re.compile(r"^\s*[-*\u2022] (?=\S)")
_LONGEST_LINE: Final = 2 * MOST_COLUMNS  # so that no line has more cells than a row may


def table(text: str) -> Table:
    """Split in every usual way, and keep the way that looks most like a structure."""
    lines = re.split(r"\r{0,2}\n|\r", text.rstrip("\0\x1a \t\r\n"))
    rows.require_at_most(MOST_ROWS, "rows", len(lines))
    if any("\0" in line for line in lines):
        raise UnreadableSheet("this is not text or an xlsx workbook: save it as CSV or xlsx")
    lines = ["" if _RULE.fullmatch(line) else line for line in lines]
    if all(_ONE_QUOTED_CELL.fullmatch(line) for line in lines if line):
        # A spreadsheet that expected another separator saves each line as one cell.
        lines = [line[1:-1].replace('""', '"') for line in lines]
    places = [f"row {n + 1}" for n in range(len(lines))]
    splits = [_separated(lines, mark) for mark in "\t;," if mark in text]
    best = max(*splits, _piped(lines), list(map(_at_gaps, places, lines)), key=_likeness)
    if not _likeness(best)[0]:
        best = max(best, list(map(_at_words, places, lines)), key=_likeness)
    return Table("", best)


def _likeness(split: list[Row]) -> tuple[bool, int]:
    """Whether there is a header with values beneath it, and how many rows of values there are."""
    rows.require_at_most(MOST_CELLS, "filled cells", sum(len(row.filled) for row in split))
    width = max((len(row.cells) for row in split if is_header(row)), default=0)
    if not width:
        return False, sum(not each.words and each.has_blinds() for each in map(Parts, split))
    amounts = [row for row in split if any(map(values.is_amount, row.filled))]
    if width > 1 and (count := sum(len(row.filled) > 1 for row in amounts)):
        return True, count
    return False, sum(len(row.cells) == 1 for row in amounts)


def _separated(lines: list[str], mark: str) -> list[Row]:
    ended = (line + "\n" for line in lines)
    reader = csv.reader(ended, delimiter=mark, skipinitialspace=True, strict=True)
    starts = iter(lambda: f"row {reader.line_num + 1}", None)  # asked before each row is read
    try:
        return list(map(Row.of, starts, reader))
    except csv.Error:  # a stray quote must not swallow the rows after it
        return rows.numbered(_one_line(line, mark) for line in lines)


def _one_line(line: str, mark: str) -> list[str]:
    if len(line) > csv.field_size_limit():
        return line.split(mark)
    return next(csv.reader([line], delimiter=mark, skipinitialspace=True))


def _piped(lines: list[str]) -> list[Row]:
    lines = [re.sub("[\u2502\u2503\u2551]", "|", line).strip() for line in lines]
    # A bar at the start is a border only if the header has one; otherwise it ends an empty cell.
    bordered = next((line.startswith("|") for line in lines if "|" in line), False)
    inside = (line.removeprefix("|") if bordered else line for line in lines)
    return rows.numbered(_one_line(line.replace("\\|", "/"), "|") for line in inside)


def _at_gaps(place: str, line: str) -> Row:
    """Two spaces or more end a cell."""
    line = line.expandtabs()
    return _cut(place, line, map(re.Match.span, _BETWEEN_GAPS.finditer(line)))


def _at_words(place: str, line: str) -> Row:
    """Any space ends a cell, except in a note or what belongs together: `Big blind`, `20 min`."""
    line = _BULLET.sub("", line)
    whole = Row.of(place, [line])
    if len(line) > _LONGEST_LINE:
        return whole
    if _STARTS_WITH_A_VALUE.match(line) or notes.is_titled_a_break(line):
        row = _cut(place, line, map(re.Match.span, _VALUE.finditer(line)))
        named = any(map(notes.is_prose, row.cells[:2])) and notes.names_a_break(line)
        return whole if named and values.lengths_in(line) else row
    row = _cut(place, line, _heading_spans(line))
    unknown = sum(heading(cell).role is Role.UNKNOWN for cell in row.cells)
    return row if is_header(row) and 3 * unknown <= len(row.cells) else whole


def _heading_spans(line: str) -> list[tuple[int, int]]:
    """`BB Ante` is one heading only where the big blind already has a column."""
    spans: list[tuple[int, int]] = []
    roles: list[Role] = []
    for found in _WORD.finditer(line):
        role = heading(found[0]).role
        named_before = Role.BIG in roles[:-1] or Role.BLINDS in roles[:-1]
        start = spans[-1][0] if spans else 0
        both = english(line[start : found.end()]).partition(" (")[0]
        if _ONE_HEADING.fullmatch(both) and (start or roles != [Role.LEVEL]):
            spans[-1:], roles[-1:] = [(start, found.end())], [heading(both).role]
        elif role is Role.ANTE and roles[-1:] == [Role.BIG] and named_before:
            spans[-1], roles[-1] = (start, found.end()), role
        else:
            spans.append(found.span())
            roles.append(role)
    return spans


def _cut(place: str, line: str, spans: Iterable[tuple[int, int]]) -> Row:
    ranges = tuple(range(*span) for span in spans)
    return Row.of(place, (line[span.start : span.stop] for span in ranges), ranges)
