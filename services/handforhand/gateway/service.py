"""Puts the gateway together."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

from grpc_health.v1 import health
from grpc_reflection.v1alpha import reflection

from handforhand.gateway import access
from handforhand.gateway.actions import Actions
from handforhand.gateway.auth import Auth
from handforhand.gateway.door import Door
from handforhand.gateway.limits import BURST_SECONDS, Limiter
from handforhand.gateway.routing import Router
from handforhand.gateway.streams.calls import Streams
from handforhand.gateway.tokens import Grant
from handforhand.runtime import serving
from handforhand.runtime.methods import PUBLIC, Method
from handforhand.runtime.node import Node


@asynccontextmanager
async def gateway(node: Node) -> AsyncIterator[str]:
    auth, router, actions = Auth(node), Router(node), Actions(node)
    await auth.refresh()
    node.tasks.repeat(0.5, auth.refresh)
    limiter = Limiter(node.settings.limits)
    node.tasks.repeat(BURST_SECONDS, limiter.forget_the_idle)
    streams = Streams(router, auth, actions, limiter)
    own = serving.handlers_of(auth, router, actions, streams)
    handlers = {method: _guarded(method, own.get(method, router.forward)) for method in PUBLIC}
    server = serving.create(handlers, Door(auth, limiter, node.settings.public_watching).let_in)
    services = {method.service for method in PUBLIC}
    reflection.enable_server_reflection(
        [*services, health.SERVICE_NAME, reflection.SERVICE_NAME], server
    )
    async with node.serve("gateway", server, needs=("table", "tournament", "worker")) as address:
        try:
            yield address
        finally:
            streams.end_all()


def _guarded(method: Method, handler: Callable[..., Any]) -> Callable[..., Any]:
    if method.name not in access.RULES:
        raise LookupError(f"nobody has said who may call {method.name}")

    def guarded(request: Any, grant: Grant) -> Any:
        if method.streams_requests:
            access.require_role(method, grant)  # the handler admits each message
        else:
            access.admit(method, request, grant)
        return handler(request, grant)

    return guarded
