"""The little of ASGI that pages need."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any, Final, TypeAlias

Scope: TypeAlias = dict[str, Any]
Receive: TypeAlias = Callable[[], Awaitable[Any]]
Send: TypeAlias = Callable[[Any], Awaitable[None]]
App: TypeAlias = Callable[[Scope, Receive, Send], Awaitable[None]]
Headers: TypeAlias = Mapping[str, str]

_PLAIN: Final = {"content-type": "text/plain; charset=utf-8", "cache-control": "no-store"}


@dataclass(frozen=True, slots=True)
class Reply:
    status: HTTPStatus
    body: bytes = b""
    headers: Headers = field(default_factory=dict)

    @classmethod
    def plain(cls, status: HTTPStatus, line: str, **headers: str) -> "Reply":
        return cls(status, f"{line}\n".encode(), _PLAIN | headers)

    async def send(self, send: Send) -> None:
        bodiless = self.status in (HTTPStatus.NO_CONTENT, HTTPStatus.NOT_MODIFIED)
        length = {} if bodiless else {"content-length": str(len(self.body))}
        headers = _encoded({**self.headers, **length})
        await send({"type": "http.response.start", "status": self.status, "headers": headers})
        await send({"type": "http.response.body", "body": self.body})


Page: TypeAlias = Callable[[Headers], Awaitable[Reply]]


def showing(pages: Mapping[str, Page]) -> App:
    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        if (page := pages.get(scope["path"])) is None:
            reply = Reply.plain(HTTPStatus.NOT_FOUND, "There is nothing at this address.")
        elif scope["method"] not in ("GET", "HEAD"):
            reply = Reply.plain(HTTPStatus.METHOD_NOT_ALLOWED, "Use GET.", allow="GET, HEAD")
        else:
            reply = await page(headers_of(scope))
        await reply.send(send)

    return app


def headers_of(scope: Scope) -> dict[str, str]:
    return {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}


def adding(headers: Headers, send: Send) -> Send:
    """A `send` whose response has these headers too."""

    def send_with_more(message: Any) -> Awaitable[None]:
        if message["type"] == "http.response.start":
            message["headers"] = [*message["headers"], *_encoded(headers)]
        return send(message)

    return send_with_more


def _encoded(headers: Headers) -> list[tuple[bytes, bytes]]:
    return [(name.encode(), value.encode("latin-1")) for name, value in headers.items()]
