"""What a service tells whoever runs it: /metrics, /healthz and /readyz."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from http import HTTPStatus
from typing import Final

from prometheus_client import Metric, generate_latest

from handforhand.runtime.monitoring import metrics
from handforhand.runtime.process.clock import Clock
from handforhand.runtime.process.replicas import Replicas
from handforhand.runtime.process.settings import ServiceSettings
from handforhand.runtime.rpc.failures import Unavailable
from handforhand.runtime.rpc.http import asgi, server
from handforhand.runtime.rpc.http.asgi import Headers, Page, Reply

_FRESH_SECONDS: Final = 0.5  # anybody may ask, so a flood must cost no more than a trickle
_PATIENCE_SECONDS: Final = 2
_LAG_SECONDS: Final = 0.1
_AS_TEXT: Final = {
    "content-type": "text/plain; version=0.0.4; charset=utf-8",
    "cache-control": "no-store",
}


class Monitor:
    def __init__(self, settings: ServiceSettings, replicas: Replicas, clock: Clock) -> None:
        self.needs: tuple[str, ...] = ()  # to be ready: no service until it serves, or as it stops
        self.is_able: Callable[[], bool] = lambda: True  # to be ready, by the service's own lights
        self._service, self._settings, self._replicas = (
            settings.service,
            settings.monitoring,
            replicas,
        )
        self._clock, self._shares_port = clock, settings.shares_ports
        self._readers: list[metrics.Reader] = []
        # Apart, or two gateways that were scraped at once would each wait for the other.
        self._own_page = _MetricsPage(self._own, clock)
        self._whole_page = _MetricsPage(self._with_siblings, clock)

    def is_ready(self) -> bool:
        return bool(self.needs) and self.is_able() and all(map(self._replicas.is_up, self.needs))

    def read_with(self, *readers: metrics.Reader) -> None:
        """One that cannot reach Redis in time is left out of that scrape."""
        self._readers += readers

    def pages(self, with_metrics: bool) -> dict[str, Page]:
        probes: dict[str, Page] = {"/healthz": self._alive, "/readyz": self._ready}
        return probes | {"/metrics": self._whole_page.get} if with_metrics else probes

    @contextlib.asynccontextmanager
    async def on_its_port(self) -> AsyncIterator[None]:
        async with contextlib.AsyncExitStack() as serving:
            if self._settings.port:
                listener = server.listen(
                    self._settings.host, self._settings.port, self._shares_port
                )
                app = asgi.showing(self.pages(with_metrics=True))
                await serving.enter_async_context(server.serve(app, listener))
            if self._settings.own_port:
                listener = server.listen("127.0.0.1", self._settings.own_port)
                own = self.pages(with_metrics=False) | {"/metrics": self._own_page.get}
                await serving.enter_async_context(server.serve(asgi.showing(own), listener))
            yield

    async def _alive(self, _: Headers) -> Reply:
        return Reply.plain(HTTPStatus.OK, "ok")

    async def _ready(self, _: Headers) -> Reply:
        if self.is_ready():
            return Reply.plain(HTTPStatus.OK, "ok")
        return Reply.plain(HTTPStatus.SERVICE_UNAVAILABLE, "not ready")

    async def _with_siblings(self) -> bytes:
        return _merged(await asyncio.gather(self._own(), *map(fetch, self._settings.siblings)))

    async def _own(self) -> bytes:
        readings = await asyncio.gather(*map(_read, self._readers))
        families = [metrics.READY.of(self.is_ready()), *(f for each in readings for f in each)]
        families += metrics.REGISTRIES[self._service].collect()
        named = {"process": self._settings.process} if self._settings.process else {}
        return generate_latest(_Labelled(families, {"component": self._service, **named}))


class _MetricsPage:
    def __init__(self, scrape: Callable[[], Awaitable[bytes]], clock: Clock) -> None:
        self._scrape, self._clock = scrape, clock
        self._scraping = asyncio.Lock()
        self._scraped, self._fresh_until = b"", 0.0

    async def get(self, _: Headers) -> Reply:
        async with self._scraping:
            if self._clock.elapsed() > self._fresh_until:
                self._scraped = await self._scrape()
                self._fresh_until = self._clock.elapsed() + _FRESH_SECONDS
        return Reply(HTTPStatus.OK, self._scraped, _AS_TEXT)


async def measure_lag(clock: Clock) -> None:
    while True:
        due = clock.elapsed() + _LAG_SECONDS
        await asyncio.sleep(_LAG_SECONDS)
        metrics.LOOP_LAG.observe(max(0, clock.elapsed() - due))


class _Labelled:
    """Each sample says whose it is, so that no query depends on how jobs are named."""

    def __init__(self, families: Iterable[Metric], label: dict[str, str]) -> None:
        self._families, self._label = families, label

    def collect(self) -> Iterable[Metric]:
        for family in self._families:
            family.samples = [
                sample._replace(labels=self._label | sample.labels)
                for sample in family.samples
                if not sample.name.endswith("_created")
            ]
            yield family


async def _read(reader: metrics.Reader) -> Iterable[Metric]:
    try:
        return await asyncio.wait_for(reader(), _PATIENCE_SECONDS)
    except (Unavailable, TimeoutError):
        return ()


async def fetch(address: str) -> bytes:
    """The metrics at HOST:PORT, or none if it is down."""
    host, _, port = address.rpartition(":")
    try:
        async with asyncio.timeout(2 * _PATIENCE_SECONDS):
            reader, writer = await asyncio.open_connection(host.strip("[]"), port)
            with contextlib.closing(writer):
                writer.write(b"GET /metrics HTTP/1.0\r\n\r\n")
                head, _, body = (await reader.read()).partition(b"\r\n\r\n")
    except OSError:
        return b""
    return body if head.startswith(b"HTTP/1.1 200") and body.endswith(b"\n") else b""


def _merged(scrapes: Iterable[bytes]) -> bytes:
    """The format wants each metric's samples together, under one heading."""
    families: dict[bytes, list[bytes]] = {}
    for scrape in scrapes:
        for family in scrape.split(b"# HELP ")[1:]:
            help, kind, *samples = family.splitlines(keepends=True)
            families.setdefault(kind, [b"# HELP ", help, kind]).extend(samples)
    return b"".join(line for lines in families.values() for line in lines)
