"""One process of any service: how it starts, is found, is health-checked and stops."""

import asyncio
import signal
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass, replace
from secrets import SystemRandom
from typing import Final, TypeAlias

import grpc
import structlog
import uvloop
from grpc_health.v1 import health_pb2_grpc

from handforhand.history.database import Database
from handforhand.history.records import WholeHistory
from handforhand.history.store import WholeStore
from handforhand.runtime.journal.keeping import Keeping
from handforhand.runtime.monitoring.monitor import Monitor, measure_lag
from handforhand.runtime.monitoring.vitals import Vitals
from handforhand.runtime.process import garbage
from handforhand.runtime.process.clock import Clock
from handforhand.runtime.process.identity import Lineage
from handforhand.runtime.process.keyring import Keyring
from handforhand.runtime.process.node import Node
from handforhand.runtime.process.replicas import BEAT_SECONDS, Replicas
from handforhand.runtime.process.settings import ServiceSettings
from handforhand.runtime.process.tasks import Tasks, until_done
from handforhand.runtime.redis.client import Redis
from handforhand.runtime.redis.identity import lineage
from handforhand.runtime.redis.live import RedisLiveStore
from handforhand.runtime.redis.registry import RedisRegistry
from handforhand.runtime.rpc import addresses, relay, serving, tls
from handforhand.runtime.rpc.health import Health
from handforhand.runtime.rpc.links import Links
from handforhand.runtime.rpc.loop import Loop
from handforhand.runtime.rpc.peers import Peers

_GRACE_SECONDS: Final = 1
_HEALTH_SECONDS: Final = 0.1

log = structlog.get_logger()


@dataclass(frozen=True)
class Process(Node):
    """A node on a real machine."""

    redis: Redis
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
        checks = Health(serving.services_of(server))
        health_pb2_grpc.add_HealthServicer_to_server(checks, server)
        self.monitor.needs = (service, *needs)
        await self._watch_health(checks)
        probed = await self._answer_probes(checks)
        await server.start()
        await self.replicas.join(service, f"{address}#{self.badge}")
        log.info("serving", address=address)
        try:
            yield address
        finally:
            self.monitor.needs = ()
            await checks.enter_graceful_shutdown()
            await self.replicas.leave()
            await asyncio.sleep(2 * BEAT_SECONDS)  # for the others to notice, and call elsewhere
            await server.stop(_GRACE_SECONDS)
            if probed:
                await probed.stop(None)

    def serve_journals(self, service: str, keeping: Keeping) -> AbstractAsyncContextManager[str]:
        self.monitor.read_with(keeping.deliveries.readings)
        return self.serve(service, relay.server(keeping.handlers, self))

    async def _own_host(self) -> str:
        """A restarted container may have its old name at a new address, which gRPC is slow to see.

        So it goes by its address, unless a certificate must match its name.
        """
        name, tls = addresses.reachable(self.settings.host), self.settings.tls
        if name == self.settings.host or (tls.cert and not tls.name):
            return name
        return await asyncio.to_thread(addresses.resolved, name)

    async def _answer_probes(self, checks: Health) -> grpc.aio.Server | None:
        if not self.settings.health_at:
            return None
        server = serving.bare(self.settings.shares_ports)
        health_pb2_grpc.add_HealthServicer_to_server(checks, server)
        serving.listen(server, *self.settings.health_at)
        await server.start()
        return server

    async def _watch_health(self, checks: Health) -> None:
        told = None

        async def check() -> None:
            nonlocal told
            if (up := self.monitor.is_ready()) != told:
                told = up
                await checks.tell(up)

        await check()
        self.tasks.repeat(_HEALTH_SECONDS, check)


Service: TypeAlias = Callable[[Process], AbstractAsyncContextManager[str]]


@asynccontextmanager
async def connect(settings: ServiceSettings) -> AsyncIterator[Process]:
    tasks, keyring = Tasks(), Keyring(settings)
    redis = Redis(
        settings.redis_url, tasks, settings.wait_for_replicas, settings.durability_elsewhere
    )
    registry = RedisRegistry(redis)
    clock = Clock(registry, time.monotonic)
    replicas = Replicas(registry, clock)
    links = Links(replicas, keyring, tls.Dialler.of(settings.tls))
    monitor = Monitor(settings, replicas, clock)
    live = RedisLiveStore(redis, tasks)
    database = Database(settings.history_url, live)
    process = Process(
        settings=settings,
        tasks=tasks,
        clock=clock,
        chance=SystemRandom(),
        live=live,
        database=database,
        store=WholeStore(live, database),
        history=WholeHistory(live, database),
        registry=registry,
        replicas=replicas,
        peers=Peers(replicas, links),
        keyring=keyring,
        lineage=Lineage(""),  # until Redis answers
        redis=redis,
        monitor=monitor,
    )
    monitor.read_with(Vitals(process).redis)
    try:
        async with monitor.on_its_port():  # first, since a process that waits for Redis is alive
            await redis.open()
            found = await until_done(BEAT_SECONDS, lambda: lineage(redis))
            process = replace(process, lineage=found)
            await clock.start(tasks)
            await replicas.start(tasks)
            tasks.repeat(60, links.close_unused)
            tasks.spawn(measure_lag(clock))
            yield process
    finally:
        await tasks.close()
        database.close()
        await links.close()
        await redis.close()


def run(service: Service, settings: ServiceSettings) -> None:
    """Until SIGTERM or SIGINT."""

    async def live() -> None:
        garbage.keep_pauses_short()
        async with connect(settings) as process, service(process):
            await asyncio.Event().wait()

    async def main() -> None:
        living = asyncio.create_task(live())
        for signum in signal.SIGTERM, signal.SIGINT:
            asyncio.get_running_loop().add_signal_handler(signum, living.cancel)
        try:
            await living
        except asyncio.CancelledError:
            log.info("stopped")

    uvloop.run(main(), loop_factory=Loop)
