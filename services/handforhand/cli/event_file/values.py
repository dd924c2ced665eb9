"""One value of an event file, as its field needs it."""

import json
import re
from decimal import Decimal
from typing import Any, Final

from google.protobuf.descriptor import FieldDescriptor

from handforhand.cli import amounts
from handforhand.cli.wording import MONEY
from handforhand.engine.declaring import settings_within
from handforhand.engine.refusals import InvalidField
from handforhand.engine.tournament.settings import Settings

WHOLE: Final = 10_000  # basis points

_PERCENT: Final = re.compile(r"\s*([0-9]{1,3}(?:[.,][0-9]{1,2})?)\s*%?\s*")

# The API takes 0 in these for "the default", which nobody who writes `max_count = 0` means.
_NEVER_ZERO: Final = {
    each.name
    for each in settings_within(Settings)
    if each.has_default and each.between and each.between[0] != 0
}


class Written(float):
    """A number that remembers its text, since as money 1.000 is not 1.0."""

    def __init__(self, text: str) -> None:
        self._text = text.replace("_", "")

    def __str__(self) -> str:
        return self._text


def scalar(field: FieldDescriptor, key: str, value: object, currency: str) -> object:
    if field.name in MONEY:
        value = amounts.read(key, typed := _as_typed(key, value), currency)
        if key == "buy_in":
            amounts.warn_if_small_change(key, typed, currency)
    if field.enum_type:
        return _choice(field.enum_type, key, value)
    if field.type == field.TYPE_BOOL:
        if not isinstance(value, bool):
            raise _wrong(key, "true or false", value)
    elif field.type == field.TYPE_STRING:
        if not isinstance(value, str):
            raise _wrong(key, "text in quotes", value)
    else:
        _require_whole(field, key, value)
    return value


def prizes(key: str, value: object, currency: str) -> list[int]:
    """A list of amounts, or one text with all of them."""
    items = [value] if isinstance(value, str) else listed(key, value)
    typed = [_as_typed(key, item) for item in items]
    found = amounts.read_all(
        key, amounts.split(key, *typed) if len(typed) == 1 else typed, currency
    )
    if max(found) >= 2**63:
        raise InvalidField(key, "is far too large")
    return found


def listed(key: str, value: object) -> list[object]:
    if not isinstance(value, list) or not value:
        raise _wrong(key, "a list in square brackets, with something in it", value)
    return value


def basis_points(key: str, percent: object) -> int:
    if isinstance(percent, str) and (typed := _PERCENT.fullmatch(percent)):
        percent = float(typed[1].replace(",", "."))
    if isinstance(percent, int | float) and not isinstance(percent, bool) and 0 < percent <= 100:
        points = Decimal(str(percent)) * 100
        if points == int(points):
            return int(points)
    raise _wrong(key, "from 0.01 to 100, with at most two decimals", percent)


def _as_typed(key: str, amount: object) -> str:
    if isinstance(amount, bool) or not isinstance(amount, int | float | str):
        raise _wrong(key, "an amount", amount)
    return str(amount)


def _require_whole(field: FieldDescriptor, key: str, value: object) -> None:
    if isinstance(value, bool) or not isinstance(value, int):
        raise _wrong(key, "a whole number", value)
    if value < 0:
        raise InvalidField(key, f"cannot be negative, and is {value:,}")
    if value >= 2 ** (31 if field.type == field.TYPE_INT32 else 63):
        raise InvalidField(key, "is far too large")
    if value == 0 and field.name in _NEVER_ZERO:
        raise InvalidField(key, "cannot be 0: leave it out for the default")


def _choice(kind: Any, key: str, value: object) -> int:
    unspecified, *choices = kind.values
    prefix = unspecified.name.removesuffix("UNSPECIFIED")
    numbers: dict[str, int] = {c.name.removeprefix(prefix).lower(): c.number for c in choices}
    name = re.sub("[ -]", "_", str(value).strip().lower())
    if name not in numbers:
        raise _wrong(key, f"one of {', '.join(numbers)}", value)
    return numbers[name]


def _wrong(key: str, wanted: str, value: object) -> InvalidField:
    written = json.dumps(value, default=str, ensure_ascii=False)
    return InvalidField(key, f"must be {wanted}, not {written[:60]}")
