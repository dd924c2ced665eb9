"""uvicorn as one task among others: it takes neither the loop, the signals nor the logs."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Final

import uvicorn

from handforhand.runtime.process.settings import Tls
from handforhand.runtime.rpc import addresses, connections
from handforhand.runtime.rpc.http.asgi import App, Headers, Scope
from handforhand.runtime.rpc.http.protocol import Protocol
from handforhand.runtime.rpc.http.websocket import Sockets
from handforhand.runtime.rpc.serving import CannotListen

_GRACE_SECONDS: Final = 1
_BACKLOG: Final = 2048
_ACCEPTED_IN_A_TURN: Final = 32
_PAUSE_SECONDS: Final = 0.1
_UNACKNOWLEDGED_MILLIS: Final = 20_000


def listen(host: str, port: int, shared: bool = False) -> socket.socket:
    try:
        listener = addresses.bind(host, port, shared)
    except (OSError, UnicodeError) as error:
        raise CannotListen(f"cannot listen on {addresses.address(host, port)}: {error}") from None
    # Streams have heartbeats, so this ends those of a phone that has lost its signal.
    if option := getattr(socket, "TCP_USER_TIMEOUT", None):
        listener.setsockopt(socket.IPPROTO_TCP, option, _UNACKNOWLEDGED_MILLIS)
    listener.listen(_BACKLOG)
    listener.setblocking(False)
    return listener


@asynccontextmanager
async def serve(
    app: App,
    listener: socket.socket,
    tls: Tls = Tls(),  # noqa: B008
    headers: Headers | None = None,
    sockets: Sockets | None = None,
) -> AsyncIterator[None]:
    config = uvicorn.Config(
        app,
        interface="asgi3",
        http="httptools",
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
        timeout_keep_alive=connections.IDLE_SECONDS,
    )
    config.load()
    server = _Server(config, listener, sockets)
    serving = asyncio.create_task(server.serve([]))
    server.start_accepting()
    try:
        yield
    finally:
        server.stop_accepting()
        await asyncio.wait([serving], timeout=_GRACE_SECONDS)
        server.hang_up()
        await serving


def keep_open(scope: Scope) -> None:
    """Its request was let in, so its connection is in use until the current task ends."""
    connections.of_this_process().use(scope["state"]["connection"])


class _Server(uvicorn.Server):
    """It accepts for itself, so as to count a connection from before its TLS handshake."""

    def __init__(
        self, config: uvicorn.Config, listener: socket.socket, sockets: Sockets | None
    ) -> None:
        super().__init__(config)
        self._sockets = sockets
        self._listener, self._loop = listener, asyncio.get_running_loop()
        self._greeting: set[asyncio.Task[None]] = set()

    def start_accepting(self) -> None:
        if not self.should_exit:
            self._loop.add_reader(self._listener, self._accept)

    def stop_accepting(self) -> None:
        self.should_exit = True
        self._loop.remove_reader(self._listener)
        self._listener.close()
        for task in self._greeting:
            task.cancel()

    def _accept(self) -> None:
        for _ in range(_ACCEPTED_IN_A_TURN):
            try:
                accepted, (host, *_) = self._listener.accept()
            except (BlockingIOError, ConnectionError):
                return
            except OSError:  # no file is free
                self._loop.remove_reader(self._listener)
                self._loop.call_later(_PAUSE_SECONDS, self.start_accepting)
                return
            if accepted.fileno() >= connections.room():  # a new file has the lowest free number
                accepted.close()
                continue
            protocol = Protocol(
                accepted,
                host,
                self._sockets,
                config=self.config,
                server_state=self.server_state,
                app_state={},
            )
            self._greeting.add(task := asyncio.create_task(self._greet(accepted, protocol)))
            task.add_done_callback(self._greeting.discard)
            connections.of_this_process().make_room()

    async def _greet(self, accepted: socket.socket, protocol: Protocol) -> None:
        try:
            await self._loop.connect_accepted_socket(
                lambda: protocol, accepted, ssl=self.config.ssl
            )
        except OSError:
            protocol.forget()
            accepted.close()

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield

    def hang_up(self) -> None:
        for connection in list(self.server_state.connections):
            connection.transport.abort()
