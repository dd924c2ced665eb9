"""Messages as JSON or as protobuf. A request is parsed only once its caller has been let in."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

import protobuf
from google.protobuf import json_format
from google.protobuf.descriptor import Descriptor, FileDescriptor
from google.protobuf.descriptor_pb2 import DescriptorProto, FileDescriptorProto, FileDescriptorSet
from google.protobuf.message import Message
from protobuf import wkt

from handforhand.gateway.limits import require_small_json
from handforhand.gateway.tokens import Grant
from handforhand.runtime import serving
from handforhand.runtime.methods import Method


class Answer(NamedTuple):
    kind: type[Message]
    response: Message | bytes


@dataclass(frozen=True, slots=True)
class Unread:
    codec: "Binary"
    body: bytes

    def read(self, method: Method, grant: Grant) -> Message:
        return self.codec.parse(method, self.body, grant)


class Binary:
    def name(self) -> str:
        return "proto"

    def decode(self, data: bytes | bytearray, message_class: type[Any]) -> Unread:
        return Unread(self, bytes(data))

    def parse(self, method: Method, body: bytes, grant: Grant) -> Message:
        return serving.decode(method, body)

    def encode(self, message: Answer) -> bytes:
        return serving.encoded(message.response)


class Json(Binary):
    """It refuses a field that it does not know, and writes out those that are zero or empty."""

    def __init__(self, methods: Iterable[Method]) -> None:
        self._twins = _twins_of([method.response for method in methods])

    def name(self) -> str:
        return "json"

    def parse(self, method: Method, body: bytes, grant: Grant) -> Message:
        require_small_json(body, grant)
        try:
            return json_format.Parse(body, method.request())
        except (json_format.ParseError, ValueError) as error:
            raise serving.UndecodableRequest(method, " ".join(str(error).split())) from None

    def encode(self, message: Answer) -> bytes:
        said = self._twins[message.kind].from_binary(super().encode(message))
        return said.to_json(always_emit_implicit=True).encode()


def _twins_of(kinds: Collection[type[Message]]) -> dict[type[Message], type[protobuf.Message[Any]]]:
    """The same types in Connect's own protobuf library, which writes JSON 15 times as fast."""
    files: dict[str, FileDescriptorProto] = {}

    def add(file: FileDescriptor) -> None:
        if file.name not in files:
            for dependency in file.dependencies:
                add(dependency)
            files[file.name] = FileDescriptorProto.FromString(file.serialized_pb)
            _name_for_json(files[file.name].message_type, file.message_types_by_name)

    for kind in kinds:
        add(cast(Any, kind.DESCRIPTOR.file))
    described = FileDescriptorSet(file=files.values()).SerializeToString()
    registry: Any = wkt.FileDescriptorSet.from_binary(described).to_registry()
    return {kind: registry.message(kind.DESCRIPTOR.full_name).type for kind in kinds}


def _name_for_json(messages: Iterable[DescriptorProto], known: Mapping[str, Descriptor]) -> None:
    """Python's stubs leave these names out."""
    for message in messages:
        for field in message.field:
            field.json_name = known[message.name].fields_by_name[field.name].json_name
        _name_for_json(message.nested_type, known[message.name].nested_types_by_name)
