"""Blind structures, read from the sheets that directors keep. docs/direct/events.md has the forms.

A file becomes rows (`from_*`), rows go under headings (`layout`), each is found to be a level, a
break or a note (`drafts`), and then timed (`lengths`). Not public: any release may change this.
"""

from contextlib import nullcontext, suppress
from typing import Final, NamedTuple

from handforhand.engine.decoding import decode
from handforhand.engine.rules import AnteKind
from handforhand.engine.structure import Step
from handforhand.engine.units import Chips, Millis
from handforhand.sheets import from_json, from_text, layout, lengths, mistakes, terms
from handforhand.sheets.drafts import Sheet
from handforhand.sheets.rows import MOST_CELLS, Table, UnreadableSheet, quoted, require_at_most
from handforhand.sheets.writing import to_csv

__all__ = ["MOST_BYTES", "Reading", "UnreadableSheet", "read", "to_csv"]

MOST_BYTES: Final = 4 * 2**20
_MOST_TEXT_BYTES: Final = 2**18  # a workbook may hold a logo; text has no such excuse
_NOT_READ: Final = {
    b"%PDF": "a PDF: paste its table into a text file",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file: save it as xlsx or CSV",
    b"{\\rtf": "rich text: save it as plain text",
}


class Reading(NamedTuple):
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
        from handforhand.sheets import from_workbook  # openpyxl is slow to import

        return from_workbook.tables(content)
    decoded = decode(content, UnreadableSheet)
    return from_json.tables(decoded) if from_json.is_json(decoded) else [from_text.table(decoded)]


def _the_structure(tables: list[Table], level_duration: Millis | None) -> Reading:
    tables = [table for table in tables if any(row.cells for row in table.rows)]
    filled = sum(len(row.filled) for table in tables for row in table.rows)
    require_at_most(MOST_CELLS, "filled cells", filled)
    if not tables:
        raise UnreadableSheet("the file is empty")
    ranks = [layout.rank(table.rows) for table in tables]
    best = [table for table, rank in zip(tables, ranks, strict=True) if rank == max(ranks)]
    readings: dict[str, Reading] = {}
    for table in best:  # one of several with no header may be anything
        with nullcontext() if any(ranks) or len(best) == 1 else suppress(UnreadableSheet):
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
    sheet = Sheet(list(titles), warnings)
    last = max((n for n, section in enumerate(sections) if section.has_levels), default=0)
    for n, section in enumerate(sections):
        sheet.add(section.rows, last=n >= last)
        warnings += mistakes.in_headings(section)
    if not sheet.levels or not (first := sheet.levels[0].blinds):
        raise UnreadableSheet("there are no levels under the header", sections[0].header.place)
    steps = lengths.steps(sheet, table.level_duration or level_duration)
    warnings += mistakes.in_steps(sheet, steps)
    ante_kind = terms.ante_kind(sheet)
    stack = terms.starting_stack(table.rows, titles, first.big, warnings)
    return Reading(tuple(steps), ante_kind, stack, tuple(dict.fromkeys(warnings)))
