"""Warnings of what can be played as written, but was probably not meant."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import median_low
from typing import Final

from handforhand.engine.rules import Blinds
from handforhand.engine.structure import Level, Step
from handforhand.sheets import notes, values
from handforhand.sheets.drafts import Sheet
from handforhand.sheets.headings import Role
from handforhand.sheets.layout import Section
from handforhand.sheets.rows import quoted

_LEAP: Final = 5  # times over: more likely a stray zero than a plan


def in_headings(section: Section) -> Iterator[str]:
    """A column of numbers under an unknown heading may be the one that is missing."""
    roles = {each.role for each in section.headings}
    if (
        roles & {Role.LENGTH, Role.TIME}
        and roles & {Role.BLINDS, Role.SMALL}
        and Role.ANTE in roles
    ):
        return
    cells = (cell for row in section.rows if row.has_blinds() for cell in row.under(Role.UNKNOWN))
    numbers = (cell for cell in cells if values.is_chips(cell.text) or values.is_length(cell.text))
    for text in filter(None, dict.fromkeys(cell.heading.text for cell in numbers)):
        yield f"{section.header.place}: the heading {quoted(text)} is not known, so it is not read"


def in_steps(sheet: Sheet, steps: list[Step]) -> Iterator[str]:
    pairs = zip(sheet.drafts, steps, strict=True)
    levels = [(draft.row.place, step) for draft, step in pairs if isinstance(step, Level)]
    for (_, before), (place, level) in pairwise([levels[0], *levels]):
        yield from (f"{place}: {mistake}" for mistake in _in_blinds(before.blinds, level.blinds))
    yield from _in_numbering(sheet)
    usual = median_low(level.duration for _, level in levels)
    for place, level in levels:
        if level.duration >= usual * _LEAP or level.duration * _LEAP <= usual:
            lasts, most = values.spoken(level.duration), values.spoken(usual)
            yield f"{place}: the level lasts {lasts}, where most last {most}"
    yield from _in_breaks(sheet)


def _in_blinds(before: Blinds, now: Blinds) -> Iterator[str]:
    old, new = (f"{blinds.small:,}/{blinds.big:,}" for blinds in (before, now))
    if now.big > 3 * now.small:
        yield f"the small blind is under a third of the big blind at {new}"
    if now.ante > 2 * now.big:
        yield f"the ante of {now.ante:,} is over twice the big blind"
    if now.big < before.big or now.small < before.small:
        yield f"the blinds fall from {old} to {new}"
    elif now.big >= before.big * _LEAP:
        yield f"the blinds leap from {old} to {new}"
    elif now.ante < before.ante:
        yield f"the ante falls from {before.ante:,} to {now.ante:,}"


def _in_numbering(sheet: Sheet) -> Iterator[str]:
    """Breaks may be counted with the levels, or apart, or not at all."""
    numbers = [draft.number for draft in sheet.drafts if draft.number is not None]
    counted_together = all(after == before + 1 for before, after in pairwise(numbers))
    levels = [(level.row, level.number) for level in sheet.levels if level.number]
    for (_, before), (row, after) in pairwise(levels):
        if after != before + 1 and not counted_together:
            yield f"{row.place}: level {after} follows level {before}"


def _in_breaks(sheet: Sheet) -> Iterator[str]:
    if not sheet.drafts[0].blinds:
        yield f"{sheet.drafts[0].row.place}: there is a break before the first level"
    for before, draft in pairwise(sheet.drafts):
        if not before.blinds and not draft.blinds:
            yield f"{draft.row.place}: this break follows another"
    if not sheet.drafts[-1].blinds:
        yield f"{sheet.drafts[-1].row.place}: there is a break after the last level"
    for row in sheet.remarks if sheet.drafts == sheet.levels else ():
        if notes.names_a_break(row.text):
            yield f"{row.place}: {quoted(row.text)} adds no break: give each a row and a length"
