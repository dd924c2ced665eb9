"""One WebSocket of text messages, with a task that lasts no longer than it does.

Nothing more is read while a message waits to be taken or the client is behind with its own reading,
so a connection holds little whatever the client does.
"""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import lru_cache
from typing import Any, Final, TypeAlias

from websockets.datastructures import Headers as AllHeaders
from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request, Response
from websockets.protocol import OPEN
from websockets.server import ServerProtocol

from handforhand.runtime.rpc import connections
from handforhand.runtime.rpc.connections import Connection
from handforhand.runtime.rpc.gathering import Gathering
from handforhand.runtime.rpc.http.asgi import Headers, Reply

LARGEST_MESSAGE: Final = 2**16

_PARSED_AT_ONCE: Final = 2**11
_PARTING_SECONDS: Final = 5
_TEXT: Final = (Opcode.TEXT, Opcode.CONT)
_SILENT: Final = logging.Logger(__name__, logging.CRITICAL)  # it would log messages, and so tokens

Talk: TypeAlias = Callable[["WebSocket"], Coroutine[Any, Any, None]]
# Given a path and headers, it says who will talk on that socket, or refuses it.
Sockets: TypeAlias = Callable[[str, Headers], Talk | Reply]


@lru_cache(maxsize=4096)
def _frame_head(size: int) -> bytes:
    """A server's frames have no mask, so those of one size all begin alike."""
    return Frame(Opcode.TEXT, blank := bytes(size)).serialize(mask=False).removesuffix(blank)


class WebSocket(asyncio.Protocol):
    transport: asyncio.Transport

    def __init__(self, connection: Connection, those_open: set[Any]) -> None:
        self.connection, self._those_open = connection, those_open
        self._loop = asyncio.get_running_loop()
        self._frames = ServerProtocol(state=OPEN, max_size=LARGEST_MESSAGE, logger=_SILENT)
        self._unparsed = self._unfinished = b""
        self._messages: list[bytes] = []
        self._arrival: asyncio.Future[None] | None = None
        self._parsing: asyncio.Handle | None = None
        self._parting: asyncio.TimerHandle | None = None
        self._task: asyncio.Task[None] | None = None
        self._is_paused = False
        self.gathering: Gathering | None = None  # what arrives during one is parsed at its end
        self.backlog: asyncio.Event | None = None  # while the client is behind: wait for it

    def handshake(self, verb: str, headers: Headers) -> Response:
        """It agrees to no compression, which would tell of the cards by a message's size."""
        own = {name: value for name, value in headers.items() if value.isprintable()}
        return self._frames.accept(Request("/", AllHeaders(own), method=verb))

    def begin(self, transport: asyncio.Transport, talk: Talk) -> None:
        self.transport = transport
        transport.set_protocol(self)
        self.connection.cut = lambda overdue: transport.abort()
        self._those_open.add(self)
        self._task = asyncio.create_task(talk(self))

    async def receive(self) -> bytes:
        while not self._messages:
            self._arrival = self._loop.create_future()
            await self._arrival
        message = self._messages.pop(0)
        self._go_on()
        return message

    def send(self, text: bytes) -> None:
        if self._frames.state is OPEN and not self.transport.is_closing():
            self.transport.write(_frame_head(len(text)) + text)

    def close(self, code: CloseCode = CloseCode.NORMAL_CLOSURE, reason: str = "") -> None:
        """It reads on until the client agrees, or the last message could be lost to a reset."""
        if self._frames.state is OPEN:
            self._frames.send_close(code, reason)
            self._flush()
        self._part()

    def shutdown(self) -> None:
        """uvicorn calls this as it stops."""
        self.close(CloseCode.GOING_AWAY)

    def data_received(self, data: bytes) -> None:
        is_due, self._unparsed = bool(self._unparsed), self._unparsed + data
        if self.gathering and not is_due:
            self.gathering.after(self._parse)
        else:
            self._parse()

    def pause_writing(self) -> None:
        self.backlog = asyncio.Event()

    def resume_writing(self) -> None:
        if self.backlog:
            self.backlog.set()
        self.backlog = None
        self._go_on()

    def connection_lost(self, exc: Exception | None) -> None:
        self._those_open.discard(self)
        connections.of_this_process().remove(self.connection)
        for pending in self._task, self._parsing, self._parting:
            if pending:
                pending.cancel()
        # These hold cycles, and old ones are seldom collected.
        self._task = self._frames.parser_exc = None
        self._frames.parser.close()

    def _parse(self) -> None:
        """A frame costs a hundred times its bytes, so few are parsed in a turn of the loop."""
        if self.transport.is_closing():
            return
        if not (self._messages or self.backlog):
            some = self._unparsed[:_PARSED_AT_ONCE]
            self._unparsed = self._unparsed[_PARSED_AT_ONCE:]
            self._frames.receive_data(some)
            for frame in self._frames.events_received():
                if isinstance(frame, Frame) and not self._parting:
                    self._take(frame)
            self._flush()
        self._go_on()

    def _go_on(self) -> None:
        if self.transport.is_closing():
            return
        if self._is_paused != bool(self._unparsed):
            self._is_paused = not self._is_paused
            (self.transport.pause_reading if self._is_paused else self.transport.resume_reading)()
        if self._unparsed and not (self._messages or self.backlog):
            if self._parsing:
                self._parsing.cancel()
            self._parsing = self._loop.call_soon(self._parse)

    def _take(self, frame: Frame) -> None:
        if frame.opcode is Opcode.BINARY:
            self.close(CloseCode.UNSUPPORTED_DATA, "every message is JSON, as text")
        elif frame.opcode in _TEXT:
            self._unfinished += frame.data
            if frame.fin:
                self._messages.append(self._unfinished)
                self._unfinished = b""
                if self._arrival and not self._arrival.done():
                    self._arrival.set_result(None)

    def _flush(self) -> None:
        for data in self._frames.data_to_send():
            if self.transport.is_closing():
                return
            if data:
                self.transport.write(data)
                continue
            self._part()
            if self._frames.close_rcvd or not self.transport.can_write_eof():
                self.transport.close()
            else:  # what it is still sending must be read, or it may never learn of its mistake
                with suppress(OSError):
                    self.transport.write_eof()

    def _part(self) -> None:
        if self._parting is None and self._task:
            self._parting = self._loop.call_later(_PARTING_SECONDS, self.transport.abort)
            self._messages.clear()
            self._task.cancel()
            self._go_on()
