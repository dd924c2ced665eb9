"""One HTTP connection. uvicorn's own would wait for ever for a request, and hold any amount."""

import asyncio
import socket
from contextlib import suppress
from http import HTTPStatus
from typing import Any, Final

from uvicorn.protocols.http.flow_control import FlowControl
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from handforhand.runtime.rpc import connections
from handforhand.runtime.rpc.connections import Connection
from handforhand.runtime.rpc.http.asgi import Reply
from handforhand.runtime.rpc.http.websocket import Sockets, WebSocket

LARGEST_HEAD: Final = 2**16
MOST_HEADERS: Final = 100

_HEAD_TOO_LONG: Final = f"A request may have {MOST_HEADERS} headers, of {LARGEST_HEAD:,} bytes."
_PARTING_SECONDS: Final = 1
_PARSED_AT_ONCE: Final = 2**11


class _Flow(FlowControl):
    """Nothing more is read while some is held back."""

    held = memoryview(b"")

    def resume_reading(self) -> None:
        if not self.held:
            super().resume_reading()


class Protocol(HttpToolsProtocol):
    flow: _Flow

    def __init__(
        self, accepted: socket.socket, host: str, sockets: Sockets | None, **uvicorns: Any
    ) -> None:
        super().__init__(**uvicorns)
        self._sockets, self.ws_protocol_class = sockets, WebSocket if sockets else None
        self._accepted, self._all = accepted, connections.of_this_process()
        self._connection = Connection(host, self._cut, accepted.fileno())
        self._all.add(self._connection)
        self._receiving = False
        self._head_bytes = 0
        self._unparsed_bytes = 0  # the parser keeps an unfinished header or trailer to itself

    def forget(self) -> None:
        self._all.remove(self._connection)
        self._connection.cut = lambda overdue: None  # or each would keep the other in memory

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self.flow = _Flow(transport)

    def connection_lost(self, exc: Exception | None) -> None:
        self.forget()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        """A request costs a hundred times its bytes, so few are parsed before their turn."""
        flow = self.flow
        flow.held = memoryview(bytes(flow.held) + data)
        while flow.held and not (self.pipeline or self.transport.is_closing()):
            some, flow.held = flow.held[:_PARSED_AT_ONCE], flow.held[_PARSED_AT_ONCE:]
            self._unparsed_bytes += len(some)
            super().data_received(bytes(some))
            if self._unparsed_bytes > LARGEST_HEAD:
                self._refuse(HTTPStatus.BAD_REQUEST, _HEAD_TOO_LONG)
        if flow.held:
            flow.pause_reading()
        else:
            flow.held = _Flow.held  # an empty view would keep all the bytes

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self.scope["state"] = {"connection": self._connection}
        self._receiving, self._head_bytes = True, 0
        if self.cycle:  # the first request's time runs from the connection's start
            self._all.allow(self._connection, connections.REQUEST_SECONDS)

    def on_header(self, name: bytes, value: bytes) -> None:
        self._head_bytes += len(name) + len(value)
        if len(self.headers) >= MOST_HEADERS or self._head_bytes + len(self.url) > LARGEST_HEAD:
            self._refuse(HTTPStatus.BAD_REQUEST, _HEAD_TOO_LONG)
            raise ValueError(_HEAD_TOO_LONG)  # which stops the parser
        super().on_header(name, value)

    def on_headers_complete(self) -> None:
        self._unparsed_bytes = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._unparsed_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._receiving, self._unparsed_bytes = False, 0
        super().on_message_complete()
        self._rest_if_answered()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        if self.flow.held and not (self.pipeline or self.transport.is_closing()):
            self.data_received(b"")
            self.flow.resume_reading()
        self._rest_if_answered()

    def handle_websocket_upgrade(self) -> None:
        self.flow.held = _Flow.held  # a client sends nothing more until it has been answered
        is_busy = self.flow.write_paused or (self.cycle and not self.cycle.response_complete)
        if self._sockets is None or is_busy:
            return self.transport.abort()
        headers: dict[str, str] = {}
        for name, value in ((n.decode("latin-1"), v.decode("latin-1")) for n, v in self.headers):
            headers[name] = f"{headers[name]}, {value}" if name in headers else value
        talk = self._sockets(self.url.decode("latin-1"), headers)
        if isinstance(talk, Reply):
            return self._refuse(talk.status, talk.body.decode())
        websocket = WebSocket(self._connection, self.connections)
        response = websocket.handshake(self.scope["method"], headers)
        if response.status_code != HTTPStatus.SWITCHING_PROTOCOLS:
            return self._refuse(HTTPStatus(response.status_code), response.body.decode())
        self.transport.write(response.serialize())
        self.flow.resume_reading()
        self.connections.discard(self)
        websocket.begin(self.transport, talk)
        self.parser = self.cycle = None  # type: ignore[assignment]  # each holds this
        return None

    def send_400_response(self, msg: str) -> None:
        self._refuse(HTTPStatus.BAD_REQUEST, msg)

    def _rest_if_answered(self) -> None:
        if not self._receiving and self.cycle and self.cycle.response_complete:
            self._all.allow(self._connection, connections.IDLE_SECONDS)

    def _refuse(self, status: HTTPStatus, cause: str) -> None:
        if self.transport.is_closing():
            return
        headers = [
            *self.server_state.default_headers,
            (b"content-type", b"text/plain; charset=utf-8"),
            (b"content-length", b"%d" % len(cause.encode())),
            (b"connection", b"close"),
        ]
        head = b"".join(b"%s: %s\r\n" % header for header in headers)
        line = f"HTTP/1.1 {status.value} {status.phrase}\r\n"
        self.transport.write(line.encode() + head + b"\r\n" + cause.encode())
        self.transport.close()

    def _cut(self, overdue: bool) -> None:
        transport: asyncio.Transport | None = self.transport
        if transport is None:  # in its TLS handshake
            with suppress(OSError):
                self._accepted.shutdown(socket.SHUT_RDWR)
        elif overdue and self._receiving:
            cause = f"A request must arrive whole within {connections.REQUEST_SECONDS} s."
            self._refuse(HTTPStatus.REQUEST_TIMEOUT, cause)
            self.loop.call_later(_PARTING_SECONDS, transport.abort)
        else:
            transport.abort()
