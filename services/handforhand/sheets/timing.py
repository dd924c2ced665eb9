"""How long each step lasts: from a column of lengths, a column of clock times, or a default."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import Final

from handforhand.engine.units import HOUR, MINUTE, SECOND, Millis
from handforhand.sheets import amounts, clocks, notes, times
from handforhand.sheets.columns import Cell
from handforhand.sheets.headings import Role
from handforhand.sheets.lines import Line
from handforhand.sheets.rows import Row, Unclear, UnreadableSheet, at, plain, quoted

_LONGEST_LEVEL: Final[Millis] = 6 * HOUR
_LONGEST_BREAK: Final[Millis] = 24 * HOUR
_MOST_BARE_MINUTES: Final = 240
_OPEN_ENDED: Final = re.compile(
    r"\u221e|until .*|to (the )?(end|finish)|jusqu.*|unlimited|illimite"
)


def durations(
    lines: list[Line], remarks: list[Row], level_duration: Millis | None, warnings: list[str]
) -> list[Millis]:
    if not clocks.time_is_a_clock(lines, warnings):
        lines = [_with_time_as_length(line) for line in lines]
    known = _written(lines, warnings)
    if all(length is None for line, length in zip(lines, known, strict=True) if line.blinds):
        known = clocks.lengths_between(lines, known)
    lengths = _with_defaults(lines, known, remarks, level_duration, warnings)
    for line, length in zip(lines, lengths, strict=True):
        what, longest = ("level", _LONGEST_LEVEL) if line.blinds else ("break", _LONGEST_BREAK)
        if not SECOND <= length <= longest:
            cause = f"a {what} lasts from 1 s to {longest // HOUR} h, not {times.spoken(length)}"
            raise UnreadableSheet(cause, line.place)
    return lengths


def _with_time_as_length(line: Line) -> Line:
    lengths = [cell for cell in line.clocks if cell.heading.role is Role.TIME]
    rest = [cell for cell in line.clocks if cell not in lengths]
    return replace(line, lengths=line.lengths + lengths, clocks=rest)


def _written(lines: list[Line], warnings: list[str]) -> list[Millis | None]:
    unit, before_colon = _bare_unit(lines, warnings), _colon_unit(lines, warnings)
    found: list[Millis | None] = []
    for line in lines:
        cells = [cell for cell in line.lengths if not _is_blank(cell)]
        with at(line.place):
            lengths = {
                times.length(
                    cell.text, cell.heading.unit or unit, cell.heading.before_colon or before_colon
                )
                for cell in cells
            }
            if len(lengths) > 1:
                texts = " and ".join(quoted(cell.text) for cell in cells)
                raise Unclear(f"there is more than one length, {texts}: keep one")
        found.append(lengths.pop() if lengths else None)
    return found


def _is_blank(cell: Cell) -> bool:
    if times.is_bare(cell.text):
        return False
    return amounts.is_nothing(cell.text) or bool(_OPEN_ENDED.fullmatch(plain(cell.text)))


def _bare_unit(lines: list[Line], warnings: list[str]) -> Millis:
    """Minutes, unless no level could be that long: clock apps export seconds or milliseconds."""
    bare = [
        (line, times.length(cell.text, SECOND) // SECOND)
        for line in lines
        for cell in line.lengths
        if line.blinds and cell.heading.unit is None and times.is_bare(cell.text)
    ]
    too_long = [(line, number) for line, number in bare if number > _MOST_BARE_MINUTES]
    if not too_long:
        return MINUTE
    line, number = too_long[0]
    for unit, name in ((1, "milliseconds"), (SECOND, "seconds")):
        if len(too_long) == len(bare) and all(each * unit % MINUTE == 0 for _, each in bare):
            warnings.append(f"{line.place}: {number} is too many minutes, so it is read as {name}")
            return unit
    cause = f"the length {number} may be minutes or seconds: put the unit in the heading"
    raise UnreadableSheet(cause, line.place)


def _colon_unit(lines: list[Line], warnings: list[str]) -> Millis:
    """`0:20` is h:mm and `20:00` is mm:ss; `1:00` follows the rest of its column."""
    leads = [
        (line, cell.text, lead)
        for line in lines
        for cell in line.lengths
        if cell.heading.before_colon is None
        and (lead := times.before_only_colon(cell.text)) is not None
    ]
    in_hours = [text for _, text, lead in leads if lead == 0]
    in_minutes = [(line, text) for line, text, lead in leads if lead >= 3]
    if in_hours and in_minutes:
        line, text = in_minutes[0]
        cause = f"{text!r} looks like mm:ss, but {in_hours[0]!r} like h:mm: write them in minutes"
        raise UnreadableSheet(cause, line.place)
    if leads and not in_hours and not in_minutes:
        line, text, _ = leads[0]
        warnings.append(f"{line.place}: {text!r} is read as hours and minutes")
    return MINUTE if in_minutes else HOUR


def _with_defaults(
    lines: list[Line],
    known: list[Millis | None],
    remarks: list[Row],
    level_duration: Millis | None,
    warnings: list[str],
) -> list[Millis]:
    levels = [n for n, line in enumerate(lines) if line.blinds]
    given = [n for n in levels if known[n] is not None]
    stated, stated_break = notes.stated_level_length(remarks), notes.stated_break_length(remarks)
    if not given and level_duration and stated and stated != level_duration:
        warnings.append(
            f"the sheet speaks of levels of {times.spoken(stated)}, "
            f"but they last {times.spoken(level_duration)} as asked"
        )
    above = {after: before for before, after in pairwise(levels)}
    lengths: list[Millis] = []
    for n, (line, length) in enumerate(zip(lines, known, strict=True)):
        if length is None and not line.blinds:
            length = stated_break
            if length is None:
                raise UnreadableSheet("the break has no length: add one, as in 10 min", line.place)
        elif length is None:
            # A length written once holds for the rest, and a clock cannot time the last level.
            runs_on = given == levels[:1] or (given and n == levels[-1])
            length = lengths[above[n]] if runs_on else level_duration or stated
            if length is None:
                cause = "the level has no length: add a Minutes column, or give --level-minutes"
                raise UnreadableSheet(cause, line.place)
            if given and (not runs_on or above[n] in given):
                warnings.append(f"{line.place}: no length is given; {times.spoken(length)} is used")
        lengths.append(length)
    return lengths
