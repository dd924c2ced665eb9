"""Turns dataclasses into the protobuf messages that mirror them, and back.

A codec is built from the class's type hints and the message's descriptor, field by field and name
by name. If they differ, building it fails: a change to what is stored cannot go unnoticed.

| Python                    | Protobuf                                                    |
|---------------------------|-------------------------------------------------------------|
| dataclass                 | message, with the fields that `__init__` takes              |
| `X | None`                | a field with presence                                       |
| `A | B`                   | a message with one oneof, of messages named as the classes  |
| `tuple[X, ...]`, `list[X]`| repeated                                                    |
| `dict[K, X]`              | repeated X, in order; the key is X's first field            |
| `Text`                    | a string, and beside it a `Phrase` named NAME_phrase        |
| `Enum`                    | enum, whose values' names end in the members' names         |
"""

import dataclasses
import re
from collections.abc import Callable, Iterable
from enum import Enum
from functools import cache, cached_property
from textwrap import indent
from types import NoneType, UnionType
from typing import Any, Generic, TypeVar, get_args, get_origin

from google.protobuf.descriptor import FieldDescriptor as Field
from google.protobuf.message import Message

from handforhand.engine.phrases import Phrase, Text

T = TypeVar("T")
M = TypeVar("M", bound=Message)


class Mismatch(TypeError):
    pass


class Codec(Generic[T, M]):
    def __init__(self, hint: Any, message: type[M]) -> None:
        self._message = message
        self._way = _for_message(hint, message.DESCRIPTOR)

    def pack(self, value: T) -> M:
        message = self._message()
        self._way.write(message, value)
        return message

    def unpack(self, message: M) -> T:
        return self._way.read(message)  # type: ignore[no-any-return]

    def encode(self, value: T) -> bytes:
        return self.pack(value).SerializeToString()

    def decode(self, stored: bytes) -> T:
        return self.unpack(self._message.FromString(stored))


_SCALARS = {
    int: Field.TYPE_INT64,
    bool: Field.TYPE_BOOL,
    str: Field.TYPE_STRING,
    bytes: Field.TYPE_BYTES,
}


@cache
def _for_message(hint: Any, descriptor: Any) -> "_Union | _Dataclass":
    return (_Union if isinstance(hint, UnionType) else _Dataclass)(hint, descriptor)


class _Union:
    def __init__(self, hint: Any, descriptor: Any) -> None:
        classes = get_args(hint)
        fields = {field.message_type.name: field for field in descriptor.fields}
        _require_same(descriptor, [cls.__name__ for cls in classes], fields)
        self._by_class: dict[type, tuple[str, _Union | _Dataclass]] = {}
        for cls in classes:
            field = fields[cls.__name__]
            self._by_class[cls] = field.name, _for_message(cls, field.message_type)
        self._by_name = dict(self._by_class.values())

    def write(self, message: Any, value: Any) -> None:
        name, way = self._by_class[type(value)]
        chosen = getattr(message, name)
        chosen.SetInParent()
        way.write(chosen, value)

    def read(self, message: Any) -> Any:
        name = message.WhichOneof("kind")
        return self._by_name[name].read(getattr(message, name))


