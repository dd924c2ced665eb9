"""The public API by the Connect protocol, from the same handlers and through the same door."""

from collections.abc import AsyncIterator, Callable
from contextlib import aclosing
from typing import Any

from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint

from handforhand.gateway.door import Door
from handforhand.gateway.http.codecs import Answer, Binary, Json, Unread
from handforhand.gateway.http.errors import connect_error
from handforhand.runtime.rpc import serving
from handforhand.runtime.rpc.methods import Method


class Connect(ConnectASGIApplication[None]):
    def __init__(self, handlers: serving.Handlers, door: Door) -> None:
        endpoints = {
            method.path: _endpoint(method, handler, door)
            for method, handler in handlers.items()
            if not method.streams_requests
        }
        super().__init__(
            service=None,
            endpoints=lambda _: endpoints,
            codecs=[Json(handlers), Binary()],
            compressions=(),
            read_max_bytes=serving.LARGEST_MESSAGE,
        )

    @property
    def path(self) -> str:
        return "/"


def _endpoint(method: Method, handler: Callable[..., Any], door: Door) -> Any:
    async def begin(request: Unread, context: RequestContext[Any, Any]) -> Any:
        headers = dict(context.request_headers.allitems())  # the last of each, as with gRPC
        arrival = serving.Arrival(method, headers, lambda: f"http:{context.client_address}")
        grant = await door.let_in(arrival)
        decoded = request.read(method, grant)
        serving.name_in_logs(decoded)
        return handler(decoded, grant)

    async def reply(request: Unread, context: RequestContext[Any, Any]) -> Answer:
        try:
            answering = await begin(request, context)
            return Answer(method.response, await answering)
        except Exception as error:
            raise connect_error(error) from None

    async def stream(request: Unread, context: RequestContext[Any, Any]) -> AsyncIterator[Answer]:
        context.response_headers["x-accel-buffering"] = "no"  # or nginx would hold messages back
        try:
            async with aclosing(await begin(request, context)) as responses:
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
