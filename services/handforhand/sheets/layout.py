"""Finding the header, and straightening tables that are not one row a step under one header."""

from dataclasses import dataclass
from itertools import pairwise, zip_longest

from handforhand.sheets import headless
from handforhand.sheets.columns import Columns
from handforhand.sheets.headings import BLIND_ROLES, Role, heading, is_header
from handforhand.sheets.rows import Row, UnreadableSheet


@dataclass(slots=True)
class Section:
    """A header and the rows beneath it. A long sheet repeats its header on every page."""

    columns: Columns
    rows: list[Row]

    def has_levels(self) -> bool:
        return any(map(self.columns.has_blinds, self.rows))


def has_header(rows: list[Row]) -> bool:
    return any(map(is_header, _straightened(rows)))


def has_levels(rows: list[Row]) -> bool:
    return any(section.has_levels() for section in sections(rows, [])[1])


def sections(rows: list[Row], warnings: list[str]) -> tuple[list[Row], list[Section]]:
    """The title rows, and the rest."""
    rows = _straightened(rows)
    if not any(map(is_header, rows)):
        rows = headless.with_header(rows, warnings)
    titles: list[Row] = []
    found: list[Section] = []
    for row in rows:
        if is_header(row):
            found.append(Section(Columns(row), []))
        elif found:
            found[-1].rows.append(found[-1].columns.lined_up(row))
        else:
            titles.append(row)
    while len(found) > 1 and not found[0].has_levels():  # a title that only looked like a header
        titles += found.pop(0).rows
    return titles, [block for section in found for block in _side_by_side(section)]


def _straightened(rows: list[Row]) -> list[Row]:
    rows = _with_headers_joined(rows)
    if any(map(is_header, rows)):
        return rows
    named = [row for row in rows if len(row.filled) > 2]
    if len(named) > len(Role):
        return rows
    turned = zip_longest(*(row.cells for row in named), fillvalue="")  # levels may run across
    across = [Row.of(f"column {number}", cells) for number, cells in enumerate(turned, start=1)]
    return across if any(map(is_header, across)) else rows


def _with_headers_joined(rows: list[Row]) -> list[Row]:
    """A header may take two rows: `Blinds` above `Small` and `Big`."""
    joined: list[Row] = []
    for row in rows:
        if joined and len(joined[-1].filled) > 1 and _completes(row, joined[-1]):
            pairs = zip_longest(joined.pop().cells, row.cells, fillvalue="")
            row = Row.of(row.place, (f"{upper} {lower}" for upper, lower in pairs))
        joined.append(row)
    return joined


def _completes(lower: Row, upper: Row) -> bool:
    if not lower.cells or lower.spans or not (is_header(upper) or is_header(lower)):
        return False
    roles = {heading(cell).role for cell in upper.filled + lower.filled}
    in_first_column = len(lower.filled) == 1 and lower.cells[0]
    return Role.UNKNOWN not in roles and Role.BREAK not in roles and not in_first_column


def _side_by_side(section: Section) -> list[Section]:
    """To fit one page, the later levels may stand to the right of the earlier."""
    header = section.columns.header
    first = heading(header.filled[0])
    starts = [n for n, cell in enumerate(header.cells) if heading(cell) == first]
    parts = [slice(start, stop) for start, stop in pairwise([*starts, None])]
    roles = ({heading(cell).role for cell in header.cells[part]} for part in parts)
    if len(parts) == 1 or any(map(BLIND_ROLES.isdisjoint, roles)):
        return [section]
    if first.role is not Role.LEVEL:
        cause = "there are blinds side by side, with no level numbers to show their order"
        raise UnreadableSheet(cause, header.place)
    return [
        Section(
            Columns(Row.of(header.place, header.cells[part])),
            [Row.of(row.place, row.cells[part], row.spans[part]) for row in section.rows],
        )
        for part in parts
    ]
