"""From a file's bytes to its steps."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Final

from handforhand.engine.decoding import decode
from handforhand.engine.rules import AnteKind
from handforhand.engine.structure import Break, Level, Step
from handforhand.engine.units import Chips, Millis
from handforhand.sheets import json_lists, layout, slips, terms, text, timing
from handforhand.sheets.lines import Sorter
from handforhand.sheets.rows import Table, UnreadableSheet, quoted, require_few_cells

MOST_BYTES: Final = 4 * 2**20
_MOST_TEXT_BYTES: Final = 2**18  # a workbook may hold a logo; text has no such excuse
_NOT_READ: Final = {
    b"%PDF": "a PDF: paste its table into a text file",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file: save it as xlsx or CSV",
    b"{\\rtf": "rich text: save it as plain text",
}


@dataclass(frozen=True, slots=True)
class Reading:
    steps: tuple[Step, ...]
    ante_kind: AnteKind | None
    starting_stack: Chips | None
    warnings: tuple[str, ...] = ()


def read(content: bytes, name: str, level_duration: Millis | None = None) -> Reading:
    """`level_duration` is for levels that the sheet gives no length.

    The content shows what kind of file it is; `name` is only for the message of a refusal.
    """
    try:
        return _the_structure(_tables(content), level_duration)
    except UnreadableSheet as refusal:
        raise UnreadableSheet(refusal.cause, refusal.place, name) from None


def _tables(content: bytes) -> list[Table]:
    for signature, kind in _NOT_READ.items():
        if content.startswith(signature):
            raise UnreadableSheet(f"this is {kind}")
    zipped = content.startswith(b"PK\x03\x04")
    most = MOST_BYTES if zipped else _MOST_TEXT_BYTES
    if len(content) > most:
        raise UnreadableSheet(f"the file is over {most // 1024:,} KB, too large for a structure")
    if zipped:
        from handforhand.sheets import workbook  # openpyxl is slow to import

        return workbook.tables(content)
    decoded = decode(content, UnreadableSheet)
    if json_lists.is_json(decoded):
        return json_lists.tables(decoded)
    return [Table("", text.rows(decoded))]


def _the_structure(tables: list[Table], level_duration: Millis | None) -> Reading:
    tables = [table for table in tables if any(row.cells for row in table.rows)]
    require_few_cells(row for table in tables for row in table.rows)
    if not tables:
        raise UnreadableSheet("the file is empty")
    readings: dict[str, Reading] = {}
    headed = [table for table in tables if layout.has_header(table.rows)]
    for table in [table for table in headed if layout.has_levels(table.rows)] or headed:
        readings[table.title] = _read_table(table, level_duration)
    if not headed and len(tables) > 1:
        for table in tables:
            with suppress(UnreadableSheet):
                readings[table.title] = _read_table(table, level_duration)
    if not readings:
        return _read_table(tables[0], level_duration)
    if len({reading.steps for reading in readings.values()}) > 1:
        titles = " and ".join(map(quoted, readings))
        raise UnreadableSheet(f"there are different structures in {titles}: keep one to a file")
    return next(iter(readings.values()))


def _read_table(table: Table, level_duration: Millis | None) -> Reading:
    warnings: list[str] = []
    titles, sections = layout.sections(table.rows, warnings)
    sorter = Sorter(warnings)
    last = max((n for n, section in enumerate(sections) if section.has_levels()), default=0)
    for n, section in enumerate(sections):
        sorter.sort(section, last=n >= last)
        warnings += slips.in_headings(section)
    lines, remarks = sorter.lines, titles + sorter.notes
    first = next((line.blinds for line in lines if line.blinds), None)
    if not first:
        raise UnreadableSheet(
            "there are no levels under the header", sections[0].columns.header.place
        )
    lengths = timing.durations(lines, remarks, table.level_duration or level_duration, warnings)
    warnings += slips.in_blinds(lines)
    warnings += slips.in_numbering(lines)
    warnings += slips.in_lengths(lines, lengths)
    warnings += slips.in_breaks(lines, remarks)
    steps = (
        Level(line.blinds, length) if line.blinds else Break(length)
        for line, length in zip(lines, lengths, strict=True)
    )
    ante_kind = terms.ante_kind(lines, remarks, warnings)
    stack = terms.starting_stack(table.rows, titles, first.big, warnings)
    return Reading(tuple(steps), ante_kind, stack, tuple(dict.fromkeys(warnings)))
