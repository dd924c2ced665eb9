"""Rows from text: separated values, a Markdown table, or columns pasted with spaces."""

import csv
import re
from collections.abc import Iterable
from typing import Final

from handforhand.sheets import headless, spacing
from handforhand.sheets.headings import is_header
from handforhand.sheets.rows import MOST_ROWS, Row, UnreadableSheet, require_few_cells

_ONE_QUOTED_CELL: Final = re.compile(r'"(?:[^"]|"")*"')
_RULE: Final = re.compile(r"[\s|+:]*[-=\u2500-\u257f]{3}[-=\s|+:\u2500-\u257f]*")


def rows(text: str) -> list[Row]:
    """Split in every usual way, and keep the way that looks most like a structure."""
    lines = re.split(r"\r{0,2}\n|\r", text.rstrip("\0\x1a \t\r\n"))
    if len(lines) > MOST_ROWS:
        raise UnreadableSheet(f"there are more than {MOST_ROWS:,} rows")
    if any("\0" in line for line in lines):
        raise UnreadableSheet("this is not text or an xlsx workbook: save it as CSV or xlsx")
    lines = ["" if _RULE.fullmatch(line) else line for line in lines]
    if all(_ONE_QUOTED_CELL.fullmatch(line) for line in lines if line):
        # A spreadsheet that expected another separator saves each line as one cell.
        lines = [line[1:-1].replace('""', '"') for line in lines]
    splits = [_separated(lines, mark) for mark in "\t;," if mark in text]
    splits += [_piped(lines), spacing.at_gaps(lines)]
    best = max(splits, key=_likeness)
    if _likeness(best)[0]:
        return best
    return max(best, spacing.at_words(lines), key=_likeness)


def _likeness(split: list[Row]) -> tuple[bool, int]:
    """Whether there is a header with values beneath it, and how many rows of values there are."""
    require_few_cells(split)
    header = max(filter(is_header, split), key=lambda row: len(row.cells), default=None)
    if header and len(header.cells) > 1:
        filled = sum(len(row.filled) > 1 and headless.has_amounts(row) for row in split)
        if filled:
            return True, filled
    if header:
        return False, sum(len(row.cells) == 1 and headless.has_amounts(row) for row in split)
    return False, sum(map(headless.is_only_values, split))


def _separated(lines: list[str], mark: str) -> list[Row]:
    try:
        reader = csv.reader(
            (line + "\n" for line in lines), delimiter=mark, skipinitialspace=True, strict=True
        )
        found, first_line = [], 1
        for cells in reader:
            found.append(Row.of(f"row {first_line}", cells))
            first_line = reader.line_num + 1
    except csv.Error:  # a stray quote must not swallow the rows after it
        return _numbered(_one_line(line, mark) for line in lines)
    return found


def _one_line(line: str, mark: str) -> list[str]:
    if len(line) > csv.field_size_limit():
        return line.split(mark)
    return next(csv.reader([line], delimiter=mark, skipinitialspace=True))


def _piped(lines: list[str]) -> list[Row]:
    lines = [re.sub("[\u2502\u2503\u2551]", "|", line).strip() for line in lines]
    # A bar at the start is a border only if the header has one; otherwise it ends an empty cell.
    bordered = next((line.startswith("|") for line in lines if "|" in line), False)
    inside = (line.removeprefix("|") if bordered else line for line in lines)
    return _numbered(_one_line(line.replace("\\|", "/"), "|") for line in inside)


def _numbered(split: Iterable[list[str]]) -> list[Row]:
    return [Row.of(f"row {number}", cells) for number, cells in enumerate(split, start=1)]
