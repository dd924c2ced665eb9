"""Our message types in Connect's own protobuf library, which is 5 to 15 times as fast with JSON."""

from collections.abc import Collection
from typing import Any

import protobuf
from google.protobuf.message import Message
from protobuf import wkt

from handforhand.gateway.descriptors import described


def fast_types(
    kinds: Collection[type[Message]],
) -> dict[type[Message], type[protobuf.Message[Any]]]:
    files = described(kind.DESCRIPTOR.file for kind in kinds).SerializeToString()
    registry: Any = wkt.FileDescriptorSet.from_binary(files).to_registry()
    return {kind: registry.message(kind.DESCRIPTOR.full_name).type for kind in kinds}
