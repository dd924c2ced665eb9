"""What each column holds, going by its heading."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import Final, NamedTuple

from handforhand.engine.units import HOUR, MINUTE, SECOND, Millis
from handforhand.sheets import values
from handforhand.sheets.languages import english
from handforhand.sheets.rows import Row


class Role(Enum):
    LEVEL = auto()
    KIND = auto()  # says whether the row is a level or a break
    SMALL = auto()
    BIG = auto()
    BLINDS = auto()  # both in one cell
    ANTE = auto()
    PAYER = auto()  # of the ante
    LENGTH = auto()
    TIME = auto()  # lengths or a clock: only the values can tell
    START = auto()
    END = auto()
    ELAPSED = auto()
    BREAK = auto()
    ASIDE = auto()  # known, and of no use here
    UNKNOWN = auto()


BLIND_ROLES: Final = frozenset({Role.SMALL, Role.BIG, Role.BLINDS})


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_FILLER: Final = _words("of the in per and d en amount size montant chips s")
_SMALL: Final = _words("small sb sm little")
_BIG: Final = _words("big bb large")
_BLIND: Final = _words("blind blinds value")
_LEVEL: Final = _words("level levels lvl lev lv round rounds rd step")
_NUMBER: Final = _words("# no n nr num number id index")
_LENGTH: Final = _words("duration durations dur length len")
_TIME: Final = _words("time times hour clock timer")
_ELAPSED: Final = _words("elapsed running run total cumulative")
_START: Final = _words("start starts starting begin begins from")
_END: Final = _words("end ends ending finish until to")
_BREAK: Final = _words("break breaks")
_ASIDE: Final = _words(
    "depth profondeur stack stacks average avg ratio cost orbit bbs players note notes comment "
    "comments remark remarks info limit limits stakes bank remaining left day date color colour "
    "increase"
)
_UNITS: Final = (
    (_words("minutes minute mins min mn mm m"), MINUTE),
    (_words("seconds second secs sec ss"), SECOND),
    (_words("hours hour hrs hr hh h"), HOUR),
    (_words("milliseconds millis ms"), 1),
)


class Heading(NamedTuple):
    text: str
    role: Role
    unit: Millis | None = None  # of a bare number
    before_colon: Millis | None = None  # stated as h:mm or mm:ss


@lru_cache(maxsize=1024)
def heading(text: str) -> Heading:
    parted = english(re.sub(r"(?i)\b([sbpg])\.b\b", r"\1b", text))
    parted = re.sub(r"(?<=[a-z])(?=blind|break|time|length|duration)|(?<=bb)(?=ante)", " ", parted)
    words = frozenset(re.findall(r"[a-z]+|\d+|#", parted)) - _FILLER
    if colons := re.search(r"\b(h+|m+):(mm|ss)", parted):
        return Heading(text, _role(words), None, HOUR if colons[2] == "mm" else MINUTE)
    unit = next((unit for names, unit in _UNITS if words & names), None)
    return Heading(text, _role(words), unit)


def headings(header: Row) -> list[Heading]:
    """A column is set aside if another says it better: beside the blinds, `BB` is a depth."""
    found = [heading(cell) for cell in header.cells]
    roles = {each.role for each in found}
    spare = {Role.TIME} if Role.LENGTH in roles else set()
    if Role.BLINDS in roles:
        spare |= {Role.BLINDS} if roles >= BLIND_ROLES else {Role.SMALL, Role.BIG}
    return [each._replace(role=Role.ASIDE) if each.role in spare else each for each in found]


def is_header(row: Row) -> bool:
    """Names the blinds and one thing more, or one blind alone: `Blinds` by itself is a title."""
    roles = [heading(cell).role for cell in row.filled]
    if BLIND_ROLES.isdisjoint(roles) or any(map(values.is_amount, row.filled)):
        return False
    return len(roles) - roles.count(Role.UNKNOWN) > 1 or Role.BIG in roles or Role.SMALL in roles


def _role(words: frozenset[str]) -> Role:
    if not words or len(words) > 6:
        return Role.UNKNOWN
    units = frozenset(word for names, _ in _UNITS for word in words & names)
    if words & _BREAK and words <= _BREAK | _LENGTH | _TIME | _LEVEL | units | {"is", "after"}:
        return Role.BREAK
    if words & {"ante", "antes", "bba"}:
        if words & {"type", "kind", "mode"}:
            return Role.PAYER
        if words & (_ASIDE | _ELAPSED) - {"players"}:
            return Role.ASIDE
        return Role.BLINDS if words & (_SMALL | {"blinds"}) else Role.ANTE
    if (words & _ASIDE and not words & _LENGTH) or words == {"m"}:
        return Role.ASIDE
    if words <= _SMALL | _BIG | _BLIND and words != {"value"}:
        if bool(words & _SMALL) == bool(words & _BIG):
            return Role.BLINDS
        return Role.SMALL if words & _SMALL else Role.BIG
    if words <= _LEVEL | _NUMBER | _BLIND | {"name"} and words != {"value"}:
        return Role.LEVEL
    if words <= {"type", "kind"}:
        return Role.KIND
    about_time = words & (_TIME | _LENGTH | units)
    for role, names in ((Role.START, _START), (Role.END, _END), (Role.ELAPSED, _ELAPSED)):
        if words & names and (about_time or words <= names | _LEVEL | {"at"}):
            return role
    if words & _LENGTH or (about_time and words & _LEVEL):
        return Role.LENGTH
    if words & _TIME:
        return Role.TIME
    return Role.LENGTH if units and words <= units | _BLIND else Role.UNKNOWN
