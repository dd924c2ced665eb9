"""Whether parsed JSON has a message's shape, and if not, where it goes wrong.

Connect's parser would take the last of two that contradict each other, is no help with a wrong
name, and overflows its stack on deeply nested JSON.
"""

import re
from difflib import get_close_matches
from functools import cache
from typing import Any, Final, NamedTuple

from handforhand.views.wire import one_of

# The parser's own refusal of these would not say which field it is about.
_TIMES: Final = {
    "google.protobuf.Duration": (re.compile(r"(-?\d++(?:\.\d{0,9}+)?)\d*(s)"), '"20s" or "0.5s"'),
    "google.protobuf.Timestamp": (
        re.compile(r"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{1,9})?)(Z|[-+]\d\d:\d\d)"),
        '"2027-01-31T19:30:00Z" or "2027-01-31T19:30:00-05:00"',
    ),
}


class _Field(NamedTuple):
    place: str  # its own name, or its oneof's
    is_repeated: bool
    inner: Any  # the descriptor of a message that is written as an object of its fields
    enum: Any
    time: tuple[re.Pattern[str], str] | None  # its form, and examples


def require_shape(said: object, kind: Any, path: str = "") -> None:
    """Raises ValueError. `kind` is a descriptor. A duration is cut to whole nanoseconds."""
    if not isinstance(said, dict):
        raise ValueError(f"{path or 'it'} must be a JSON object")
    fields, taken = _fields_of(kind), dict[str, str]()
    for name, value in said.items():
        where = f"{path}.{name}" if path else name
        if (field := fields.get(name)) is None:
            raise ValueError(f"there is no field {where[:200]!r}: {_instead_of(name[:60], kind)}")
        if value is None:
            continue
        if (first := taken.setdefault(field.place, where)) != where:
            raise ValueError(f"give {first} or {where}, not both")
        if field.time:
            said[name] = _time(value, *field.time, where)
        if not (field.inner or field.enum):
            continue
        if not field.is_repeated:
            _require_value(value, field, where)
        elif not isinstance(value, list):
            raise ValueError(f"{where} must be a JSON array")
        else:
            for index, each in enumerate(value):
                _require_value(each, field, f"{where}[{index}]")


def _require_value(value: object, field: _Field, path: str) -> None:
    if field.inner:
        require_shape(value, field.inner, path)
    elif not (type(value) is int or (isinstance(value, str) and value in _names_in(field.enum))):
        raise ValueError(f"{path} {one_of(field.enum)}")


def _time(value: object, form: re.Pattern[str], examples: str, path: str) -> str:
    if not (isinstance(value, str) and (found := form.fullmatch(value))):
        raise ValueError(f"{path} must be like {examples}")
    return "".join(found.groups())


@cache
def _fields_of(kind: Any) -> dict[str, _Field]:
    fields = {}
    for field in kind.fields:
        inner = field.message_type
        time = _TIMES.get(inner.full_name) if inner else None
        if inner and (inner.file.package == "google.protobuf" or inner.GetOptions().map_entry):
            inner = None
        place = (field.containing_oneof or field).name
        known = _Field(place, field.is_repeated, inner, field.enum_type, time)
        fields[field.name] = fields[field.json_name] = known
    return fields


@cache
def _names_in(enum: Any) -> frozenset[str]:
    return frozenset(each.name for each in enum.values)


def _instead_of(name: str, kind: Any) -> str:
    """In the spelling that the caller seems to use."""
    names = [field.name if "_" in name else field.json_name for field in kind.fields]
    if nearest := get_close_matches(name, names, 1):
        return f"did you mean {nearest[0]!r}?"
    return f"{kind.name} has {', '.join(names) or 'none'}"
