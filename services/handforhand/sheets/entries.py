"""A row beneath a header: its cells by what they hold, and the blinds that they give."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from handforhand.engine.rules import Blinds
from handforhand.engine.units import HOUR, MINUTE, Chips, Millis
from handforhand.sheets import notes, values
from handforhand.sheets.headings import BLIND_ROLES, Heading, Role
from handforhand.sheets.languages import plain
from handforhand.sheets.rows import Row, Unclear, UnreadableSheet, quoted


class Cell(NamedTuple):
    place: str
    text: str
    heading: Heading = Heading("", Role.LENGTH)  # of a length that a note gives

    def time(self, unit: Millis = MINUTE, colon: Millis = HOUR, *, clock: bool = False) -> Millis:
        """Units that the heading states come before those given."""
        read = values.moment if clock else values.length
        try:
            return read(self.text, self.heading.unit or unit, self.heading.before_colon or colon)
        except Unclear as cause:
            raise UnreadableSheet(str(cause), self.place) from None

    def ends(self) -> list["Cell"]:
        """The two times of `7:00-7:20`, or the one."""
        texts = re.split(r" ?- ?(?=\d+[:h])", self.text, maxsplit=1)
        return [self._replace(text=text) for text in texts]

    def is_of_day(self) -> bool:
        return values.is_time_of_day(self.text) or len(self.ends()) == 2


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry(Row):
    headings: list[Heading]

    def has(self, role: Role) -> bool:
        return any(each.role is role for each in self.headings)

    def under(self, *roles: Role) -> list[Cell]:
        """The cells that are filled."""
        pairs = zip(self.cells, self.headings, strict=False)
        wanted = ((text, above) for text, above in pairs if text and above.role in roles)
        return [Cell(self.place, _without_remark(text), above) for text, above in wanted]

    def texts(self, *roles: Role) -> list[str]:
        return [cell.text for cell in self.under(*roles)]

    def figures(self, *roles: Role) -> list[Cell]:
        """The cells that hold a number, and no prose."""
        cells = (cell for cell in self.under(*roles) if re.search(r"[1-9]", cell.text))
        return [cell for cell in cells if not notes.is_prose(cell.text)]

    def number(self) -> int | None:
        numbers = map(values.level_number, self.texts(Role.LEVEL))
        return next((number for number in numbers if number is not None), None)

    def has_blinds(self) -> bool:
        try:
            return bool(self._small_and_big())
        except Unclear:
            return False

    def blinds(self) -> Blinds:
        width = len(self.headings)
        if self.spans:
            raise Unclear(
                f"its {len(self.cells)} values do not line up with the {width} "
                "headings: write a dash for each empty cell, and no spaces inside a number"
            )
        if not self.texts(*BLIND_ROLES):
            raise Unclear("there are no blinds")
        if values.is_bare(self.cell(width)) and self._big_blind_beside() != width:
            advice = "name every column, and put quotes round a number that has a comma"
            raise Unclear(f"there are more values than headings: {advice}")
        small, big, ante_with_blinds = self._small_and_big()
        if small > big:
            raise Unclear(f"the small blind {small:,} is above the big blind {big:,}")
        antes = {_ante(text, big) for text in self.texts(Role.ANTE)} | {ante_with_blinds or 0}
        if len(antes - {0}) > 1:
            raise Unclear("there are two different antes: keep one")
        return Blinds(small, big, max(antes))

    def _small_and_big(self) -> tuple[Chips, Chips, Chips | None]:
        ante = None
        if not self.has(Role.BLINDS):  # either blind gives the other
            big = self._only(Role.BIG, "big blind") if self.has(Role.BIG) else 0
            small = self._only(Role.SMALL, "small blind") if self.has(Role.SMALL) else big // 2
            big = big if self.has(Role.BIG) else 2 * small
        elif beside := self._big_blind_beside():
            small = values.chips(self.cell(beside - 1), "small blind")
            big = values.chips(self.cell(beside), "big blind")
        else:
            pairs = set(map(values.blinds, self.texts(Role.BLINDS)))
            if len(pairs) != 1:
                raise Unclear("two columns give blinds" if pairs else "the blinds are missing")
            small, big, ante = pairs.pop()
        if not small or not big:
            raise Unclear("a blind must be at least one chip")
        return small, big, ante

    def _big_blind_beside(self) -> int | None:
        """`Blinds` may be one heading across two columns."""
        for n, above in enumerate(self.headings, start=1):
            across = above.role is Role.BLINDS and not any(h.text for h in self.headings[n : n + 1])
            if across and values.is_chips(self.cell(n - 1)) and self.cell(n):
                return n
        return None

    def _only(self, role: Role, what: str) -> Chips:
        texts = self.texts(role)
        found = {values.chips(text, what) for text in texts}
        if not found:
            raise Unclear(f"the {what} is missing")
        if len(found) > 1:
            raise Unclear(f"two columns give a {what}, {quoted(texts[0])} and {quoted(texts[-1])}")
        return found.pop()


def _without_remark(text: str) -> str:
    """`20 min (registration closes)`, unless the remark is about a break."""
    found = re.fullmatch(r"(\d[^(]*?) ?\((.+)\)", text)
    if not found or re.search(r"\d|bb", plain(found[2])) or notes.names_a_break(found[2]):
        return text
    return found[1] if notes.is_prose(found[2]) else text


def _ante(text: str, big_blind: Chips) -> Chips:
    if values.is_nothing(plain(text)):
        return 0
    if plain(text) in ("bb", "1bb", "1 bb", "bba", "big blind"):
        return big_blind
    return values.chips(re.sub(r"(?i) (\(bba?\)|bba|(bb )?ante|each)$", "", text), "ante")
