"""A gRPC server made of plain functions: `async def get_table(request, caller) -> response`.

A function for a streamed response is an async generator, and one for streamed requests takes an
async iterator. It may give its response as bytes that are already encoded.
"""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import aclosing
from functools import partial
from typing import Any, Final, NamedTuple, TypeAlias
from weakref import WeakKeyDictionary

import grpc
import structlog
from google.protobuf.message import DecodeError, Message

from handforhand.engine.refusals import Malformed
from handforhand.runtime.rpc import connections, failures, intake
from handforhand.runtime.rpc.addresses import address
from handforhand.runtime.rpc.arriving import OpenCalls, first_of, in_time
from handforhand.runtime.rpc.grpc_port import GrpcPort
from handforhand.runtime.rpc.methods import ALL, Method
from handforhand.views import ids

Metadata: TypeAlias = Mapping[str, Any]
Authenticate: TypeAlias = Callable[["Arrival"], Awaitable[Any]]  # gives the caller, or refuses
Measure: TypeAlias = Callable[[int, Any], None]  # may refuse so many bytes from that caller
Handlers: TypeAlias = Mapping[Method, Callable[..., Any]]
Context: TypeAlias = "grpc.aio.ServicerContext[bytes, bytes]"

LARGEST_MESSAGE: Final = 4 * 2**20
LARGEST_METADATA: Final = 2**14
KEEPALIVE: Final = [
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.http2.ping_timeout_ms", 10_000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.http2.bdp_probe", 0),  # or most small messages are followed by a ping and its answer
]
_OPTIONS: Final = [
    *KEEPALIVE,
    ("grpc.http2.min_ping_interval_without_data_ms", 1000),
    ("grpc.keepalive_permit_without_calls", 1),
    # With the defaults, a third of a burst of 5,000 new streams fails.
    ("grpc.server.max_pending_requests", 100_000),
    ("grpc.server.max_pending_requests_hard_limit", 100_000),
    ("grpc.absolute_max_metadata_size", LARGEST_METADATA),
]
_PORTS: Final = WeakKeyDictionary[grpc.aio.Server, GrpcPort]()
_SERVICES: Final = WeakKeyDictionary[grpc.aio.Server, tuple[str, ...]]()


class Arrival(NamedTuple):
    """What is known of a call before its request is read."""

    method: Method
    metadata: Metadata
    peer: Callable[[], str]


class CannotListen(Exception):
    pass


class UndecodableRequest(Malformed):
    def __init__(self, method: Method, cause: str = "") -> None:
        because = f": {cause}" if cause else ""
        super().__init__(f"the request is not a valid {method.request.__name__}{because}")


def handlers_of(*servicers: object) -> Handlers:
    """Their methods that are named after RPCs."""
    return {
        method: getattr(servicer, method.python_name)
        for servicer in servicers
        for method in ALL
        if hasattr(servicer, method.python_name)
    }


def create(
    handlers: Handlers,
    authenticate: Authenticate,
    largest: int = LARGEST_MESSAGE,
    measure: Measure = lambda size, caller: None,
    shares_port: bool = False,
) -> grpc.aio.Server:
    services: dict[str, dict[str, Any]] = defaultdict(dict)
    port = GrpcPort()
    for method, handler in handlers.items():
        services[method.service][method.name] = _adapt(method, handler, authenticate, measure, port)
    generic = [grpc.method_handlers_generic_handler(*service) for service in services.items()]
    options = [
        *_OPTIONS,
        ("grpc.so_reuseport", int(shares_port)),  # by default, two servers share one in silence
        ("grpc.max_receive_message_length", largest),
        (
            "grpc.max_allowed_incoming_connections",
            connections.room() * 9 // 10,
        ),  # HTTP has the rest
    ]
    server = intake.server(handlers=generic, interceptors=[OpenCalls()], options=options)
    _PORTS[server], _SERVICES[server] = port, tuple(services)
    return server


def services_of(server: grpc.aio.Server) -> tuple[str, ...]:
    return _SERVICES[server]


def bare(shares_port: bool = False) -> grpc.aio.Server:
    """For the health check alone."""

    async def anyone(arrival: Arrival) -> None:
        pass

    return create({}, anyone, LARGEST_METADATA, shares_port=shares_port)


def listen(
    server: grpc.aio.Server, host: str, port: int, tls: grpc.ServerCredentials | None = None
) -> int:
    try:
        if tls:
            number = server.add_secure_port(address(host, port), tls)
        else:
            number = server.add_insecure_port(address(host, port))
    except RuntimeError:
        raise CannotListen(f"cannot listen on {address(host, port)}: is it in use?") from None
    _PORTS[server].watch(server, number)
    return number


def decode(method: Method, request: bytes) -> Message:
    try:
        return method.request.FromString(request)
    except DecodeError:
        raise UndecodableRequest(method) from None


def name_in_logs(request: Message) -> None:
    """For the rest of this task, log lines say which event, table or hand the request names."""
    if id := ids.named_in(request)[1][:60]:
        structlog.contextvars.bind_contextvars(**ids.for_logs(id))


def _adapt(
    method: Method,
    handler: Callable[..., Any],
    authenticate: Authenticate,
    measure: Measure,
    port: GrpcPort,
) -> Any:
    """gRPC is told that every call streams its requests, or it would wait for one for ever."""

    async def begin(context: Context) -> Any:
        metadata: Iterable[Any] = context.invocation_metadata() or ()
        caller = await authenticate(Arrival(method, dict(metadata), context.peer))
        if method.streams_requests:
            return handler(in_time(context, partial(decode, method)), caller)
        measure(len(request := await first_of(context)), caller)
        decoded = decode(method, request)
        port.use(context.peer())
        name_in_logs(decoded)
        return handler(decoded, caller)

    async def reply(request: Any, context: Context) -> bytes:
        try:
            answering = await begin(context)
            return encoded(await answering)
        except Exception as error:
            await failures.abort(context, error)

    async def stream(request: Any, context: Context) -> None:
        unproven = method.streams_requests  # its messages are checked, so an answer is the proof
        try:
            async with aclosing(await begin(context)) as responses:
                async for response in responses:
                    if unproven:
                        port.use(context.peer())
                        unproven = False
                    try:
                        await context.write(encoded(response))
                    except grpc.aio.BaseError:  # the client has gone
                        return
        except Exception as error:
            await failures.abort(context, error)

    if method.streams_responses:
        return grpc.stream_stream_rpc_method_handler(stream)
    return grpc.stream_unary_rpc_method_handler(reply)


def encoded(response: Message | bytes) -> bytes:
    return response if isinstance(response, bytes) else response.SerializeToString()
