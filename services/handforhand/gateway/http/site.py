"""Puts the HTTP port together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Any, Final
from urllib.parse import urlsplit

import structlog

from handforhand.gateway.http import browsers, files
from handforhand.gateway.http.call_checks import checking_form
from handforhand.gateway.http.codecs import Json
from handforhand.gateway.http.connect import Connect
from handforhand.gateway.http.sockets import SocketApi
from handforhand.gateway.security.door import Door
from handforhand.runtime.process.running import Process
from handforhand.runtime.process.settings import ServiceSettings
from handforhand.runtime.rpc import addresses
from handforhand.runtime.rpc.http import asgi, server
from handforhand.runtime.rpc.serving import Handlers

_API: Final = "/handforhand."
_OPENAPI: Final = "/openapi.json"

log = structlog.get_logger()


class Site:
    """It takes its port at once, since handlers need to know the address before it serves."""

    def __init__(self, settings: ServiceSettings) -> None:
        self._listener, self._url = None, ""
        if settings.http.port is not None:
            host = (settings.http.host or settings.host).strip("[]")
            self._listener = server.listen(host, settings.http.port, settings.shares_ports)
            port, secure = self._listener.getsockname()[1], bool(settings.tls.cert)
            self._url = addresses.url(addresses.reachable(host), port, secure)
        self.public_url = settings.public_url or self._url

    @asynccontextmanager
    async def serve(self, process: Process, handlers: Handlers, door: Door) -> AsyncIterator[None]:
        if self._listener is None:
            yield
            return
        json, origins = Json(handlers), process.settings.http.cors_origins
        connect: Any = Connect(handlers, door, json)
        ours = urlsplit(self.public_url)  # a proxy may have changed the host that is asked for
        allowed = {*origins, f"{ours.scheme}://{ours.netloc}"}
        sockets = SocketApi(handlers, door, json, allowed, process.peers.network.gathering)
        shared = partial(browsers.shared_with, origins)
        api = shared(checking_form(handlers, connect))
        description = shared(asgi.showing({_OPENAPI: files.File(files.OPENAPI).get}))
        own = process.monitor.pages(with_metrics=not process.settings.monitoring.port)
        pages = asgi.showing(files.pages_in(files.WEB) | own)

        async def app(scope: asgi.Scope, receive: asgi.Receive, send: asgi.Send) -> None:
            path = scope["path"]
            part = api if path.startswith(_API) else description if path == _OPENAPI else pages
            await part(scope, receive, send)

        async with server.serve(
            app, self._listener, process.settings.tls, browsers.SAFE_HEADERS, sockets
        ):
            log.info("serving HTTP", url=self._url)
            yield
