"""What a browser puts on the wire: its headers, and the page's JSON."""

import asyncio
import json
import ssl
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Final
from urllib.parse import urlsplit

from google.protobuf.json_format import MessageToDict
from google.rpc import code_pb2

from handforhand.gateway.http.fast_json import fast_types
from handforhand.runtime.rpc.methods import PUBLIC, Method

METHODS: Final = {method.path: method for method in PUBLIC}

_TYPES: Final = fast_types([method.response for method in PUBLIC])
_CHROME: Final = {
    "User-Agent": "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/140.0.0.0 Mobile Safari/537.36",
    "Accept-Encoding": "gzip, deflate, br, zstd",
    "Accept-Language": "en-US,en;q=0.9",
}


@dataclass(frozen=True, slots=True)
class Site:
    """Where the web app is."""

    url: str
    ca: Path | None = None

    async def connect(self, protocol: asyncio.Protocol) -> None:
        parts = urlsplit(self.url)
        tls = _trusting(self.ca) if parts.scheme == "https" else None
        await asyncio.get_running_loop().create_connection(
            lambda: protocol, parts.hostname or "", parts.port or (443 if tls else 80), ssl=tls
        )

    def head(self, verb: str, path: str, headers: dict[str, str]) -> bytes:
        parts = urlsplit(self.url)
        own = {"Host": parts.netloc, "Origin": f"{parts.scheme}://{parts.netloc}"}
        lines = "".join(f"{name}: {value}\r\n" for name, value in (own | _CHROME | headers).items())
        return f"{verb} {parts.path.rstrip('/')}{path} HTTP/1.1\r\n{lines}\r\n".encode()


def as_the_page_says(method: Method, request: bytes) -> dict[str, Any]:
    said: dict[str, Any] = MessageToDict(method.request.FromString(request))
    if action := said.get("act", said).get("action"):
        action.setdefault("raiseTo", "0")
    return said


def compact(said: object) -> bytes:
    return json.dumps(said, separators=(",", ":")).encode()


@lru_cache(maxsize=64)  # most of a table are sent the very same
def as_protobuf(method: Method, response: bytes) -> bytes:
    return _TYPES[method.response].from_json(response).to_binary()


def status_of(error: dict[str, Any] | None) -> tuple[int, str]:
    """Of an error as Connect writes it, in gRPC's numbers."""
    if error is None:
        return code_pb2.OK, ""
    name = error["code"].upper().replace("CANCELED", "CANCELLED")
    return code_pb2.Code.Value(name), error.get("message", "")


@cache
def _trusting(ca: Path | None) -> ssl.SSLContext:
    return ssl.create_default_context(cafile=ca)
