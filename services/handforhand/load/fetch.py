"""A page's calls by Connect, each on an HTTP/1.1 connection that is kept for the next."""

import asyncio
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Final

import httptools

from handforhand.load.browser import (
    METHODS,
    Site,
    as_protobuf,
    as_the_page_says,
    compact,
    status_of,
)
from handforhand.load.http2 import UNAVAILABLE, Reader
from handforhand.runtime.rpc.methods import Method, taking
from handforhand.v1.play_service_pb2 import ActRequest, FollowRequest, PlayRequest, PlayResponse

_ACT, _FOLLOW = taking(ActRequest), taking(FollowRequest)
_ENVELOPE: Final = 5  # a byte of flags, and four of length
_END_OF_STREAM: Final = 2
_FETCH: Final = {
    "Connection": "keep-alive",
    "connect-protocol-version": "1",
    "Accept": "*/*",
    "Sec-Fetch-Site": "same-origin",
    "Sec-Fetch-Mode": "cors",
    "Sec-Fetch-Dest": "empty",
}


class Fetcher:
    """One player's. It makes a Play stream of Follow and Act."""

    def __init__(self, site: Site) -> None:
        self._site, self._last_call = site, 0
        self._idle: list[_Exchange] = []
        self._busy: dict[int, _Exchange] = {}
        self._acting: asyncio.Task[None] | None = None

    async def open(self, path: str, token: str, first: bytes, reader: Reader) -> int:
        method = METHODS[path]
        if method.streams_requests:
            method, first = _FOLLOW, PlayRequest.FromString(first).join.SerializeToString()
            self._token, self._player = token, reader
        body, kind = compact(as_the_page_says(method, first)), "application/json"
        if method.streams_responses:
            body, kind = len(body).to_bytes(_ENVELOPE) + body, "application/connect+json"
        own = {"authorization": f"Bearer {token}", "content-type": kind}
        head = self._site.head(
            "POST", method.path, _FETCH | own | {"Content-Length": f"{len(body)}"}
        )
        exchange = await self._free_connection()
        call = self._last_call = self._last_call + 1
        self._busy[call] = exchange
        exchange.begin(head + body, method, reader, lambda: self._idle.append(self._busy.pop(call)))
        return call

    def send(self, stream: int, message: bytes) -> None:
        if stream in self._busy:
            self._acting = asyncio.create_task(self._act(stream, PlayRequest.FromString(message)))

    def finish(self, stream: int) -> None:
        pass

    def cancel(self, stream: int) -> None:
        if exchange := self._busy.pop(stream, None):
            exchange.abort()

    def close(self) -> None:
        for exchange in *self._idle, *self._busy.values():
            exchange.abort()

    async def _act(self, stream: int, request: PlayRequest) -> None:
        result = _Result(request.act.turn_id, self._player)
        try:
            await self.open(_ACT.path, self._token, request.act.SerializeToString(), result)
        except OSError as error:
            result.ended(UNAVAILABLE, str(error))

    async def _free_connection(self) -> "_Exchange":
        while self._idle:
            if (exchange := self._idle.pop()).is_open:
                return exchange
        await self._site.connect(exchange := _Exchange())
        return exchange


@dataclass(slots=True)
class _Result:
    """Tells the player of Act's answer as a Play stream would."""

    turn_id: str
    player: Reader

    def heard(self, message: bytes) -> None:
        pass

    def ended(self, status: int, details: str) -> None:
        answer = PlayResponse()
        answer.action_result.turn_id = self.turn_id
        if status:
            answer.action_result.failure.reason = details
        self.player.heard(answer.SerializeToString())


class _Exchange(asyncio.Protocol):
    def __init__(self) -> None:
        self._parser = httptools.HttpResponseParser(self)
        self._reader: Reader | None = None

    @property
    def is_open(self) -> bool:
        return not self._transport.is_closing()

    def begin(
        self, request: bytes, method: Method, reader: Reader, free: Callable[[], None]
    ) -> None:
        self._method, self._reader, self._free, self._body = method, reader, free, b""
        self._transport.write(request)

    def abort(self) -> None:
        self._reader = None
        self._transport.abort()

    def connection_made(self, transport: Any) -> None:
        self._transport = transport

    def connection_lost(self, exc: Exception | None) -> None:
        self._end(UNAVAILABLE, "the connection was lost")
        del self._parser  # which holds this

    def data_received(self, data: bytes) -> None:
        self._parser.feed_data(data)

    def on_body(self, body: bytes) -> None:
        self._body += body
        if not self._method.streams_responses or self._parser.get_status_code() != 200:
            return
        while self._reader and len(self._body) >= (
            end := _ENVELOPE + int.from_bytes(self._body[1:_ENVELOPE])
        ):
            flags, message, self._body = self._body[0], self._body[_ENVELOPE:end], self._body[end:]
            if flags & _END_OF_STREAM:
                self._end(*status_of(json.loads(message).get("error")))
            else:
                self._reader.heard(as_protobuf(self._method, message))

    def on_message_complete(self) -> None:
        if self._reader is None:
            return
        if (status := self._parser.get_status_code()) == 200:
            self._reader.heard(as_protobuf(self._method, self._body))
            self._end(0, "")
        elif self._body.startswith(b'{"code"'):
            self._end(*status_of(json.loads(self._body)))
        else:  # a proxy's own answer
            self._end(UNAVAILABLE, f"HTTP status {status}")

    def _end(self, status: int, details: str) -> None:
        if reader := self._reader:
            self._reader = None
            self._free()
            reader.ended(status, details)
