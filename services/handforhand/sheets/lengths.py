"""How long each step lasts: from a column of lengths, a timetable, or a default."""

import re
from itertools import pairwise
from typing import Final

from handforhand.engine.structure import Break, Level, Step
from handforhand.engine.units import HOUR, MINUTE, SECOND, Millis
from handforhand.sheets import terms, values
from handforhand.sheets.drafts import Draft, Sheet
from handforhand.sheets.entries import Cell
from handforhand.sheets.headings import Role
from handforhand.sheets.languages import plain, says
from handforhand.sheets.rows import UnreadableSheet, quoted
from handforhand.sheets.values import spoken

_LONGEST_LEVEL: Final[Millis] = 6 * HOUR
_LONGEST_BREAK: Final[Millis] = 24 * HOUR
_MOST_BARE_MINUTES: Final = 240
_HALF_DAY: Final[Millis] = 12 * HOUR
_LATEST_FIRST_END: Final[Millis] = 3 * HOUR  # anything later is a time of day
_is_endless = says(r"^(\u221e|until .*|to (the )?(end|finish)|jusqu.*|unlimited|illimite)$", plain)


def steps(sheet: Sheet, asked: Millis | None) -> list[Step]:
    """The length that was `asked` for goes to levels that the sheet gives none."""
    is_a_clock = _time_is_a_clock(sheet.drafts, sheet.warnings)
    roles = {Role.LENGTH, Role.BREAK} if is_a_clock else {Role.LENGTH, Role.BREAK, Role.TIME}
    unit = _bare_unit(_cells(sheet.levels, roles), sheet.warnings)
    colon = _colon_unit(_cells(sheet.drafts, roles), sheet.warnings)
    for draft in sheet.drafts:
        draft.duration = _written(_cells([draft], roles), unit, colon)
        draft.times = [cell for cell in draft.times if cell.heading.role not in roles]
    if all(level.duration is None for level in sheet.levels):
        _from_the_clock(sheet.drafts)
    return list(map(_step, sheet.drafts, _with_defaults(sheet, asked)))


def _cells(drafts: list[Draft], roles: set[Role]) -> list[Cell]:
    """Those that say something: a dash does not, but a zero does."""
    cells = (cell for draft in drafts for cell in draft.times if cell.heading.role in roles)
    return [cell for cell in cells if values.is_bare(cell.text) or not values.is_nothing(cell.text)]


def _step(draft: Draft, length: Millis) -> Step:
    what, longest = ("level", _LONGEST_LEVEL) if draft.blinds else ("break", _LONGEST_BREAK)
    if not SECOND <= length <= longest:
        cause = f"a {what} lasts from 1 s to {longest // HOUR} h, not {spoken(length)}"
        raise UnreadableSheet(cause, draft.row.place)
    return Level(draft.blinds, length) if draft.blinds else Break(length)


def _written(cells: list[Cell], unit: Millis, before_colon: Millis) -> Millis | None:
    cells = [cell for cell in cells if not _is_endless(cell.text)]
    lengths = {cell.time(unit, before_colon) for cell in cells}
    if len(lengths) > 1:
        texts = " and ".join(quoted(cell.text) for cell in cells)
        raise UnreadableSheet(f"there is more than one length, {texts}: keep one", cells[0].place)
    return min(lengths, default=None)


