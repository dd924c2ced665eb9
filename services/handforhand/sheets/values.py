"""Chips, blinds, level numbers and times, as they are written in one cell."""

import re
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Final

from handforhand.engine.units import HOUR, MINUTE, MOST_CHIPS, SECOND, Chips, Millis
from handforhand.sheets.languages import english, in_any, plain, says
from handforhand.sheets.rows import Unclear, quoted

LEVEL_WORD: Final = rf"(?:{in_any('level')}|lvl|lev|lv|l|round|rd)"
_LEVEL_NUMBER: Final = re.compile(rf"(?:{LEVEL_WORD}\.? ?)?#?(\d{{1,4}})(?:[.,]0+)?[.:)]?")
# Chips are whole, so a mark before exactly three figures groups thousands, be it a dot or a comma.
_GROUPED: Final = r"[1-9]\d{0,2}(?P<mark>[,.' ])(?:\d\d,(?=\d\d))*\d{3}(?:(?P=mark)\d{3})*"
_AMOUNT: Final = re.compile(
    rf"(?:t?[$€£] ?|t)?(?P<figures>(?P<whole>{_GROUPED}(?![\d.,]*e)|0|[1-9]\d*)"
    r"(?:(?!(?P=mark))[.,](?P<part>\d+))?)(?P<power>e\+?\d\d?)? ?"
    rf"(?:(?P<scale>[km])(?P<tail>\d\d?)?)? ?(?:[$€£]|{in_any('chips')})?"
)
_ANTE_AFTER_BLINDS: Final = re.compile(
    r",? ?(?:[(+] ?(?:(?:bb )?antes?:? ?)?|(?:bb )?antes?:? ?|bba:? ?)"
    r"(?P<ante>\d[\d,.' km]*?)(?: ?(?:bb )?ante| ?bba)?\)?$"
)
_DATE: Final = re.compile(r"\d\d?-[a-z]{3,4}\.?|[a-z]{3,4}-\d\d|\d{4}-\d\d-\d\d")
_SCALES: Final = {None: 1, "k": 1000, "m": 1_000_000}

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
WITH_COLONS: Final = re.compile(rf"(\d{{1,3}}):([0-5]\d)(?::([0-5]\d))?(?: ?{_MINUTES})?")
_TIME_OF_DAY: Final = re.compile(r"(\d\d?)(?:[:.h]([0-5]\d)(?::[0-5]\d)?)? ?([ap])\.?m?\.?")

is_nothing = says(r"^(-*|/|x|0+([.,]0+)?|n/?a|no|none|null|nil|false|no antes?)$")
is_bare = says(rf"^{_NUMBER}$", str)
is_length = says(rf"^(?:{WITH_UNIT}|{WITH_COLONS.pattern})$", plain)  # and so cannot be chips
is_time = says(rf"^(?:{_NUMBER}|{WITH_UNIT}|{WITH_COLONS.pattern})$", plain)  # bare, or a length
is_time_of_day = says(rf"^{_TIME_OF_DAY.pattern}$", plain)


def level_number(text: str) -> int | None:
    found = _LEVEL_NUMBER.fullmatch(plain(text))
    return int(found[1]) if found else None


def chips(text: str, what: str = "amount") -> Chips:
    if not (found := _AMOUNT.fullmatch(plain(text))):
        raise Unclear(f"the {what} {quoted(text)} is not a number of chips")
    if found["scale"] and re.fullmatch(r"\d+[.,]\d{3}", found["figures"]):
        raise Unclear(f"the {what} {quoted(text)} may be a decimal or not: write it in full")
    whole, part = re.sub(r"\D", "", found["whole"]), found["part"] or found["tail"] or "0"
    amount = Decimal(f"{whole}.{part}{found['power'] or ''}") * _SCALES[found["scale"]]
    if amount > MOST_CHIPS:
        raise Unclear(f"the {what} {quoted(text)} is more than {MOST_CHIPS:,}")
    if amount % 1:
        raise Unclear(f"the {what} {quoted(text)} is not a whole number of chips")
    return int(amount)


def blinds(text: str) -> tuple[Chips, Chips, Chips | None]:
    """`25/50`, `25-50`, or with an ante: `25/50/50`, `25/50 (50)`, `25/50 ante 50`."""
    if _DATE.fullmatch(plain(text)):
        raise Unclear(f"the blinds have become a date, {quoted(text)}: format the column as text")
    pair, ante = text, None
    if noted := _ANTE_AFTER_BLINDS.search(plain(text)):
        pair, ante = text[: noted.start()], noted["ante"]
    parts = [part.strip() for part in re.split(r"[/\\]" if "/" in pair else r"[-\\]", pair)]
    if len(parts) == 3 and ante is None:
        ante = parts.pop()
    if len(parts) != 2:
        raise Unclear(f"the blinds {quoted(text)} are not a small and a big blind, as in 25/50")
    small, big = _small_beside(*parts), chips(parts[1], "big blind")
    if ante is None:
        return small, big, None
    return small, big, 0 if is_nothing(ante) else chips(ante, "ante")


def is_chips(text: str) -> bool:
    with suppress(Unclear):
        chips(text)
        return True
    return False


def is_blinds(text: str) -> bool:
    with suppress(Unclear):
        small, big, _ = blinds(text)
        return 0 < small <= big
    return False


def is_amount(text: str) -> bool:
    return is_chips(text) or is_blinds(text)


def _small_beside(small: str, big: str) -> Chips:
    """In `1.5/3k` the k belongs to both; in `500/1k` it cannot."""
    if big.endswith(("k", "K", "m", "M")):
        with suppress(Unclear):
            if (scaled := chips(small + big[-1])) <= chips(big):
                return scaled
    return chips(small, "small blind")


def length(text: str, unit: Millis = MINUTE, before_colon: Millis = HOUR) -> Millis:
    """`unit` is that of a bare number, and `before_colon` that of the 1 in `1:30`."""
    written = plain(text)
    if re.fullmatch(_NUMBER, written):
        exact = _number(written) * unit
    elif found := _WITH_UNIT.fullmatch(written):
        units = {"h": HOUR, "hm": MINUTE, "m": MINUTE, "ms": SECOND, "s": SECOND}
        exact = sum((_number(found[name] or "0") * units[name] for name in units), Fraction())
    elif found := WITH_COLONS.fullmatch(written):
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
    if is_time(text):
        return length(text, unit, before_colon)
    raise Unclear(f"{quoted(text)} is not a time, such as 19:30 or 7:30 pm")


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
    thousands = re.fullmatch(r"[1-9]\d{0,2},\d{3}", text)
    return Fraction(text.replace(",", "" if thousands else "."))
