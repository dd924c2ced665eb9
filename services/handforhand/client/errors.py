"""The server's refusals, as exceptions."""

from collections.abc import Mapping
from typing import Final

import grpc
from google.rpc import error_details_pb2, status_pb2

from handforhand.v1.failure_pb2 import Failure


class ServerError(Exception):
    """`reason` is stable, such as "RAISE_TOO_SMALL". `metadata` has its particulars."""

    def __init__(
        self, code: grpc.StatusCode, reason: str, message: str, metadata: Mapping[str, str]
    ) -> None:
        super().__init__(message)
        self.code, self.reason, self.metadata = code, reason, dict(metadata)


class InvalidRequest(ServerError):
    """Wrong whatever the state of play."""


class NotFound(ServerError):
    """No such event, table, hand or entry."""


class NotAllowedNow(ServerError):
    """The state of play does not allow it."""


class Denied(ServerError):
    """The token is missing or bad, or is not for this."""


class OverLimit(ServerError):
    """Too large, or too many even after waiting. The request took no effect."""

    @property
    def retry_after(self) -> float | None:
        """In seconds. None if waiting would not help."""
        wait = self.metadata.get("retry_after_ms")
        return None if wait is None else int(wait) / 1000


class Unavailable(ServerError):
    """Still no answer after retrying. The request may have taken effect."""


_BY_CODE: Final = {
    grpc.StatusCode.INVALID_ARGUMENT: InvalidRequest,
    grpc.StatusCode.NOT_FOUND: NotFound,
    grpc.StatusCode.FAILED_PRECONDITION: NotAllowedNow,
    grpc.StatusCode.UNAUTHENTICATED: Denied,
    grpc.StatusCode.PERMISSION_DENIED: Denied,
    grpc.StatusCode.RESOURCE_EXHAUSTED: OverLimit,
    grpc.StatusCode.UNAVAILABLE: Unavailable,
    grpc.StatusCode.DEADLINE_EXCEEDED: Unavailable,
    grpc.StatusCode.CANCELLED: Unavailable,  # by a server that is stopping
}
_CODES: Final = {code.value[0]: code for code in grpc.StatusCode}


def from_failure(failure: Failure) -> ServerError:
    return _error(_CODES[failure.code], failure.reason, failure.message, failure.metadata)


def from_status(error: grpc.aio.AioRpcError) -> ServerError:
    info = error_details_pb2.ErrorInfo(reason=error.code().name)
    for key, value in error.trailing_metadata() or ():
        if key == "grpc-status-details-bin" and isinstance(value, bytes):
            for detail in status_pb2.Status.FromString(value).details:
                detail.Unpack(info)
    if not info.domain and error.code() in (grpc.StatusCode.INTERNAL, grpc.StatusCode.UNKNOWN):
        # Not the server's word: gRPC says these when a connection breaks during a write.
        return Unavailable(error.code(), info.reason, error.details() or "", {})
    return _error(error.code(), info.reason, error.details() or "", info.metadata)


def silence(seconds: float) -> Unavailable:
    message = f"the stream has been silent for {seconds:g} s"
    return Unavailable(grpc.StatusCode.UNAVAILABLE, "UNAVAILABLE", message, {})


def _error(
    code: grpc.StatusCode, reason: str, text: str, metadata: Mapping[str, str]
) -> ServerError:
    return _BY_CODE.get(code, ServerError)(code, reason, text, metadata)
