"""The public API by Connect and gRPC-Web, from the same handlers and through the same door."""

import zlib
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Final

from connectrpc.compression.gzip import GzipCompression
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint

from handforhand.gateway.http.codecs import Answer, Binary, Json, Unread
from handforhand.gateway.http.errors import connect_error
from handforhand.gateway.security.door import Door
from handforhand.gateway.security.limits import require_small_body
from handforhand.gateway.security.tokens import Grant
from handforhand.runtime.rpc import serving
from handforhand.runtime.rpc.failures import OverLimit
from handforhand.runtime.rpc.http import server
from handforhand.runtime.rpc.http.asgi import Receive, Scope
from handforhand.runtime.rpc.methods import Method

_UNPACKED_AT_ONCE: Final = 2**16


@dataclass(slots=True)
class _Call:
    method: Method
    scope: Scope
    receive: Receive
    grant: Grant | None = None
    size: int = 0

    async def receive_within_limits(self) -> Any:
        message = await self.receive()
        if self.grant and message["type"] == "http.request":
            self.size += len(message["body"])
            self.require_small(self.size)
        return message

    def require_small(self, size: int) -> None:
        try:
            require_small_body(size, self.granted())
        except OverLimit as error:
            raise connect_error(error) from None

    def granted(self) -> Grant:
        if self.grant is None:
            raise RuntimeError("a call must be let in first")
        return self.grant


_CALL: Final = ContextVar[_Call]("call")


class _Gzip(GzipCompression):
    """A body may unpack to no more than its caller could have sent as it is."""

    def decompress(
        self, data: bytes | bytearray | memoryview, read_max_bytes: int | None = None
    ) -> bytes:
        if not data:  # some clients mark an empty message as packed
            return b""
        call, unpacker, body = _CALL.get(), zlib.decompressobj(zlib.MAX_WBITS | 16), bytearray()
        with suppress(zlib.error):
            while not unpacker.eof and (more := unpacker.decompress(data, _UNPACKED_AT_ONCE)):
                body += more
                call.require_small(len(body))
                data = unpacker.unconsumed_tail
        if not unpacker.eof or unpacker.unused_data:
            raise connect_error(serving.UndecodableRequest(call.method, "it is not one whole gzip"))
        return bytes(body)


class _LettingIn:
    """Connect runs this before it reads the body, so a stranger's is never held."""

    def __init__(self, door: Door) -> None:
        self._door = door

    async def on_start(self, context: RequestContext[Any, Any], /) -> None:
        call = _CALL.get()
        headers = dict(context.request_headers.allitems())  # the last of each, as with gRPC
        arrival = serving.Arrival(call.method, headers, lambda: f"http:{context.client_address}")
        try:
            call.grant = await self._door.let_in(arrival)
        except Exception as error:
            raise connect_error(error, context.response_headers) from None

    async def on_end(
        self, token: None, context: RequestContext[Any, Any], error: Exception | None, /
    ) -> None:
        pass


class Connect(ConnectASGIApplication[None]):
    def __init__(self, handlers: serving.Handlers, door: Door, json: Json) -> None:
        self._methods = {method.path: method for method in handlers}
        endpoints = {
            method.path: _endpoint(method, handler)
            for method, handler in handlers.items()
            if not method.streams_requests
        }
        super().__init__(
            service=None,
            endpoints=lambda _: endpoints,
            interceptors=[_LettingIn(door)],
            codecs=[json, Binary()],
            compressions=[_Gzip()],
            read_max_bytes=serving.LARGEST_MESSAGE,
        )

    @property
    def path(self) -> str:
        return "/"

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        _CALL.set(call := _Call(self._methods[scope["path"]], scope, receive))
        await super().__call__(scope, call.receive_within_limits, send)


def _endpoint(method: Method, handler: Callable[..., Any]) -> Any:
    def begin(request: Unread) -> Any:
        call = _CALL.get()
        decoded = request.read(method, call.granted())
        server.keep_open(call.scope)
        serving.name_in_logs(decoded)
        return handler(decoded, call.grant)

    async def reply(request: Unread, context: RequestContext[Any, Any]) -> Answer:
        try:
            return Answer(method.response, await begin(request))
        except Exception as error:
            raise connect_error(error, context.response_headers) from None

    async def stream(request: Unread, context: RequestContext[Any, Any]) -> AsyncIterator[Answer]:
        context.response_headers["x-accel-buffering"] = "no"  # or nginx would hold messages back
        try:
            async with aclosing(begin(request)) as responses:
                async for response in responses:
                    yield Answer(method.response, response)
        except Exception as error:
            raise connect_error(error) from None

    info = MethodInfo(
        name=method.name,
        service_name=method.service,
        input=Unread,
        output=Answer,
        idempotency_level=IdempotencyLevel.UNKNOWN,  # so never a GET, with its request in the URL
        stream_type=StreamType.SERVER_STREAM if method.streams_responses else StreamType.UNARY,
    )
    if method.streams_responses:
        return Endpoint.server_stream(info, stream)
    return Endpoint.unary(info, reply)
