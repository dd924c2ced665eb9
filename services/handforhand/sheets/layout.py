"""Finding the header, and straightening tables that are not one row a step under one header."""

from collections.abc import Iterable, Iterator
from itertools import pairwise, zip_longest

from handforhand.sheets import missing_header, values
from handforhand.sheets.entries import Entry
from handforhand.sheets.headings import BLIND_ROLES, Role, heading, headings, is_header
from handforhand.sheets.rows import Row, UnreadableSheet, numbered


class Section:
    """A header and the rows beneath it. A long sheet repeats its header on every page."""

    def __init__(self, header: Row, rows: Iterable[Row]) -> None:
        self.header, self.headings = header, headings(header)
        self.rows = [Entry(row.place, row.cells, row.spans, headings=self.headings) for row in rows]
        self.has_levels = any(row.has_blinds() for row in self.rows)


def rank(rows: list[Row]) -> int:
    """Among a file's tables: 2 for a header with levels beneath it, 1 for a header, or else 0."""
    if not any(map(is_header, _straightened(rows))):
        return 0
    return 2 if any(section.has_levels for section in sections(rows, [])[1]) else 1


def sections(rows: list[Row], warnings: list[str]) -> tuple[list[Row], list[Section]]:
    """The title rows, and the rest."""
    rows = _straightened(rows)
    if not any(map(is_header, rows)):
        rows = missing_header.supply(rows, warnings)
    starts = [n for n, row in enumerate(rows) if is_header(row)]
    titles = rows[: starts[0]]
    found = [Section(rows[a], _lined_up(*rows[a:b])) for a, b in pairwise([*starts, len(rows)])]
    while len(found) > 1 and not found[0].has_levels:  # a title that only looked like a header
        titles += found.pop(0).rows
    return titles, [block for section in found for block in _side_by_side(section)]


def _straightened(rows: list[Row]) -> list[Row]:
    """A header may take two rows, `Blinds` above `Small` and `Big`, and levels may run across."""
    joined: list[Row] = []
    for row in rows:
        if joined and len(joined[-1].filled) > 1 and _completes(row, joined[-1]):
            pairs = zip_longest(joined.pop().cells, row.cells, fillvalue="")
            row = Row.of(row.place, map(" ".join, pairs))
        joined.append(row)
    named = [row.cells for row in joined if len(row.filled) > 2]
    if any(map(is_header, joined)) or len(named) > len(Role):
        return joined
    across = numbered(zip_longest(*named, fillvalue=""), "column")
    return across if any(map(is_header, across)) else joined


def _completes(lower: Row, upper: Row) -> bool:
    if not lower.cells or lower.spans or not (is_header(upper) or is_header(lower)):
        return False
    roles = {heading(cell).role for cell in upper.filled + lower.filled}
    in_first_column = len(lower.filled) == 1 and lower.cells[0]
    return Role.UNKNOWN not in roles and Role.BREAK not in roles and not in_first_column


def _lined_up(header: Row, *rows: Row) -> Iterator[Row]:
    """Put cells that only spaces part under their headings. If none can tell, spans remain."""
    roles = [each.role for each in headings(header)]
    for row in rows:
        if not row.spans or len(row.cells) == len(roles):
            yield Row(row.place, row.cells)
        else:
            cells = _by_position(row, header) or _by_count(list(row.cells), roles)
            yield Row.of(row.place, cells) if cells else row


def _by_position(row: Row, header: Row) -> list[str] | None:
    cells = [""] * len(header.cells)
    for text, span in zip(row.cells, row.spans, strict=True):
        overlaps = [over.start < span.stop and span.start < over.stop for over in header.spans]
        if sum(overlaps) != 1 or cells[overlaps.index(True)]:
            return None
        cells[overlaps.index(True)] = text
    return cells


def _by_count(cells: list[str], roles: list[Role]) -> list[str] | None:
    """Notes may be added or left out, and so may an ante if that is evident."""
    needed = max(n for n, role in enumerate(roles, 1) if role not in (Role.ASIDE, Role.UNKNOWN))
    if len(cells) >= needed:
        extra = cells[len(roles) :]
        return None if extra and extra[0][:1].isdigit() else cells
    if len(cells) == needed - 1 and Role.ANTE in roles:
        ante = roles.index(Role.ANTE)
        if ante == len(cells) or values.is_length(cells[ante]):
            return [*cells[:ante], "", *cells[ante:]]
    return None


def _side_by_side(section: Section) -> list[Section]:
    """To fit one page, the later levels may stand to the right of the earlier."""
    header = section.header
    first = heading(header.filled[0])
    starts = [n for n, cell in enumerate(header.cells) if heading(cell) == first]
    parts = [slice(start, stop) for start, stop in pairwise([*starts, None])]
    roles = ({heading(cell).role for cell in header.cells[part]} for part in parts)
    if len(parts) == 1 or any(map(BLIND_ROLES.isdisjoint, roles)):
        return [section]
    if first.role is not Role.LEVEL:
        cause = "there are blinds side by side, with no level numbers to show their order"
        raise UnreadableSheet(cause, header.place)
    whole = [header, *section.rows]
    blocks = ([Row.of(row.place, row.cells[p], row.spans[p]) for row in whole] for p in parts)
    return [Section(block[0], block[1:]) for block in blocks]
