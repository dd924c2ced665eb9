"""Puts the gateway together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

from grpc_health.v1 import health
from grpc_reflection.v1alpha import reflection

from handforhand.gateway.actions import Actions
from handforhand.gateway.auth import Auth
from handforhand.gateway.census import Census
from handforhand.gateway.descriptors import pool_for_reflection
from handforhand.gateway.door import Door
from handforhand.gateway.handlers import public_handlers
from handforhand.gateway.http.site import Site
from handforhand.gateway.limits import BURST_SECONDS, Limiter
from handforhand.gateway.routing import Router
from handforhand.gateway.streams.calls import Streams
from handforhand.runtime import serving
from handforhand.runtime.methods import PUBLIC
from handforhand.runtime.node import Node
from handforhand.runtime.vitals import Vitals


@asynccontextmanager
async def gateway(node: Node) -> AsyncIterator[str]:
    site = Site(node.settings)
    node = replace(node, settings=replace(node.settings, public_url=site.public_url))
    auth, router, actions = Auth(node), Router(node), Actions(node)
    await auth.refresh()
    node.tasks.repeat(0.5, auth.refresh)
    limiter = Limiter(node.settings.limits)
    node.tasks.repeat(BURST_SECONDS, limiter.forget_the_idle)
    streams = Streams(router, auth, actions, limiter)
    handlers = public_handlers(auth, router, actions, streams)
    door = Door(auth, limiter, node.settings.public_watching, node.settings.trusted_proxies)
    server = serving.create(handlers, door.let_in)
    census, vitals = Census(node.store, limiter), Vitals(node.store)
    node.monitor.read_with(census.callers, census.games, vitals.replicas, vitals.alarms)
    services = {health.SERVICE_NAME, reflection.SERVICE_NAME, *(each.service for each in PUBLIC)}
    reflection.enable_server_reflection(services, server, pool_for_reflection(services))
    async with (
        site.serve(node, handlers, door),
        node.serve("gateway", server, needs=("table", "tournament", "worker")) as address,
    ):
        try:
            yield address
        finally:
            streams.end_all()
