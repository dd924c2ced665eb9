"""The web app's files. They are read at the start, so a request's path never reaches the disk."""

import gzip
import hashlib
from collections.abc import Callable
from functools import cached_property, partial
from http import HTTPStatus
from pathlib import Path
from typing import Final

from handforhand.gateway.http import joining
from handforhand.runtime.rpc.http.asgi import Headers, Page, Reply

WEB: Final = Path(__file__).parents[2] / "web"
OPENAPI: Final = Path(__file__).with_name("openapi.json")

_TYPES: Final = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".json": "application/json",
    ".webmanifest": "application/manifest+json",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".ico": "image/x-icon",
    ".woff2": "font/woff2",
}


def pages_in(directory: Path) -> dict[str, Page]:
    paths = {
        path.relative_to(directory).as_posix(): path
        for path in directory.rglob("*")
        if path.suffix in _TYPES and path.is_file()
    }
    scripts, styles = (
        {name: path.read_text("utf-8") for name, path in paths.items() if path.suffix == suffix}
        for suffix in (".js", ".css")
    )
    modules = joining.Modules(scripts)
    joins = {name: partial(modules.joined, name) for name in scripts}
    joins |= {name: partial(joining.stylesheet, name, styles) for name in styles}
    pages: dict[str, Page] = {
        f"/{name}": File(path, joins.get(name)).get for name, path in paths.items()
    }
    if "/index.html" in pages:
        pages["/"] = pages["/index.html"]
    return pages


class File:
    """A browser may keep it, but asks each time whether it has changed."""

    def __init__(self, path: Path, join: Callable[[], str] | None = None) -> None:
        """`join` gives the text to serve in the file's place, when it is first asked for."""
        self._type = _TYPES[path.suffix]
        self._content = join or path.read_bytes()

    async def get(self, request: Headers) -> Reply:
        headers = {"etag": f"W/{self._tag}", "cache-control": "no-cache", "vary": "accept-encoding"}
        if self._tag in request.get("if-none-match", ""):
            return Reply(HTTPStatus.NOT_MODIFIED, headers=headers)
        headers["content-type"] = self._type
        if "gzip" in request.get("accept-encoding", "") and len(self._zipped) < len(self._body):
            return Reply(HTTPStatus.OK, self._zipped, headers | {"content-encoding": "gzip"})
        return Reply(HTTPStatus.OK, self._body, headers)

    @cached_property
    def _body(self) -> bytes:
        return self._content if isinstance(self._content, bytes) else self._content().encode()

    @cached_property
    def _tag(self) -> str:
        return f'"{hashlib.blake2b(self._body, digest_size=12).hexdigest()}"'

    @cached_property
    def _zipped(self) -> bytes:
        return gzip.compress(self._body, compresslevel=6, mtime=0)