class _Dataclass:
    """Its two functions are written out as source, as `dataclasses` writes an `__init__`.

    That is twice as quick as a loop over the fields, and each is compiled when first used.
    """

    def __init__(self, cls: Any, descriptor: Any) -> None:
        hints = {field.name: field.type for field in dataclasses.fields(cls) if field.init}
        phrases = [f"{name}_phrase" for name in hints if hints[name] == Text]
        self._stored = descriptor.fields_by_name
        _require_same(descriptor, [*hints, *phrases], self._stored)
        self._known = {"cls": cls}  # the names that the source may use
        self._fields = {name: self._field(name, hint) for name, hint in hints.items()}

    @cached_property
    def write(self) -> Callable[[Any, Any], None]:
        steps = (f"part = value.{name}\n{write}\n" for name, (write, _) in self._fields.items())
        source = f"def write(message, value):\n{indent(''.join(steps) or 'pass', ' ')}"
        exec(source, self._known)
        return self._known["write"]  # type: ignore[no-any-return]

    @cached_property
    def read(self) -> Callable[[Any], Any]:
        parts = ", ".join(read for _, read in self._fields.values())
        return eval(f"lambda message: cls({parts})", self._known)  # type: ignore[no-any-return]

    def _field(self, name: str, hint: Any) -> tuple[str, str]:
        """A statement that stores `part` in `message`, and an expression that reads it back."""
        field, shape, arguments = self._stored[name], get_origin(hint), get_args(hint)
        if hint == Text:
            self._known["Phrase"] = Phrase
            write, read = self._field(name, str)
            write_phrase, read_phrase = self._field(f"{name}_phrase", Phrase)
            return (
                f"if isinstance(part, Phrase):\n {write_phrase}\nelse:\n {write}",
                f"{read_phrase} if message.HasField('{name}_phrase') else {read}",
            )
        if field.is_repeated != (shape in (tuple, list, dict)):
            raise Mismatch(f"{field.full_name} does not have the shape of {hint}")
        if field.is_repeated:
            return self._repeated(field, shape, arguments[-1 if shape is dict else 0])
        if NoneType not in arguments:
            write, read = self._single(field, hint)
            is_plain = hint in _SCALARS and not field.has_presence
            return f"if part: {write}" if is_plain else write, read
        if not field.has_presence:
            raise Mismatch(f"{field.full_name} must be optional")
        (hint,) = set(arguments) - {NoneType}
        write, read = self._single(field, hint)
        return f"if part is not None: {write}", f"{read} if message.HasField('{name}') else None"

    def _single(self, field: Any, hint: Any) -> tuple[str, str]:
        at = f"message.{field.name}"
        way = self._way_of(field, hint)
        if field.message_type:
            return (
                f"inner = {at}; inner.SetInParent(); {way}.write(inner, part)",
                f"{way}.read({at})",
            )
        return (f"{at} = {way}.write(part)", f"{way}.read({at})") if way else (f"{at} = part", at)

    def _repeated(self, field: Any, shape: Any, hint: Any) -> tuple[str, str]:
        at = f"message.{field.name}"
        way = self._way_of(field, hint)
        items = "part.values()" if shape is dict else "part"
        read = f"map({way}.read, {at})" if way else at
        if field.message_type:
            write = f"if part:\n add = {at}.add\n for item in {items}: {way}.write(add(), item)"
        else:
            write = f"if part: {at}.extend({f'map({way}.write, part)' if way else 'part'})"
        if shape is dict:
            return write, f"{{item.{dataclasses.fields(hint)[0].name}: item for item in {read}}}"
        return write, f"{shape.__name__}({read})"

    def _way_of(self, field: Any, hint: Any) -> str:
        """The name in the source of what converts the field's values, if they need it."""
        name = f"{field.name}_way"
        if field.message_type:
            self._known[name] = _for_message(hint, field.message_type)
        elif field.enum_type:
            self._known[name] = _Enum(hint, field.enum_type)
        elif _SCALARS[hint] != field.type:
            raise Mismatch(f"{field.full_name} cannot hold {hint}")
        return name if name in self._known else ""


class _Enum:
    def __init__(self, members: type[Enum], descriptor: Any) -> None:
        numbers = enum_numbers(descriptor)
        _require_same(descriptor, [member.name for member in members], numbers)
        self.write = {member: numbers[member.name] for member in members}.__getitem__
        self.read = {numbers[member.name]: member for member in members}.__getitem__


def enum_numbers(descriptor: Any) -> dict[str, int]:
    """By name without the enum's own prefix, and without the unspecified 0."""
    prefix = re.sub(r"(?<!^)(?=[A-Z])", "_", descriptor.name).upper() + "_"
    return {v.name.removeprefix(prefix): v.number for v in descriptor.values if v.number}


def _require_same(descriptor: Any, ours: list[str], stored: Iterable[str]) -> None:
    if difference := set(ours) ^ set(stored):
        raise Mismatch(f"{descriptor.full_name} and its class differ in {sorted(difference)}")
