"""The one place where an error becomes a gRPC status, and a status an error again."""

import asyncio
from collections.abc import Iterator
from typing import Any, Final, NoReturn

import grpc
import structlog
from google.protobuf.message import Message
from google.rpc import code_pb2, error_details_pb2, status_pb2
from grpc_status import rpc_status

from handforhand.engine.refusals import Malformed, Missing, NotNow, Refusal
from handforhand.runtime.monitoring import metrics
from handforhand.v1.failure_pb2 import Failure

DOMAIN: Final = "handforhand"

# A status travels in a header, and clients drop one of over 8 KB.
_MOST_MESSAGE_BYTES: Final = 800
_MOST_FACT_BYTES: Final = 400

log = structlog.get_logger()


class Unauthenticated(Refusal):
    pass


class PermissionDenied(Refusal):
    pass


class Unavailable(Refusal):
    """Try again. Unlike other refusals, the request may have taken effect."""


class OverLimit(Refusal):
    """If waiting would help, it has a `retry_after_ms`."""


class Relayed(Exception):
    """Another service's refusal, to pass on as it is."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.message)
        self.failure = failure


_CODES: Final = {
    Malformed: grpc.StatusCode.INVALID_ARGUMENT,
    Missing: grpc.StatusCode.NOT_FOUND,
    NotNow: grpc.StatusCode.FAILED_PRECONDITION,
    Unauthenticated: grpc.StatusCode.UNAUTHENTICATED,
    PermissionDenied: grpc.StatusCode.PERMISSION_DENIED,
    OverLimit: grpc.StatusCode.RESOURCE_EXHAUSTED,
    Unavailable: grpc.StatusCode.UNAVAILABLE,
}


def failure_of(error: Exception) -> Failure:
    """For the caller who is refused. It counts as one refusal."""
    failure = _as_failure(error)
    metrics.REFUSALS.labels(code_pb2.Code.Name(failure.code), failure.reason).inc()
    return failure


def reason_of(error: Exception) -> str:
    """Unlike a message, it holds nothing of a request or a game."""
    if isinstance(error, Relayed):
        return error.failure.reason
    return error.reason if isinstance(error, Refusal) else "INTERNAL"


def is_our_fault(error: Exception) -> bool:
    """If so it says nothing of the request, which may well succeed when it is made again."""
    if isinstance(error, Relayed):
        is_busy = error.failure.reason == "SERVER_BUSY"
        return is_busy or error.failure.code in (code_pb2.UNAVAILABLE, code_pb2.INTERNAL)
    return isinstance(error, Unavailable) or not isinstance(error, Refusal)


def _as_failure(error: Exception) -> Failure:
    if isinstance(error, Relayed):
        return error.failure
    for kind, code in _CODES.items():
        if isinstance(error, kind):
            message = _clipped(str(error), _MOST_MESSAGE_BYTES)
            facts = {name: _clipped(fact, _MOST_FACT_BYTES) for name, fact in error.facts.items()}
            return Failure(code=code.value[0], reason=error.reason, message=message, metadata=facts)
    log.error("request failed", exc_info=error)
    code = grpc.StatusCode.INTERNAL
    return Failure(code=code.value[0], reason="INTERNAL", message="the server's log has the cause")


def _clipped(text: str, most_bytes: int) -> str:
    encoded = text.encode(errors="replace")
    return encoded[:most_bytes].decode(errors="ignore") + "…" * (len(encoded) > most_bytes)


def is_missing(error: Relayed) -> bool:
    return bool(error.failure.code == grpc.StatusCode.NOT_FOUND.value[0])


def details_of(failure: Failure) -> Iterator[Message]:
    yield error_details_pb2.ErrorInfo(
        reason=failure.reason, domain=DOMAIN, metadata=failure.metadata
    )
    if "retry_after_ms" in failure.metadata:
        retry = error_details_pb2.RetryInfo()
        retry.retry_delay.FromMilliseconds(int(failure.metadata["retry_after_ms"]))
        yield retry
    # For clients that have only our protos. It has no message, so as to fit in the header.
    yield Failure(code=failure.code, reason=failure.reason, metadata=failure.metadata)


async def abort(context: "grpc.aio.ServicerContext[Any, Any]", error: Exception) -> NoReturn:
    failure = failure_of(error)
    status = status_pb2.Status(code=failure.code, message=failure.message)
    for detail in details_of(failure):
        status.details.add().Pack(detail)
    sent = rpc_status.to_status(status)
    try:
        await context.abort(sent.code, sent.details, sent.trailing_metadata)
    except grpc.aio.AbortError as aborted:
        asyncio.get_running_loop().call_soon(_untie, aborted)
        raise


def _untie(aborted: BaseException) -> None:
    """The call holds its error, whose frames hold the call. Only a full collection frees that."""
    aborted.__traceback__ = aborted.__context__ = None
