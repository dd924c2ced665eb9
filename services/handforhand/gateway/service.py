"""Puts the gateway together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from functools import partial

from handforhand.gateway.actions import Actions
from handforhand.gateway.handlers import public_handlers
from handforhand.gateway.http.site import Site
from handforhand.gateway.monitoring.census import Census
from handforhand.gateway.monitoring.stores import Stores
from handforhand.gateway.reflection import add_reflection
from handforhand.gateway.routing import Router
from handforhand.gateway.security.auth import Auth
from handforhand.gateway.security.door import Door
from handforhand.gateway.security.limits import BURST_SECONDS, Limiter, require_few_bytes
from handforhand.gateway.security.overload import Overload
from handforhand.gateway.streams.calls import Streams
from handforhand.kinds import KINDS
from handforhand.runtime.monitoring.vitals import Vitals
from handforhand.runtime.process.node import Node
from handforhand.runtime.process.running import Process
from handforhand.runtime.process.tasks import until_done
from handforhand.runtime.rpc import serving


@dataclass(frozen=True)
class Gateway:
    """All but its ports."""

    door: Door
    handlers: serving.Handlers
    streams: Streams
    limiter: Limiter
    stores: Stores

    @classmethod
    async def start(cls, node: Node) -> "Gateway":
        auth, router, actions = Auth(node), Router(node), Actions(node)
        await until_done(0.5, auth.refresh)
        node.tasks.repeat(0.5, auth.refresh)
        limiter = Limiter(node.settings.limits, node.clock.elapsed)
        node.tasks.repeat(BURST_SECONDS, limiter.forget_the_idle)
        streams = Streams(router, auth, actions, limiter)
        overload, settings = Overload(node, streams.spectators, streams.lookups.wait), node.settings
        door = Door(auth, limiter, overload, settings.public_watching, settings.trusted_proxies)
        handlers = public_handlers(auth, router, actions, streams, stores := Stores(node))
        return cls(door, handlers, streams, limiter, stores)


@asynccontextmanager
async def gateway(process: Process) -> AsyncIterator[str]:
    site = Site(process.settings)
    process = replace(process, settings=replace(process.settings, public_url=site.public_url))
    parts = await Gateway.start(process)
    server = serving.create(
        parts.handlers,
        parts.door.let_in,
        measure=require_few_bytes,
        shares_port=process.settings.shares_ports,
    )
    census, vitals = Census(process.live, parts.limiter), Vitals(process)
    alarms = partial(vitals.alarms, [kind.name for kind in KINDS])
    process.monitor.read_with(census.callers, census.games, vitals.replicas, alarms)
    process.monitor.read_with(parts.stores.readings, parts.door.overload.readings)
    add_reflection(server, serving.services_of(server))
    async with (
        site.serve(process, parts.handlers, parts.door),
        process.serve("gateway", server, needs=("table", "tournament", "worker")) as address,
    ):
        try:
            yield address
        finally:
            parts.streams.end_all()
