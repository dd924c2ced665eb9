"""Messages as JSON or as protobuf. A request is parsed only once its caller has been let in."""

import json
from dataclasses import dataclass
from typing import Any, NamedTuple

from google.protobuf import json_format
from google.protobuf.message import Message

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
    def name(self) -> str:
        return "json"

    def parse(self, method: Method, body: bytes, grant: Grant) -> Message:
        require_small_json(body, grant)
        try:
            return json_format.Parse(body, method.request())
        except (json_format.ParseError, ValueError) as error:
            raise serving.UndecodableRequest(method, str(error)) from None

    def encode(self, message: Answer) -> bytes:
        kind, response = message
        said = kind.FromString(response) if isinstance(response, bytes) else response
        return json.dumps(json_format.MessageToDict(said), separators=(",", ":")).encode()
