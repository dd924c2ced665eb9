"""Times, enums and cards as protobuf has them."""

from collections.abc import Container, Iterable
from enum import Enum
from functools import cache
from typing import Any, Final, TypeVar

from google.protobuf.duration_pb2 import Duration
from google.protobuf.message import Message
from google.protobuf.timestamp_pb2 import Timestamp

from handforhand.engine.cards import NAMES, Card
from handforhand.engine.refusals import InvalidField
from handforhand.engine.units import Millis
from handforhand.records.codec import enum_numbers

E = TypeVar("E", bound=Enum)
T = TypeVar("T")

_END_OF_YEAR_9999: Final[Millis] = 253_402_300_799_999


def timestamp(at: Millis | None) -> Timestamp | None:
    return None if at is None else Timestamp(seconds=at // 1000, nanos=at % 1000 * 1_000_000)


def set_time(field: Timestamp, to: Millis) -> None:
    """Quicker than making one, for what every action sends."""
    field.seconds, field.nanos = to // 1000, to % 1000 * 1_000_000


def duration(length: Millis | None) -> Duration | None:
    if length is None:
        return None
    return Duration(seconds=length // 1000, nanos=length % 1000 * 1_000_000)


def millis(time: Duration | Timestamp) -> Millis:
    return time.seconds * 1000 + time.nanos // 1_000_000


def millis_or(message: Message, field: str, default: T) -> Millis | T:
    return millis(getattr(message, field)) if message.HasField(field) else default


def moment_or_none(message: Message, field: str) -> Millis | None:
    at = millis_or(message, field, None)
    if at is not None and not 0 < at <= _END_OF_YEAR_9999:
        raise InvalidField(field, "must be after 1970 and before the year 10000")
    return at


def cards(dealt: Iterable[Card]) -> list[str]:
    return [NAMES[card] for card in dealt]


@cache
def enum(wrapper: Any, member: Enum | None) -> Any:
    """The value of a protobuf enum that has the member's name. None is the unspecified one."""
    return 0 if member is None else enum_numbers(wrapper.DESCRIPTOR)[member.name]


def member(members: type[E], message: Message, field: str, default: E | None = None) -> E:
    """The reverse. Without a default, the field is required."""
    value = getattr(message, field)
    if not value and default is not None:
        return default
    kind = message.DESCRIPTOR.fields_by_name[field].enum_type
    for name, number in enum_numbers(kind).items():
        if number == value:
            return members[name]
    raise InvalidField(field, one_of(kind))


def one_of(kind: Any, allowed: Container[int] | None = None) -> str:
    """For a refusal: the values of the enum with this descriptor, as a caller must write them."""
    values = [each for each in kind.values if allowed is None or each.number in allowed]
    return f"must be one of {', '.join(each.name for each in values if each.number)}"
