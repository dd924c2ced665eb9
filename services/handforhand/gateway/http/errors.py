"""A failure as a Connect error, with the same code, message and details as gRPC gives it."""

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


def connect_error(error: Exception) -> ConnectError:
    failure = failures.failure_of(error)
    details = [
        _DETAILS[type(detail)].from_binary(detail.SerializeToString())
        for detail in failures.details_of(failure)
    ]
    return ConnectError(Code[code_pb2.Code.Name(failure.code)], failure.message, details)
