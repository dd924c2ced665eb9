"""Our message types in Connect's own protobuf library, which writes JSON 15 times as fast."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

import protobuf
from google.protobuf.descriptor import Descriptor
from google.protobuf.descriptor_pb2 import DescriptorProto, FileDescriptorProto, FileDescriptorSet
from google.protobuf.message import Message
from protobuf import wkt


def twins_of(kinds: Collection[type[Message]]) -> dict[type[Message], type[protobuf.Message[Any]]]:
    files: dict[str, FileDescriptorProto] = {}

    def add(file: Any) -> None:
        if file.name not in files:
            for dependency in file.dependencies:
                add(dependency)
            files[file.name] = FileDescriptorProto.FromString(file.serialized_pb)
            _name_for_json(files[file.name].message_type, file.message_types_by_name)

    for kind in kinds:
        add(kind.DESCRIPTOR.file)
    described = FileDescriptorSet(file=files.values()).SerializeToString()
    registry: Any = wkt.FileDescriptorSet.from_binary(described).to_registry()
    return {kind: registry.message(kind.DESCRIPTOR.full_name).type for kind in kinds}


def _name_for_json(messages: Iterable[DescriptorProto], known: Mapping[str, Descriptor]) -> None:
    """Python's stubs leave these names out."""
    for message in messages:
        for field in message.field:
            field.json_name = known[message.name].fields_by_name[field.name].json_name
        _name_for_json(message.nested_type, known[message.name].nested_types_by_name)
