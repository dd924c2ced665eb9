"""A stream's messages as JSON, with each part written once for all who are sent it.

A message is parts that were joined as bytes: what a whole table is told, and what only its reader
is. Each field's JSON is kept under that field's own bytes, so a reader can be given nothing but the
JSON of what their own message holds.
"""

import json
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, Final, TypeAlias

Writer: TypeAlias = Callable[[bytes], bytes]  # from protobuf to JSON

_KEPT: Final = 256  # a part's readers are all sent it within moments
_LARGEST_KEPT: Final = 2**13
_LENGTH_DELIMITED: Final = 2
_LAST_ONE_BYTE_FIELD: Final = 15


def is_in_parts(kind: Any) -> bool:
    """Whether a descriptor's fields are only single messages and strings, as a stream's are."""
    return all(
        field.type in (field.TYPE_MESSAGE, field.TYPE_STRING)
        and field.number <= _LAST_ONE_BYTE_FIELD
        and not (field.is_repeated or field.containing_oneof)
        for field in kind.fields
    )


def sharing(kind: Any, writers: Mapping[Any, Writer]) -> Writer:
    """`writers` has one for the descriptor `kind`, and for those of its fields."""
    fields = {field.number << 3 | _LENGTH_DELIMITED: field for field in kind.fields}
    strings = {tag: b"" for tag, field in fields.items() if not field.message_type}
    members = {tag: _member(field, writers) for tag, field in fields.items()}

    @lru_cache(_KEPT)
    def write(message: bytes) -> bytes:
        parts, at, end = strings.copy(), 0, len(message)
        while at < end:
            tag, size, at, shift = message[at], message[at + 1], at + 2, 7
            if tag > 0x7F or tag & 7 != _LENGTH_DELIMITED:  # a newer service's field
                return writers[kind](message)
            while size >> shift:  # its top bit says that another byte follows, and makes way for it
                size, at, shift = size ^ (1 ^ message[at]) << shift, at + 1, shift + 7
            part, at = message[at : at + size], at + size
            # A message that comes twice is merged, by joining its bytes. A string is replaced.
            if tag in parts and tag not in strings:
                parts[tag] += part
            elif tag in members:
                parts[tag] = part
        return b"{%b}" % b",".join([members[tag](part) for tag, part in parts.items()])

    return lambda message: (write if len(message) <= _LARGEST_KEPT else writers[kind])(message)


def _member(field: Any, writers: Mapping[Any, Writer]) -> Writer:
    name = f'"{field.json_name}":'.encode()
    write = writers[field.message_type] if field.message_type else _string
    return lru_cache(_KEPT)(lambda part: name + write(part))


def _string(text: bytes) -> bytes:
    return json.dumps(text.decode()).encode()
