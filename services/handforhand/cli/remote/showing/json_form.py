"""A message as scripts want it. Protobuf's own JSON quotes large integers and leaves out zeros."""

from collections.abc import Mapping
from typing import Any

from google.protobuf.duration_pb2 import Duration
from google.protobuf.timestamp_pb2 import Timestamp


def json_form(message: Any) -> Any:
    if isinstance(message, Duration | Timestamp):
        return message.ToJsonString()
    return {field.name: _field(message, field) for field in message.DESCRIPTOR.fields}


def _field(message: Any, field: Any) -> Any:
    held = getattr(message, field.name)
    if isinstance(held, Mapping):
        values = field.message_type.fields_by_name["value"]
        return {str(key): _value(values, value) for key, value in sorted(held.items())}
    if field.is_repeated:
        return [_value(field, value) for value in held]
    if field.has_presence and not message.HasField(field.name):
        return None
    return _value(field, held)


def _value(field: Any, value: Any) -> Any:
    if field.message_type:
        return json_form(value)
    if field.enum_type and value in field.enum_type.values_by_number:
        return field.enum_type.values_by_number[value].name
    return value.hex() if isinstance(value, bytes) else value
