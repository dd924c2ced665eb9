"""The ids that clients see. Each holds the one above it, so that any id says where to go.

t0123456789abcdef       a tournament       s0123456789abcdef       a standalone table
t0123456789abcdef-3     its table 3
t0123456789abcdef-3-41  hand 41 there      s0123456789abcdef-41    its hand 41
…-41-7                  that hand's turn 7

Each further kind has a first letter of its own: l a series, w a recurrence, p a player's profile,
h a webhook.
"""

import re
import secrets
from functools import cache
from typing import Final

from google.protobuf.descriptor import Descriptor
from google.protobuf.message import Message

from handforhand.engine.refusals import InvalidField, Missing

_NUMBER: Final = "-[1-9][0-9]{0,8}"
_TOURNAMENT: Final = "t[0-9a-f]{16}"
_STANDALONE: Final = "s[0-9a-f]{16}"
_TABLE: Final = f"(?:{_TOURNAMENT}{_NUMBER}|{_STANDALONE})"
_FORMS: Final = {
    "series_id": re.compile("l[0-9a-f]{16}"),
    "recurrence_id": re.compile("w[0-9a-f]{16}"),
    "tournament_id": re.compile(_TOURNAMENT),
    "event_id": re.compile("[a-z][0-9a-f]{16}"),
    "hand_id": re.compile(_TABLE + _NUMBER),
    "turn_id": re.compile(_TABLE + _NUMBER + _NUMBER),
    "table_id": re.compile(_TABLE),
}


class TournamentNotFound(Missing):
    def __init__(self, id: str) -> None:
        super().__init__(f"there is no tournament {id[:60]!r}")


class TableNotFound(Missing):
    def __init__(self, id: str) -> None:
        super().__init__(f"there is no table {id[:60]!r}")


class EventNotFound(Missing):
    def __init__(self, id: str) -> None:
        super().__init__(f"there is no tournament or standalone table {id[:60]!r}")


class HandNotFound(Missing):
    def __init__(self, id: str) -> None:
        super().__init__(f"there is no finished hand {id[:60]!r}")


class SeriesNotFound(Missing):
    def __init__(self, id: str) -> None:
        super().__init__(f"there is no series {id[:60]!r}")


class RecurrenceNotFound(Missing):
    def __init__(self, id: str) -> None:
        super().__init__(f"there is no recurring event {id[:60]!r}")


_NOT_FOUND: Final = {
    "series_id": SeriesNotFound,
    "recurrence_id": RecurrenceNotFound,
    "tournament_id": TournamentNotFound,
    "event_id": EventNotFound,
    "hand_id": HandNotFound,
    "table_id": TableNotFound,
}


def checked(field: str, id: str, called: str = "") -> str:
    if _FORMS[field].fullmatch(id):
        return id
    if not id:
        raise InvalidField(called or field, "is required")
    if field in _NOT_FOUND:
        raise _NOT_FOUND[field](id)
    raise InvalidField(field, "is not one that a prompt gave")


def named_in(request: Message) -> tuple[str, str]:
    """The field that says where a request goes, and its value. Both are empty if it has none."""
    field = _addressing(request.DESCRIPTOR)
    return field, field and getattr(request, field)


@cache
def _addressing(request: Descriptor) -> str:
    fields = request.fields_by_name
    if "role" in fields:  # a token's `event_id` is what it is for, not where it goes
        return ""
    return next((name for name in _FORMS if name in fields), "")


def new_tournament(digest: str | None) -> str:
    """A request that is repeated names the same tournament, by the digest of its request id."""
    return "t" + (digest or secrets.token_hex(8))[:16]


def new_standalone(digest: str | None) -> str:
    return "s" + (digest or secrets.token_hex(8))[:16]


def new_series(digest: str | None) -> str:
    return "l" + (digest or secrets.token_hex(8))[:16]


def new_recurrence(digest: str | None) -> str:
    return "w" + (digest or secrets.token_hex(8))[:16]


def within(parent: str, number: int) -> str:
    """A table in a tournament, a hand at a table, or a turn in a hand. Empty for number 0."""
    return f"{parent}-{number}" if number else ""


def split(id: str) -> tuple[str, int]:
    """The reverse of `within`."""
    parent, _, number = id.rpartition("-")
    return parent, int(number)


def event_of(id: str) -> str:
    return id.partition("-")[0]


def in_tournament(id: str) -> bool:
    return id.startswith("t")


def is_tournament(id: str) -> bool:
    return in_tournament(id) and id == event_of(id)


def is_table(id: str) -> bool:
    return id.startswith("s") or (in_tournament(id) and id != event_of(id))


def for_logs(id: str) -> dict[str, str]:
    """The id and those above it, each under its own name."""
    if id and not id.startswith(("s", "t")):
        return {"event_id": id}
    names = ("tournament_id", "table_id", "hand_id")[0 if in_tournament(id) else 1 :]
    parts = id.split("-")
    return {name: "-".join(parts[: n + 1]) for n, name in enumerate(names[: len(parts)])}
