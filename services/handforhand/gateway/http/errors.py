"""A failure as a Connect error, with the same code, message and details as gRPC gives it."""

import json
from typing import Any

from connectrpc.code import Code
from connectrpc.errors import ConnectError, ErrorDetail
from google.protobuf import json_format
from google.protobuf.message import Message
from google.rpc import code_pb2
from protobuf import wkt

from handforhand.runtime import failures


def connect_error(error: Exception) -> ConnectError:
    failure = failures.failure_of(error)
    code = Code[code_pb2.Code.Name(failure.code)]
    return ConnectError(code, failure.message, map(_Detail, failures.details_of(failure)))


class _Detail(ErrorDetail):
    """It has a `debug` in JSON too, so that a client needs no protobuf to read the reason."""

    def __init__(self, detail: Message) -> None:
        type_url = f"type.googleapis.com/{detail.DESCRIPTOR.full_name}"
        super().__init__(wkt.Any(type_url=type_url, value=detail.SerializeToString()))
        self._readable = wkt.Struct.from_json(json.dumps(json_format.MessageToDict(detail)))

    def value(self, *_: Any) -> Any:
        return self._readable
