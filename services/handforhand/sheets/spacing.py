"""Rows from lines in which only spaces part the cells, as pasted from a page or a PDF."""

import re
from collections.abc import Iterable
from typing import Final

from handforhand.sheets import amounts, notes, times
from handforhand.sheets.headings import Role, heading, is_header
from handforhand.sheets.languages import english
from handforhand.sheets.rows import MOST_COLUMNS, Row

_BETWEEN_GAPS: Final = re.compile(r"\S+(?:\s\S+)*")
_AMOUNT: Final = r"[$€£]?\d(?:[\d,.'\u00a0\u202f]*\d)?(?: ?k\b|m\b)?"
_VALUE: Final = re.compile(
    rf"\b{amounts.LEVEL_WORD}\.? ?\d+\b"
    rf"|\b(?:bb )?ante:? {_AMOUNT}"
    rf"|{_AMOUNT}(?: ?/ ?{_AMOUNT}){{1,2}}(?![^\s,;)])"
    rf"|{_AMOUNT} (?:bb )?ante\b(?!:? \d)"
    r"|\d\d?(?::\d\d)? ?[ap]m\b"
    rf"|{times.WITH_UNIT}"
    r"|[^\W\d]{2,}(?: (?!ante\b)[^\W\d]+\b)*:?(?![^\s,;)])"
    r"|[^ \t(),;](?:[^ \t()]*[^ \t(),;])?",
    re.IGNORECASE,
)
_WORD: Final = re.compile(r"(?:\S+ / \S+|\S+)(?: \([^)]*\))?")
_ONE_HEADING: Final = re.compile(
    r"(small|big) blinds?|blind (small|big)|(start|end|running|elapsed|total) time|bb depth"
    r"|level (length|duration|time)"
)
_STARTS_WITH_A_VALUE: Final = re.compile(rf"\W*(?:{amounts.LEVEL_WORD}\.? ?)?\w?\d", re.IGNORECASE)
_BULLET: Final = re.compile(r"^\s*[-*\u2022] (?=\S)")
_LONGEST_LINE: Final = 2 * MOST_COLUMNS  # so that no line has more cells than a row may


def at_gaps(lines: list[str]) -> list[Row]:
    """Two spaces or more end a cell."""
    return [
        _row(number, line, (found.span() for found in _BETWEEN_GAPS.finditer(line)))
        for number, line in enumerate((line.expandtabs() for line in lines), start=1)
    ]


def at_words(lines: list[str]) -> list[Row]:
    """Any space may end a cell, except in what belongs together: `Big blind`, `20 min`."""
    rows = []
    for number, whole in enumerate(lines, start=1):
        line = _BULLET.sub("", whole)
        if len(line) > _LONGEST_LINE:
            row = Row.of(f"row {number}", [line])
        elif _STARTS_WITH_A_VALUE.match(line) or notes.is_titled_a_break(line):
            row = _row(number, line, (found.span() for found in _VALUE.finditer(line)))
            if any(map(notes.is_prose, row.cells[:2])) and _is_timed_break(line):
                row = Row.of(row.place, [line])
        else:
            row = _row(number, line, _heading_spans(line))
            if not _is_mostly_headings(row):
                row = Row.of(row.place, [line])
        rows.append(row)
    return rows


def _is_timed_break(line: str) -> bool:
    return notes.names_a_break(line) and bool(times.lengths_in(line))


def _is_mostly_headings(row: Row) -> bool:
    unknown = sum(heading(cell).role is Role.UNKNOWN for cell in row.cells)
    return is_header(row) and 3 * unknown <= len(row.cells)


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


def _row(number: int, line: str, spans: Iterable[tuple[int, int]]) -> Row:
    ranges = tuple(range(start, stop) for start, stop in spans)
    return Row.of(f"row {number}", (line[span.start : span.stop] for span in ranges), ranges)
