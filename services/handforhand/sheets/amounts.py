"""Chips, blinds and level numbers as they are written in one cell."""

import re
from contextlib import suppress
from decimal import Decimal
from typing import Final

from handforhand.engine.units import MOST_CHIPS, Chips
from handforhand.sheets.languages import english, in_any
from handforhand.sheets.rows import Unclear, plain, quoted

LEVEL_WORD: Final = rf"(?:{in_any('level')}|lvl|lev|lv|l|round|rd)"

_NOTHING: Final = re.compile(r"-*|/|x|0+([.,]0+)?|n/?a|no|none|null|nil|false|no antes?")
_LEVEL_NUMBER: Final = re.compile(rf"(?:{LEVEL_WORD}\.? ?)?#?(\d{{1,4}})(?:[.,]0+)?[.:)]?")
_AMOUNT: Final = re.compile(
    r"(?:t?[$€£] ?|t)?(?P<figures>\d(?:[\d,.' ]*\d)?)(?P<power>e\+?\d\d?)? ?"
    r"(?:(?P<scale>[km])(?P<tail>\d{1,2})?)? ?"
    rf"(?:[$€£]|{in_any('chips')})?"
)
# Chips are whole, so a mark before exactly three figures groups thousands, be it a dot or a comma.
_GROUPED: Final = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<mark>[,.' ])(?:\d\d,(?=\d\d))*\d{3}(?:(?P=mark)\d{3})*)"
    r"(?:(?!(?P=mark))[.,](?P<part>\d+))?"
)
_UNGROUPED: Final = re.compile(r"(?P<whole>0|[1-9]\d*)(?:[.,](?P<part>\d+))?")
_ANTE_AFTER_BLINDS: Final = re.compile(
    r",? ?(?:[(+] ?(?:(?:bb )?antes?:? ?)?|(?:bb )?antes?:? ?|bba:? ?)"
    r"(?P<ante>\d[\d,.' km]*?)(?: ?(?:bb )?ante| ?bba)?\)?$"
)
_DATE: Final = re.compile(r"\d\d?-[a-z]{3,4}\.?|[a-z]{3,4}-\d\d|\d{4}-\d\d-\d\d")
_SCALES: Final = {None: 1, "k": 1000, "m": 1_000_000}


def is_nothing(text: str) -> bool:
    return bool(_NOTHING.fullmatch(english(text)))


def level_number(text: str) -> int | None:
    found = _LEVEL_NUMBER.fullmatch(plain(text))
    return int(found[1]) if found else None


def chips(text: str, what: str = "amount") -> Chips:
    found = _AMOUNT.fullmatch(plain(text))
    figures = found and (
        (not found["power"] and _GROUPED.fullmatch(found["figures"]))
        or _UNGROUPED.fullmatch(found["figures"])
    )
    if not found or not figures:
        raise Unclear(f"the {what} {quoted(text)} is not a number of chips")
    if found["scale"] and re.fullmatch(r"\d+[.,]\d{3}", found["figures"]):
        raise Unclear(f"the {what} {quoted(text)} may be a decimal or not: write it in full")
    whole = re.sub(r"\D", "", figures["whole"])
    part = figures["part"] or found["tail"] or "0"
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
    small, big = parts
    small_blind, big_blind = _small_beside(small, big), chips(big, "big blind")
    if ante is None:
        return small_blind, big_blind, None
    return small_blind, big_blind, 0 if is_nothing(ante) else chips(ante, "ante")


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


def _small_beside(small: str, big: str) -> Chips:
    """In `1.5/3k` the k belongs to both; in `500/1k` it cannot."""
    if big.endswith(("k", "K", "m", "M")):
        with suppress(Unclear):
            scaled = chips(small + big[-1])
            if scaled <= chips(big):
                return scaled
    return chips(small, "small blind")
