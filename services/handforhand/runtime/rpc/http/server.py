"""uvicorn as one task among others: it takes neither the loop, the signals nor the logs."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Final

import uvicorn
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from handforhand.runtime.process.settings import Tls
from handforhand.runtime.rpc import addresses
from handforhand.runtime.rpc.http.asgi import App, Headers
from handforhand.runtime.rpc.serving import CannotListen

_GRACE_SECONDS: Final = 1
_LARGEST_HEAD: Final = 2**16
_IDLE_SECONDS: Final = 130  # longer than a proxy keeps a connection, so that it closes first
_UNACKNOWLEDGED_MILLIS: Final = 20_000


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = addresses.bind(host, port)
    except (OSError, UnicodeError) as error:
        raise CannotListen(f"cannot listen on {addresses.address(host, port)}: {error}") from None
    # Streams have heartbeats, so this ends those of a phone that has lost its signal.
    if option := getattr(socket, "TCP_USER_TIMEOUT", None):
        listener.setsockopt(socket.IPPROTO_TCP, option, _UNACKNOWLEDGED_MILLIS)
    return listener


@asynccontextmanager
async def serve(
    app: App,
    listener: socket.socket,
    tls: Tls = Tls(),  # noqa: B008
    headers: Headers | None = None,
) -> AsyncIterator[None]:
    config = uvicorn.Config(
        app,
        interface="asgi3",
        http=_Protocol,
        ws="none",
        lifespan="off",
        log_config=None,
        log_level="error",  # its warnings are of clients' mistakes
        access_log=False,
        server_header=False,
        headers=list((headers or {}).items()),
        proxy_headers=False,
        ssl_certfile=tls.cert,
        ssl_keyfile=tls.key,
        timeout_keep_alive=_IDLE_SECONDS,
    )
    server = _Server(config)
    serving = asyncio.create_task(server.serve([listener]))
    try:
        yield
    finally:
        server.should_exit = True
        await asyncio.wait([serving], timeout=_GRACE_SECONDS)
        server.hang_up()
        await serving


class _Protocol(HttpToolsProtocol):
    """uvicorn's own would keep a request's headers in memory, however long they went on."""

    _head_bytes: int | None = 0  # None during a body

    def data_received(self, data: bytes) -> None:
        if self._head_bytes is not None:
            self._head_bytes += len(data)
        super().data_received(data)
        if (self._head_bytes or 0) > _LARGEST_HEAD and not self.transport.is_closing():
            self.send_400_response("The request's headers are too long.")

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._head_bytes = 0
        super().on_message_complete()


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield

    def hang_up(self) -> None:
        for connection in list(self.server_state.connections):
            connection.transport.abort()
