"""Lengths of time, and times of day, as they are written in one cell."""

import re
from fractions import Fraction
from typing import Final

from handforhand.engine.units import HOUR, MINUTE, SECOND, Millis
from handforhand.sheets.languages import english, in_any
from handforhand.sheets.rows import Unclear, plain, quoted

_NUMBER: Final = r"\d{1,9}(?:[.,]\d{1,20})?"
_HOURS: Final = rf"(?:{in_any('hours', 'hour')}|hrs?|h)(?![a-z])\.?"
_MINUTES: Final = rf"(?:(?:{in_any('minutes')}|minute|mins?|mns?|m)(?![a-z])\.?|'(?![\w']))"
_SECONDS: Final = rf"(?:{in_any('seconds')}|second|secs?|s)(?![a-z])\.?"
WITH_UNIT: Final = (
    rf"(?<![\d.,:/])(?:(?P<h>{_NUMBER})[ -]?{_HOURS}(?: ?(?P<hm>\d\d?)(?!\d)(?: ?{_MINUTES})?)?"
    rf"|(?P<m>{_NUMBER})[ -]?{_MINUTES}(?: ?(?P<ms>\d\d?) ?{_SECONDS})?"
    rf"|(?P<s>{_NUMBER})[ -]?{_SECONDS})"
)
_WITH_UNIT: Final = re.compile(WITH_UNIT)
_WITH_COLONS: Final = re.compile(rf"(\d{{1,3}}):([0-5]\d)(?::([0-5]\d))?(?: ?{_MINUTES})?")
_TIME_OF_DAY: Final = re.compile(
    r"(\d\d?)(?:[:.h]([0-5]\d)(?::[0-5]\d)?)? ?([ap])\.?m?\.?",
)


def length(text: str, unit: Millis = MINUTE, before_colon: Millis = HOUR) -> Millis:
    """`unit` is that of a bare number, and `before_colon` that of the 1 in `1:30`."""
    written = plain(text)
    if re.fullmatch(_NUMBER, written):
        exact = _number(written) * unit
    elif found := _WITH_UNIT.fullmatch(written):
        units = {"h": HOUR, "hm": MINUTE, "m": MINUTE, "ms": SECOND, "s": SECOND}
        exact = sum((_number(found[name] or "0") * units[name] for name in units), Fraction())
    elif found := _WITH_COLONS.fullmatch(written):
        first = HOUR if found[3] else before_colon
        return int(found[1]) * first + int(found[2]) * first // 60 + int(found[3] or 0) * SECOND
    else:
        raise Unclear(f"the length {quoted(text)} is not a length of time, such as 20 or 20 min")
    return round(exact / SECOND) * SECOND


def moment(text: str, unit: Millis = MINUTE, before_colon: Millis = HOUR) -> Millis:
    """A time of day or a running time, counted from midnight or from the start."""
    if found := _TIME_OF_DAY.fullmatch(plain(text)):
        hour = int(found[1]) % 12 + (12 if found[3] == "p" else 0)
        return hour * HOUR + int(found[2] or 0) * MINUTE
    if is_bare(text) or is_length(text):
        return length(text, unit, before_colon)
    raise Unclear(f"{quoted(text)} is not a time, such as 19:30 or 7:30 pm")


def is_bare(text: str) -> bool:
    return bool(re.fullmatch(_NUMBER, text))


def is_length(text: str) -> bool:
    """Whether it shows by itself that it is a time, and not chips."""
    return bool(_WITH_UNIT.fullmatch(plain(text)) or _WITH_COLONS.fullmatch(plain(text)))


def is_time_of_day(text: str) -> bool:
    return bool(_TIME_OF_DAY.fullmatch(plain(text)))


def before_only_colon(text: str) -> int | None:
    """The 20 of `20:00`, which may be hours or minutes."""
    found = _WITH_COLONS.fullmatch(plain(text))
    return int(found[1]) if found and not found[3] else None


def lengths_in(note: str) -> list[str]:
    """The lengths that a note gives. `Remove the 25s`, `at 21h30` and `after 2 hours` give none."""
    written = english(note)
    return [
        found[0]
        for found in _WITH_UNIT.finditer(written)
        if not re.fullmatch(r"\d+s\.?", found[0])
        and _number(found["h"] or "0") < 6
        and not re.search(r"\b(after|until|at|remove) $", written[: found.start()])
    ]


def spoken(duration: Millis) -> str:
    minutes, rest = divmod(duration, MINUTE)
    return f"{duration // SECOND:,} s" if rest else f"{minutes:,} min"


def _number(text: str) -> Fraction:
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        return Fraction(text.replace(",", ""))
    return Fraction(text.replace(",", "."))
