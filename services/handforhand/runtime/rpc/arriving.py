"""Waiting for a gRPC call's request, for a limited time."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from inspect import isasyncgen
from typing import Any, Final, TypeVar

import grpc

from handforhand.engine.refusals import InvalidField
from handforhand.runtime.rpc import addresses, connections, failures
from handforhand.runtime.rpc.failures import OverLimit
from handforhand.runtime.rpc.grpc_port import peer_named

T = TypeVar("T")

MOST_OPEN_CALLS: Final = 100


class RequestOverdue(OverLimit):
    def __init__(self, limit: int) -> None:
        super().__init__(f"a call must send its request within {limit} s of opening")
        self.limit, self.retry_after_ms = limit, 0


class TooManyCalls(OverLimit):
    def __init__(self, limit: int) -> None:
        super().__init__(f"this caller has {limit:,} calls under way, which is the most")
        self.limit, self.retry_after_ms = limit, 100


async def first_of(context: Any) -> Any:
    if (request := await _soon(context.read())) is grpc.aio.EOF:
        raise InvalidField("request", "is missing: the call ended without one")
    return request


async def in_time(context: Any, read: Callable[[Any], T]) -> AsyncIterator[T]:
    """A call's requests. Only the first is waited for with a limit."""
    request = await _soon(context.read())
    while request is not grpc.aio.EOF:
        yield read(request)
        request = await context.read()


async def _soon(arriving: Awaitable[T]) -> T:
    try:
        async with asyncio.timeout(connections.REQUEST_SECONDS):
            return await arriving
    except TimeoutError:
        raise RequestOverdue(connections.REQUEST_SECONDS) from None


class OpenCalls(grpc.aio.ServerInterceptor):
    """Limits the health check and reflection, which need no token, by the caller's address."""

    def __init__(self) -> None:
        self._open: Counter[str] = Counter()

    async def intercept_service(self, continuation: Any, details: Any) -> Any:
        handler = await continuation(details)
        if handler is None or not details.method.startswith("/grpc."):
            return handler

        async def answer(requests: Any, context: Any) -> Any:
            caller = addresses.subscriber(peer_named(context.peer())[0])
            self._open[caller] += 1
            try:
                if self._open[caller] > MOST_OPEN_CALLS:
                    raise TooManyCalls(MOST_OPEN_CALLS)
                return await _answer(handler, context)
            except (OverLimit, InvalidField) as refusal:
                await failures.abort(context, refusal)
            finally:
                self._open[caller] -= 1
                if not self._open[caller]:
                    del self._open[caller]

        streaming, once = (
            grpc.stream_stream_rpc_method_handler,
            grpc.stream_unary_rpc_method_handler,
        )
        return (streaming if handler.response_streaming else once)(
            answer, handler.request_deserializer, handler.response_serializer
        )


async def _answer(handler: Any, context: Any) -> Any:
    if handler.request_streaming:
        answering = handler.stream_stream(in_time(context, lambda each: each), context)
    else:
        answering = (handler.unary_unary or handler.unary_stream)(await first_of(context), context)
    if not isasyncgen(answering):
        return await answering
    async for response in answering:
        await context.write(response)
    return None
