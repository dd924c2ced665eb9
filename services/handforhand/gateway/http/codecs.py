"""Messages as JSON or as protobuf. A request is parsed only once its caller has been let in."""

import json
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from typing import Any, Final, NamedTuple

from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from protobuf import message_from_json_value

from handforhand.gateway.http import shared_json
from handforhand.gateway.http.fast_json import fast_types
from handforhand.gateway.http.json_shape import require_shape
from handforhand.gateway.security.limits import require_few_bytes, require_few_values
from handforhand.gateway.security.tokens import Grant
from handforhand.runtime.rpc import serving
from handforhand.runtime.rpc.methods import Method
from handforhand.v1.failure_pb2 import Failure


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
        require_few_bytes(len(body), grant)
        return serving.decode(method, body)

    def encode(self, message: Answer) -> bytes:
        return serving.encoded(message.response)


class Json(Binary):
    """It refuses a field that it does not know, and writes out those that are zero or empty."""

    def __init__(self, methods: Collection[Method]) -> None:
        streamed = [method.response.DESCRIPTOR for method in methods if method.streams_responses]
        in_parts = list(filter(shared_json.is_in_parts, streamed))
        parts: list[Any] = [field.message_type for kind in in_parts for field in kind.fields]
        kinds: set[type[Message]] = {Failure, *(method.response for method in methods)}
        kinds |= {method.request for method in methods}
        self._twins = twins = fast_types(kinds | {GetMessageClass(part) for part in parts if part})
        whole = {kind.DESCRIPTOR: partial(_written, twin) for kind, twin in twins.items()}
        self._writers = whole | {kind: shared_json.sharing(kind, whole) for kind in in_parts}

    def name(self) -> str:
        return "json"

    def parse(self, method: Method, body: bytes, grant: Grant) -> Message:
        return self.build(method, self.load(method, body, grant))

    def load(self, method: Method, body: bytes, grant: Grant) -> object:
        require_few_values(body, grant)
        try:
            return _DECODER.decode(body.decode())
        except (RecursionError, ValueError) as error:
            raise _undecodable(method, error) from None

    def build(self, method: Method, said: Any) -> Message:
        try:
            require_shape(said, method.request.DESCRIPTOR)
            twin = message_from_json_value(self._twins[method.request], said)
            return method.request.FromString(twin.to_binary())
        except Exception as error:  # the parser lets through whatever a strange value raises
            raise _undecodable(method, error) from None

    def writer(self, kind: type[Message]) -> shared_json.Writer:
        return self._writers[kind.DESCRIPTOR]

    def encode(self, message: Answer) -> bytes:
        return self.writer(message.kind)(super().encode(message))


def _written(twin: Any, message: bytes) -> bytes:
    text: str = twin.from_binary(message).to_json(always_emit_implicit=True)
    return text.encode()


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(said := dict(pairs)) < len(pairs):
        ((name, _),) = Counter(name for name, _ in pairs).most_common(1)
        raise ValueError(f"it has the duplicate key {name[:60]!r}")
    return said


_DECODER: Final = json.JSONDecoder(object_pairs_hook=_without_repeats)


def _undecodable(method: Method, error: Exception) -> serving.UndecodableRequest:
    if isinstance(error, RecursionError):
        return serving.UndecodableRequest(method, "it is nested too deeply")
    return serving.UndecodableRequest(method, " ".join(str(error).split()).rstrip("."))
