"""Any stream of the API on a WebSocket, from the same handlers and through the same door.

A browser cannot stream requests by HTTP, nor give a socket headers. So the first message has the
token, and those after it are the stream's requests. A stream that goes both ways takes unary calls
too, each checked as if it had come alone. docs/integrate/README.md has the messages.
"""

import asyncio
import json
from collections.abc import AsyncIterator, Collection
from contextlib import aclosing
from contextvars import copy_context
from http import HTTPStatus
from typing import Any, Final

from google.protobuf.message import Message

from handforhand.engine.refusals import InvalidField
from handforhand.gateway.http.codecs import Answer, Json
from handforhand.gateway.security.door import Door
from handforhand.gateway.security.limits import JOIN_SECONDS
from handforhand.gateway.security.tokens import Grant
from handforhand.gateway.streams.outlet import OUTLET
from handforhand.runtime.rpc import connections, failures, serving
from handforhand.runtime.rpc.arriving import RequestOverdue
from handforhand.runtime.rpc.gathering import Gathering
from handforhand.runtime.rpc.http.asgi import Headers, Reply
from handforhand.runtime.rpc.http.websocket import Talk, WebSocket
from handforhand.runtime.rpc.methods import Method
from handforhand.v1.failure_pb2 import Failure

MOST_CALLS_AT_ONCE: Final = 16

_PACKAGE: Final = "/handforhand.v1."
_PASSED_ON: Final = ("x-forwarded-for", "traceparent")
_LONGEST_OPENING: Final = serving.LARGEST_METADATA
_NOT_AN_OPENING: Final = 'must be the first message: {"authorization": "Bearer TOKEN"}, or {}'
_NOT_A_CALL: Final = 'must be like {"call": "PlayService/GetDealProof", "id": 1, "request": {}}'


class SocketApi:
    def __init__(
        self,
        handlers: serving.Handlers,
        door: Door,
        codec: Json,
        origins: Collection[str],
        gathering: Gathering,
    ) -> None:
        self.gathering = gathering
        self.handlers, self.door, self.codec, self._origins = handlers, door, codec, origins
        self.methods = {method.path: method for method in handlers}

    def __call__(self, path: str, headers: Headers) -> Talk | Reply:
        method = self.methods.get(path)
        if method is None or not method.streams_responses:
            advice = f"A socket is for a stream, such as {_PACKAGE}PlayService/Play."
            return Reply.plain(HTTPStatus.NOT_FOUND, advice)
        if not self._is_allowed(headers.get("origin"), headers.get("host")):
            return Reply.plain(HTTPStatus.FORBIDDEN, "Pages of that origin may not call this API.")
        kept = {name: headers[name] for name in _PASSED_ON if headers.get(name, "…").isascii()}
        return lambda socket: _Session(self, socket, method, kept).run()

    def _is_allowed(self, origin: str | None, host: str | None) -> bool:
        """Browsers hold no socket to CORS, so this does."""
        is_ours = origin is None or origin.partition("://")[2] == host
        return is_ours or origin in self._origins or "*" in self._origins


class _Session:
    __slots__ = ("_api", "_calls", "_context", "_encode", "_metadata", "_method", "_socket")

    def __init__(
        self, api: SocketApi, socket: WebSocket, method: Method, metadata: dict[str, str]
    ) -> None:
        self._api, self._socket, self._metadata = api, socket, metadata
        self._method, self._encode = method, api.codec.writer(method.response)
        self._calls: set[asyncio.Task[None]] = set()
        self._context = copy_context()  # before the stream's own trace and names for the log

    async def run(self) -> None:
        socket = self._socket
        socket.gathering = self._api.gathering
        try:
            async with aclosing(await self._begin(self._method)) as responses:
                OUTLET.set(self)
                async for response in responses:
                    self.send(serving.encoded(response))
                    if socket.backlog:
                        await socket.backlog.wait()
            socket.send(b'{"end":{}}')
        except Exception as error:
            socket.send(b'{"end":{"failure":%b}}' % self._failure(error))
        finally:
            for call in self._calls:
                call.cancel()
            OUTLET.set(None)  # or the socket's last timer would keep both in memory
            socket.close()

    def is_clear(self) -> bool:
        return not self._socket.backlog

    def send(self, message: bytes) -> None:
        self._socket.send(self._encode(message))

    async def _begin(self, method: Method) -> Any:
        self._metadata |= _opening(await self._soon())
        grant = await self._let_in(method)
        first = self._api.codec.parse(method, await self._soon(), grant)
        connections.of_this_process().use(self._socket.connection)
        if method.streams_requests:
            return self._api.handlers[method](self._requests(method, first, grant), grant)
        serving.name_in_logs(first)
        return self._api.handlers[method](first, grant)

    async def _soon(self) -> bytes:
        try:
            async with asyncio.timeout(JOIN_SECONDS):
                return await self._socket.receive()
        except TimeoutError:
            raise RequestOverdue(JOIN_SECONDS) from None

    async def _let_in(self, method: Method) -> Grant:
        host = self._socket.connection.host
        arrival = serving.Arrival(method, self._metadata, lambda: f"http:{host}:0")
        return await self._api.door.let_in(arrival)

    async def _requests(
        self, method: Method, first: Message, grant: Grant
    ) -> AsyncIterator[Message]:
        yield first
        del first  # or it would be kept for hours
        codec = self._api.codec
        while True:
            said = codec.load(method, await self._socket.receive(), grant)
            if not (isinstance(said, dict) and "call" in said):
                yield codec.build(method, said)
                continue
            if len(self._calls) >= MOST_CALLS_AT_ONCE:
                await asyncio.wait(self._calls, return_when=asyncio.FIRST_COMPLETED)
            call = asyncio.create_task(
                self._answer(*self._call(said)), context=self._context.copy()
            )
            self._calls.add(call)
            call.add_done_callback(self._calls.discard)
            del call, said

    def _call(self, said: dict[str, Any]) -> tuple[Method, int, object]:
        if said.keys() != {"call", "id", "request"} or type(said["id"]) is not int:
            raise InvalidField("call", _NOT_A_CALL)
        method = self._api.methods.get(f"{_PACKAGE}{said['call']}")
        if method is None or method.streams_responses:
            raise InvalidField("call", "must name a call that is no stream")
        return method, said["id"], said["request"]

    async def _answer(self, method: Method, id: int, said: object) -> None:
        api = self._api
        try:
            grant = await self._let_in(method)
            serving.name_in_logs(request := api.codec.build(method, said))
            response = await api.handlers[method](request, grant)
            answer = b'"response":' + api.codec.encode(Answer(method.response, response))
        except Exception as error:
            answer = b'"failure":' + self._failure(error)
        self._socket.send(b'{"id":%d,%b}' % (id, answer))
        if self._socket.backlog:
            await self._socket.backlog.wait()

    def _failure(self, error: Exception) -> bytes:
        return self._api.codec.encode(Answer(Failure, failures.failure_of(error)))


def _opening(text: bytes) -> dict[str, str]:
    """It is a stranger's, so it is parsed only if it is short and flat."""
    is_plain = len(text) <= _LONGEST_OPENING and text.count(b"{") == 1 and b"[" not in text
    try:
        said = json.loads(text) if is_plain else None
    except ValueError:
        said = None
    match said:
        case {"authorization": str(token), **rest} if token.isascii() and not rest:
            return {"authorization": token}
        case {**rest} if not rest:
            return {}
    raise InvalidField("authorization", _NOT_AN_OPENING)