def _bare_unit(cells: list[Cell], warnings: list[str]) -> Millis:
    """Minutes, unless no level could be that long: clock apps export seconds or milliseconds."""
    unitless = (cell for cell in cells if not cell.heading.unit and values.is_bare(cell.text))
    bare = [(cell.place, values.length(cell.text, SECOND) // SECOND) for cell in unitless]
    too_long = [(place, number) for place, number in bare if number > _MOST_BARE_MINUTES]
    if not too_long:
        return MINUTE
    place, number = too_long[0]
    for unit, name in ((1, "milliseconds"), (SECOND, "seconds")):
        if too_long == bare and all(each * unit % MINUTE == 0 for _, each in bare):
            warnings.append(f"{place}: {number} is too many minutes, so it is read as {name}")
            return unit
    cause = f"the length {number} may be minutes or seconds: put the unit in the heading"
    raise UnreadableSheet(cause, place)


def _colon_unit(cells: list[Cell], warnings: list[str]) -> Millis:
    """`0:20` is h:mm and `20:00` is mm:ss; `1:00` follows the rest of its column."""
    unstated = (cell for cell in cells if not cell.heading.before_colon)
    matches = ((cell, values.WITH_COLONS.fullmatch(plain(cell.text))) for cell in unstated)
    leads = {cell: int(found[1]) for cell, found in matches if found and not found[3]}
    hours = next((cell for cell in leads if leads[cell] == 0), None)
    minutes = next((cell for cell in leads if leads[cell] >= 3), None)
    if hours and minutes:
        cause = f"{minutes.text!r} looks like mm:ss, but {hours.text!r} like h:mm"
        raise UnreadableSheet(f"{cause}: write them in minutes", minutes.place)
    if not hours and not minutes and (first := next(iter(leads), None)):
        warnings.append(f"{first.place}: {first.text!r} is read as hours and minutes")
    return MINUTE if minutes else HOUR


def _with_defaults(sheet: Sheet, asked: Millis | None) -> list[Millis]:
    given = [level for level in sheet.levels if level.duration is not None]
    stated, stated_break = terms.level_length(sheet.remarks), terms.break_length(sheet.remarks)
    if not given and asked and stated and stated != asked:
        said = f"the sheet speaks of levels of {spoken(stated)}"
        sheet.warnings.append(f"{said}, but they last {spoken(asked)} as asked")
    lengths: list[Millis] = []
    above = 0  # the index of the level before
    for n, draft in enumerate(sheet.drafts):
        length, place = draft.duration, draft.row.place
        if length is None and not draft.blinds:
            if (length := stated_break) is None:
                raise UnreadableSheet("the break has no length: add one, as in 10 min", place)
        elif length is None:
            # A length written once holds for the rest, and a clock cannot time the last level.
            runs_on = given == sheet.levels[:1] or (given and draft is sheet.levels[-1])
            if (length := lengths[above] if runs_on else asked or stated) is None:
                cause = "the level has no length: add a Minutes column, or give --level-minutes"
                raise UnreadableSheet(cause, place)
            if given and (not runs_on or sheet.drafts[above].duration is not None):
                sheet.warnings.append(f"{place}: no length is given; {spoken(length)} is used")
        lengths.append(length)
        above = n if draft.blinds else above
    return lengths


def _time_is_a_clock(drafts: list[Draft], warnings: list[str]) -> bool:
    """Whether a column headed `Time` runs on from row to row, and so does not hold lengths."""
    cells = [cell for draft in drafts if (cell := draft.clock(Role.TIME))]
    texts = [cell.text for cell in cells]
    if any(map(Cell.is_of_day, cells)):
        return True
    if len(texts) < 2 or not all(map(values.is_time, texts)):
        return False
    moments = [values.moment(text) for text in texts]
    if not moments[0]:
        return True
    on_the_clock = all(re.search(r"\d ?[:h]", text) for text in texts)
    gaps = [after - before for before, after in pairwise(moments)]
    if on_the_clock and moments[0] > _LATEST_FIRST_END:
        runs_on = all(0 < gap % _HALF_DAY < _LATEST_FIRST_END for gap in gaps)
        if runs_on and not any(moment % HOUR for moment in moments):
            cause = "the times may be lengths or times of day: head them Length or Start"
            raise UnreadableSheet(cause, cells[0].place)
        return runs_on
    if min(gaps) <= 0 or len(texts) < 3 or (len(texts) == 3 and gaps[0] != moments[0]):
        return False
    if len(texts) == 3 and not on_the_clock:
        cause = "the times may be lengths or a running total: head them Length or Elapsed"
        raise UnreadableSheet(cause, cells[0].place)
    warnings.append(f"{cells[0].place}: the times keep rising, so they are read as a running total")
    return True


def _from_the_clock(drafts: list[Draft]) -> None:
    """The durations that the clock shows. A break with no time of its own takes it from a gap."""
    for (first, start), (after, end) in pairwise(_starts(drafts).items()):
        gap = end - start if end >= start else (end - start) % _HALF_DAY
        unknown = [draft for draft in drafts[first:after] if draft.duration is None]
        if len(unknown) > 1:
            raise UnreadableSheet("there is neither a time nor a length", unknown[-1].row.place)
        if unknown:
            unknown[0].duration = gap - sum(draft.duration or 0 for draft in drafts[first:after])
    for draft in drafts:
        if cell := draft.clock(Role.START) or draft.clock(Role.TIME):
            ends = cell.ends()
            if last := ends[1] if len(ends) == 2 else draft.clock(Role.END):
                start, end = ends[0].time(clock=True), last.time(clock=True)
                draft.duration = (end - start) % _HALF_DAY


def _starts(drafts: list[Draft]) -> dict[int, Millis]:
    """When each step starts, by its index; one past the last is when that ends."""
    for role in (Role.START, Role.ELAPSED, Role.TIME, Role.END):
        cells = {n: cell for n, draft in enumerate(drafts) if (cell := draft.clock(role))}
        if not cells:
            continue
        moments = {n: cell.ends()[0].time(clock=True) for n, cell in cells.items()}
        first = moments[min(moments)]
        of_day = first > _LATEST_FIRST_END or any(map(Cell.is_of_day, cells.values()))
        if role is Role.START or not first or (role is Role.TIME and of_day):
            return moments
        if of_day and role is Role.ELAPSED:
            cause = "the running time may be h:mm or mm:ss: say which in its heading"
            raise UnreadableSheet(cause, cells[min(cells)].place)
        return ({} if of_day else {0: 0}) | {n + 1: moment for n, moment in moments.items()}
    return {}
