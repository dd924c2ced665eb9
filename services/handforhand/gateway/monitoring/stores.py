"""How Redis, history and the webhooks stand: one reading, for both the metrics and the Floor."""

import asyncio
import math
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Final

from prometheus_client import Metric

from handforhand.engine.units import SECOND, Millis
from handforhand.history import address, backlog
from handforhand.kinds import KINDS, webhooks
from handforhand.runtime.monitoring import metrics
from handforhand.runtime.process.node import Node
from handforhand.runtime.rpc.failures import Unavailable
from handforhand.v1.monitor_service_pb2 import Concern
from handforhand.views import storage
from handforhand.views import webhooks as webhook_views
from handforhand.views.storage import Backlog, Capacity, Disk

_PATIENCE_SECONDS: Final = 2
_DATABASE_ASKED_EVERY_SECONDS: Final = 5  # at most
_WAITING_READ_EVERY_SECONDS: Final = 60
_DISK_FOR_AN_EVENING: Final = 200_000_000


class Stores:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._waiting: dict[str, Millis] = {}  # each since it was first seen
        self._trouble, self._ask_again_at = "", 0.0
        node.tasks.repeat(_WAITING_READ_EVERY_SECONDS, self.note_what_waits)

    async def concerns(self) -> list[Concern] | None:
        """None if Redis does not answer. One that is full still does."""
        with suppress(Unavailable, TimeoutError):
            async with asyncio.timeout(_PATIENCE_SECONDS):
                capacity, behind = await self._capacity(), await self._backlog()
                hooks = await self._of_webhooks()
            now = self._node.clock.now()
            return [*storage.of_capacity(capacity, now), *storage.of_backlog(behind, now), *hooks]
        return None

    async def readings(self) -> Iterable[Metric]:
        capacity, behind, now = (
            await self._capacity(),
            await self._backlog(),
            self._node.clock.now(),
        )
        found: dict[metrics.Reading, float] = {
            metrics.REDIS_MEMORY: capacity.memory.used,
            metrics.REDIS_WRITES_FAIL: capacity.writes_fail,
            metrics.HISTORY_BACKLOG: behind.events,
            metrics.HISTORY_WAIT: (now - (behind.waiting_since or now)) / SECOND,
            metrics.HISTORY_UP: not behind.trouble,
            metrics.WEBHOOKS_FAILING: len(await self._of_webhooks()),
        }
        if limit := capacity.memory.limit:
            found[metrics.REDIS_MEMORY_LIMIT] = limit
        if disk := capacity.disk:
            found |= {metrics.DISK_FREE: disk.free, metrics.DISK_NEEDED: disk.needed}
        if backups := capacity.backups:
            found[metrics.BACKUP_OVERDUE] = now > backups.overdue_at or bool(backups.failed_at)
            if backups.last_at:
                found[metrics.BACKUP_AGE] = max(0, now - backups.last_at) / SECOND
        return [reading.of(value) for reading, value in found.items()]

    async def note_what_waits(self) -> None:
        lines, now = await backlog.waiting(self._node.live, KINDS), self._node.clock.now()
        self._waiting = {line: self._waiting.get(line, now) for line in lines}

    async def _of_webhooks(self) -> list[Concern]:
        hooks = await webhooks.read(self._node, await webhooks.listed(self._node))
        return list(webhook_views.concerns(hooks, self._node.identity))

    async def _capacity(self) -> Capacity:
        capacity = await self._node.registry.capacity()
        if directory := self._node.settings.monitoring.disk:
            needed = _DISK_FOR_AN_EVENING + 2 * capacity.memory.used
            with suppress(OSError):  # it was there at the start
                return replace(capacity, disk=Disk(shutil.disk_usage(directory).free, needed))
        return capacity

    async def _backlog(self) -> Backlog:
        node = self._node
        events, since = await backlog.size(node.live, KINDS), self._waiting.values()
        if node.clock.elapsed() >= self._ask_again_at:
            self._ask_again_at = math.inf
            node.tasks.spawn(self._ask_the_database())
        return Backlog(events, min(since, default=None), node.database.is_set, self._trouble)

    async def _ask_the_database(self) -> None:
        """Nobody waits for it, since the Floor must answer though the database hangs."""
        node = self._node
        try:
            # A file of our own is not worth importing SQLAlchemy for, until something needs it.
            is_a_file = node.settings.history_url.startswith(address.SQLITE)
            with suppress(Unavailable):
                if not is_a_file or self._waiting or await node.database.is_in_use():
                    self._trouble = await node.database.trouble(node.identity)
        finally:
            self._ask_again_at = node.clock.elapsed() + _DATABASE_ASKED_EVERY_SECONDS
