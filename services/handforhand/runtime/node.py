"""One process of any service: how it starts, is found, is health-checked and stops."""

import asyncio
import os
import signal
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from typing import Any, Final, TypeAlias

import grpc
import structlog
import uvloop
from grpc_health.v1 import health, health_pb2, health_pb2_grpc

from handforhand.runtime import addresses, collector, serving, tls
from handforhand.runtime.keyring import Keyring
from handforhand.runtime.monitoring import Monitor, measure_lag
from handforhand.runtime.peers import Peers
from handforhand.runtime.roster import BEAT_SECONDS, Roster
from handforhand.runtime.settings import ServiceSettings
from handforhand.runtime.store import Store
from handforhand.runtime.tasks import Tasks
from handforhand.runtime.vitals import Vitals

_GRACE_SECONDS: Final = 1
_HEALTH_SECONDS: Final = 0.1

log = structlog.get_logger()


@dataclass(frozen=True, slots=True)
class Node:
    settings: ServiceSettings
    tasks: Tasks
    store: Store
    roster: Roster
    peers: Peers
    keyring: Keyring
    monitor: Monitor

    @asynccontextmanager
    async def serve(
        self, service: str, server: grpc.aio.Server, needs: tuple[str, ...] = ()
    ) -> AsyncIterator[str]:
        """Gives the address. The server is healthy while Redis and the services it needs are."""
        host = self.settings.host
        credentials = tls.server_credentials(self.settings.tls)
        port = serving.listen(server, host, self.settings.port, credentials)
        address = addresses.address(self.settings.advertise or await self._own_host(), port)
        checks: Any = health.aio.HealthServicer()
        health_pb2_grpc.add_HealthServicer_to_server(checks, server)
        self.monitor.needs = (service, *needs)
        await self._watch_health(checks)
        probed = await self._answer_probes(checks)
        await server.start()
        # A gateway comes back on its old port, and must not pass for one that never went away.
        await self.roster.join(service, f"{address}#{os.getpid()}" if needs else address)
        log.info("serving", address=address)
        try:
            yield address
        finally:
            self.monitor.needs = ()
            await checks.enter_graceful_shutdown()
            await self.roster.leave()
            await asyncio.sleep(2 * BEAT_SECONDS)  # for the others to notice, and call elsewhere
            await server.stop(_GRACE_SECONDS)
            if probed:
                await probed.stop(None)

    async def _own_host(self) -> str:
        """A restarted container may have its old name at a new address, which gRPC is slow to see.

        So it goes by its address, unless a certificate must match its name.
        """
        name, tls = addresses.reachable(self.settings.host), self.settings.tls
        if name == self.settings.host or (tls.cert and not tls.name):
            return name
        return await asyncio.to_thread(addresses.resolved, name)

    async def _answer_probes(self, checks: Any) -> grpc.aio.Server | None:
        if not self.settings.health_at:
            return None
        server = serving.bare()
        health_pb2_grpc.add_HealthServicer_to_server(checks, server)
        serving.listen(server, *self.settings.health_at)
        await server.start()
        return server

    async def _watch_health(self, checks: Any) -> None:
        statuses, told = health_pb2.HealthCheckResponse, None

        async def check() -> None:
            nonlocal told
            if (up := self.monitor.is_ready()) != told:
                told = up
                await checks.set("", statuses.SERVING if up else statuses.NOT_SERVING)

        await check()
        self.tasks.repeat(_HEALTH_SECONDS, check)


Service: TypeAlias = Callable[[Node], AbstractAsyncContextManager[str]]


@asynccontextmanager
async def connect(settings: ServiceSettings) -> AsyncIterator[Node]:
    tasks = Tasks()
    store = Store(settings.redis_url, tasks, settings.wait_for_replicas)
    roster = Roster(store)
    keyring = Keyring(settings)
    peers = Peers(roster, keyring, tls.Dialler.of(settings.tls))
    monitor = Monitor(settings.service, settings.monitoring, roster)
    monitor.read_with(Vitals(store).redis)
    try:
        async with monitor.on_its_port():  # first, since a process that waits for Redis is alive
            await store.open()
            await roster.start(tasks)
            tasks.repeat(60, peers.close_unused)
            tasks.spawn(measure_lag())
            yield Node(settings, tasks, store, roster, peers, keyring, monitor)
    finally:
        await tasks.close()
        await peers.close()
        await store.close()


def run(service: Service, settings: ServiceSettings) -> None:
    """Until SIGTERM or SIGINT."""

    async def live() -> None:
        collector.keep_pauses_short()
        async with connect(settings) as node, service(node):
            await asyncio.Event().wait()

    async def main() -> None:
        living = asyncio.create_task(live())
        for signum in signal.SIGTERM, signal.SIGINT:
            asyncio.get_running_loop().add_signal_handler(signum, living.cancel)
        try:
            await living
        except asyncio.CancelledError:
            log.info("stopped")

    uvloop.run(main())
