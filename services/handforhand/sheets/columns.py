"""Finding a row's cells by what they hold."""

import re
from dataclasses import dataclass, replace

from handforhand.engine.rules import Blinds
from handforhand.engine.units import Chips
from handforhand.sheets import amounts, notes, times
from handforhand.sheets.headings import BLIND_ROLES, Heading, Role, heading
from handforhand.sheets.rows import Row, Unclear, plain, quoted


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    heading: Heading


class Columns:
    def __init__(self, header: Row) -> None:
        self.header = header
        self.headings = [heading(cell) for cell in header.cells]
        self.width = len(header.cells)
        if self.has(Role.SMALL) and self.has(Role.BIG):
            self._set_aside(Role.BLINDS)
        elif self.has(Role.BLINDS):
            self._set_aside(Role.BIG)  # beside the blinds, it is the depth of a stack
            self._set_aside(Role.SMALL)
        if self.has(Role.LENGTH):
            self._set_aside(Role.TIME)

    def has(self, role: Role) -> bool:
        return any(each.role is role for each in self.headings)

    def cells(self, row: Row, *roles: Role) -> list[Cell]:
        """Those that are filled."""
        pairs = zip(row.cells, self.headings, strict=False)
        return [
            Cell(_without_remark(text), above)
            for text, above in pairs
            if text and above.role in roles
        ]

    def texts(self, row: Row, *roles: Role) -> list[str]:
        return [cell.text for cell in self.cells(row, *roles)]

    def blind_texts(self, row: Row) -> list[str]:
        return self.texts(row, *BLIND_ROLES)

    def number(self, row: Row) -> int | None:
        numbers = (amounts.level_number(text) for text in self.texts(row, Role.LEVEL))
        return next((number for number in numbers if number is not None), None)

    def has_blinds(self, row: Row) -> bool:
        try:
            self._small_and_big(row)
        except Unclear:
            return False
        return True

    def blinds(self, row: Row) -> Blinds:
        if row.spans:
            raise Unclear(
                f"its {len(row.cells)} values do not line up with the {self.width} "
                "headings: write a dash for each empty cell, and no spaces inside a number"
            )
        if not self.blind_texts(row):
            raise Unclear("there are no blinds")
        if times.is_bare(row.cell(self.width)) and self._big_blind_beside(row) != self.width:
            raise Unclear(
                "there are more values than headings: name every column, "
                "and put quotes round a number that has a comma"
            )
        small, big, ante_with_blinds = self._small_and_big(row)
        if small > big:
            raise Unclear(f"the small blind {small:,} is above the big blind {big:,}")
        antes = {_ante(text, big) for text in self.texts(row, Role.ANTE)} | {ante_with_blinds or 0}
        if len(antes - {0}) > 1:
            raise Unclear("there are two different antes: keep one")
        return Blinds(small, big, max(antes))

    def about_ante(self, row: Row) -> list[str]:
        """The words that may say who pays it."""
        pairs = zip(self.headings, row.cells, strict=False)
        return [
            f"{above.text}: {text}"
            for above, text in pairs
            if above.role in (Role.ANTE, Role.PAYER, Role.BLINDS) and not amounts.is_nothing(text)
        ]

    def lined_up(self, row: Row) -> Row:
        """Put cells that only spaces part under their headings. If none can tell, spans remain."""
        if not row.spans:
            return row
        if len(row.cells) == self.width:
            return replace(row, spans=())
        cells = self._by_position(row) or self._by_count(row)
        return Row.of(row.place, cells) if cells else row

    def _by_position(self, row: Row) -> list[str] | None:
        cells = [""] * self.width
        for text, span in zip(row.cells, row.spans, strict=True):
            above = [
                column
                for column, over in enumerate(self.header.spans)
                if over.start < span.stop and span.start < over.stop
            ]
            if len(above) != 1 or cells[above[0]]:
                return None
            cells[above[0]] = text
        return cells

    def _by_count(self, row: Row) -> list[str] | None:
        """Notes may be added or left out, and so may an ante if that is evident."""
        roles = [each.role for each in self.headings]
        while roles[-1] in (Role.ASIDE, Role.UNKNOWN):
            roles.pop()
        cells = list(row.cells)
        if len(cells) >= len(roles):
            extra = cells[self.width :]
            return None if extra and extra[0][:1].isdigit() else cells
        if len(cells) == len(roles) - 1 and Role.ANTE in roles:
            ante = roles.index(Role.ANTE)
            if ante == len(cells) or times.is_length(cells[ante]):
                return [*cells[:ante], "", *cells[ante:]]
        return None

    def _small_and_big(self, row: Row) -> tuple[Chips, Chips, Chips | None]:
        ante = None
        if not self.has(Role.BLINDS):
            big = self._only(row, Role.BIG, "big blind") if self.has(Role.BIG) else None
            if self.has(Role.SMALL):
                small = self._only(row, Role.SMALL, "small blind")
            else:
                small = (big or 0) // 2
            big = 2 * small if big is None else big
        elif beside := self._big_blind_beside(row):
            small = amounts.chips(row.cell(beside - 1), "small blind")
            big = amounts.chips(row.cell(beside), "big blind")
        else:
            pairs = {amounts.blinds(text) for text in self.texts(row, Role.BLINDS)}
            if len(pairs) != 1:
                raise Unclear("two columns give blinds" if pairs else "the blinds are missing")
            small, big, ante = pairs.pop()
        if not small or not big:
            raise Unclear("a blind must be at least one chip")
        return small, big, ante

    def _big_blind_beside(self, row: Row) -> int | None:
        """`Blinds` may be one heading across two columns."""
        for column, above in enumerate(self.headings):
            across = above.role is Role.BLINDS and not self.header.cell(column + 1)
            if across and amounts.is_chips(row.cell(column)) and row.cell(column + 1):
                return column + 1
        return None

    def _only(self, row: Row, role: Role, what: str) -> Chips:
        texts = self.texts(row, role)
        found = {amounts.chips(text, what) for text in texts}
        if not found:
            raise Unclear(f"the {what} is missing")
        if len(found) > 1:
            raise Unclear(f"two columns give a {what}, {quoted(texts[0])} and {quoted(texts[-1])}")
        return found.pop()

    def _set_aside(self, role: Role) -> None:
        self.headings = [
            replace(each, role=Role.ASIDE) if each.role is role else each for each in self.headings
        ]


def _without_remark(text: str) -> str:
    """`20 min (registration closes)`, unless the remark is about a break."""
    found = re.fullmatch(r"(\d[^(]*?) ?\((.+)\)", text)
    if found and notes.is_prose(found[2]) and not re.search(r"\d|bb", plain(found[2])):
        return text if notes.names_a_break(found[2]) else found[1]
    return text


def _ante(text: str, big_blind: Chips) -> Chips:
    written = plain(text)
    if amounts.is_nothing(written):
        return 0
    if written in ("bb", "1bb", "1 bb", "bba", "big blind"):
        return big_blind
    return amounts.chips(re.sub(r"(?i) (\(bba?\)|bba|(bb )?ante|each)$", "", text), "ante")
