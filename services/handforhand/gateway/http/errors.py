"""A failure as a Connect error, with the same code, message and details as gRPC gives it."""

import math
from collections.abc import MutableMapping
from typing import Final

from connectrpc.code import Code
from connectrpc.errors import ConnectError
from google.rpc import code_pb2
from google.rpc.error_details_pb2 import ErrorInfo, RetryInfo

from handforhand.gateway.http.fast_json import fast_types
from handforhand.runtime.rpc import failures
from handforhand.v1.failure_pb2 import Failure

# Connect writes these out as JSON too, so that a client needs no protobuf to read the reason.
_DETAILS: Final = fast_types([ErrorInfo, RetryInfo, Failure])


def connect_error(
    error: Exception, headers: MutableMapping[str, str] | None = None
) -> ConnectError:
    """The response's `headers` are given the time to wait, if waiting would help."""
    failure = failures.failure_of(error)
    if headers is not None and "retry_after_ms" in failure.metadata:
        headers["retry-after"] = str(math.ceil(int(failure.metadata["retry_after_ms"]) / 1000))
    details = [
        _DETAILS[type(detail)].from_binary(detail.SerializeToString())
        for detail in failures.details_of(failure)
    ]
    return ConnectError(Code[code_pb2.Code.Name(failure.code)], failure.message, details)
