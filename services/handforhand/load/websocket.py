"""A page's stream on a WebSocket, which carries its other calls too."""

import asyncio
import json
import secrets
from base64 import b64encode
from typing import Any, Final

from websockets.frames import Frame, Opcode

from handforhand.load.browser import METHODS, Site, as_protobuf, as_the_page_says, compact
from handforhand.load.fetch import Fetcher
from handforhand.load.http2 import UNAVAILABLE, Reader
from handforhand.runtime.rpc.methods import Method

_PACKAGE: Final = "/handforhand.v1."
_UPGRADE: Final = {
    "Connection": "Upgrade",
    "Pragma": "no-cache",
    "Cache-Control": "no-cache",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Extensions": "permessage-deflate; client_max_window_bits",
}
_OPENED: Final = b"HTTP/1.1 101"
_FINAL: Final = 0x80
_BYTES_OF_A_LONG_SIZE: Final = {126: 2, 127: 8}


class Sockets:
    """One player's, of which one is open at a time. A call waits for the next, if it must."""

    def __init__(self, site: Site) -> None:
        self._site, self._last_id = site, 0
        self.by_request = Fetcher(site)  # for an action that a socket is slow to answer
        self._socket: _Socket | None = None
        self._calls: dict[int, tuple[Method, bytes, Reader]] = {}  # that have had no answer

    async def open(self, path: str, token: str, first: bytes, reader: Reader) -> int:
        id = self._last_id = self._last_id + 1
        method = METHODS[path]
        request = as_the_page_says(method, first)
        if not method.streams_responses:
            call = compact({"call": path.removeprefix(_PACKAGE), "id": id, "request": request})
            self._calls[id] = method, call, reader
            if self._socket:
                self._socket.send(call)
            return id
        socket = _Socket(id, method, reader, self._calls)
        await socket.connect(self._site)
        opening = compact({"authorization": f"Bearer {token}"} if token else {})
        for text in opening, compact(request), *(call for _, call, _ in self._calls.values()):
            socket.send(text)
        self._socket = socket
        return id

    def send(self, stream: int, message: bytes) -> None:
        if self._socket and self._socket.id == stream:
            self._socket.send(compact(as_the_page_says(self._socket.method, message)))

    def finish(self, stream: int) -> None:
        pass

    def cancel(self, stream: int) -> None:
        if self._socket and self._socket.id == stream:
            self._socket.close()
            self._socket = None

    def close(self) -> None:
        if self._socket:
            self.cancel(self._socket.id)
        self.by_request.close()


class _Socket(asyncio.Protocol):
    def __init__(
        self,
        id: int,
        method: Method,
        reader: Reader,
        calls: dict[int, tuple[Method, bytes, Reader]],
    ) -> None:
        self.id, self.method, self._calls = id, method, calls
        self._reader: Reader | None = reader
        self._unread = self._unfinished = b""
        self._status: asyncio.Future[bytes] = asyncio.get_running_loop().create_future()

    async def connect(self, site: Site) -> None:
        await site.connect(self)
        key = {"Sec-WebSocket-Key": b64encode(secrets.token_bytes(16)).decode()}
        self._transport.write(site.head("GET", self.method.path, _UPGRADE | key))
        if not (status := await self._status).startswith(_OPENED):
            self._reader = None
            self._transport.abort()
            raise ConnectionError(f"{site.url} opened no WebSocket: {status.decode('latin-1')}")

    def send(self, data: bytes, opcode: Opcode = Opcode.TEXT) -> None:
        if not self._transport.is_closing():
            self._transport.write(Frame(opcode, data).serialize(mask=True))

    def close(self) -> None:
        self._reader = None
        self._hang_up()

    def connection_made(self, transport: Any) -> None:
        self._transport = transport

    def connection_lost(self, exc: Exception | None) -> None:
        if self._status.done():
            self._end(UNAVAILABLE, "the connection was lost")
        else:
            self._status.set_result(b"it hung up")

    def data_received(self, data: bytes) -> None:
        self._unread += data
        if not self._status.done():
            head, is_whole, rest = self._unread.partition(b"\r\n\r\n")
            if is_whole:
                self._status.set_result(head.partition(b"\r\n")[0])
                self._unread = rest if head.startswith(_OPENED) else b""
            return
        while frame := first_frame(self._unread):
            flags, payload, self._unread = frame
            if (opcode := flags & ~_FINAL) == Opcode.CLOSE:
                self._hang_up()
            elif opcode == Opcode.PING:
                self.send(payload, Opcode.PONG)
            elif opcode != Opcode.PONG:
                self._unfinished += payload
                if flags & _FINAL:
                    text, self._unfinished = self._unfinished, b""
                    self._take(text)

    def _take(self, text: bytes) -> None:
        if self._reader is None:
            return
        if text.startswith(b'{"id":'):
            id, _, answer = text[len(b'{"id":') : -1].partition(b",")
            method, _, reader = self._calls.pop(int(id))
            if answer.startswith(b'"response":'):
                reader.heard(as_protobuf(method, answer.partition(b":")[2]))
                reader.ended(0, "")
            else:
                reader.ended(*_status_of(json.loads(text)))
        elif text.startswith(b'{"end":'):
            self._end(*_status_of(json.loads(text)["end"]))
        else:
            self._reader.heard(as_protobuf(self.method, text))

    def _end(self, status: int, details: str) -> None:
        if reader := self._reader:
            self._reader = None
            reader.ended(status, details)

    def _hang_up(self) -> None:
        self.send(b"", Opcode.CLOSE)
        self._transport.close()


def first_frame(data: bytes) -> tuple[int, bytes, bytes] | None:
    """Its flags, its payload and the rest. The library's parser took an eighth of the CPU."""
    if len(data) < 2:
        return None
    start = 2 + _BYTES_OF_A_LONG_SIZE.get(data[1], 0)
    end = start + (int.from_bytes(data[2:start]) if start > 2 else data[1])
    return (data[0], data[start:end], data[end:]) if len(data) >= end else None


def _status_of(said: dict[str, Any]) -> tuple[int, str]:
    failure = said.get("failure", {})
    return failure.get("code", 0), failure.get("message", "")
