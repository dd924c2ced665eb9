"""How long messages to other services have waited. Each is an alarm, tried until delivered."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Final

from prometheus_client import Metric

from handforhand.runtime.monitoring import metrics
from handforhand.runtime.process.clock import Clock
from handforhand.runtime.process.tasks import Tasks
from handforhand.store.v1.journal_pb2 import Alarm

# One that has not come back by then was delivered by another replica, or is no longer wanted.
_RETRIED_WITHIN_SECONDS: Final = 10


@dataclass(slots=True)
class _Delivery:
    first_tried: float
    failed_at: float = 0  # 0 while it is being tried


class Deliveries:
    """An order's own time would not do: it stays set, delivered, for as long as its hand lasts."""

    def __init__(self, clock: Clock, tasks: Tasks) -> None:
        self._clock = clock
        self._waiting: dict[tuple[str, str], _Delivery] = {}
        tasks.repeat(1, self._forget_the_stale)

    @contextmanager
    def of(self, alarm: Alarm) -> Iterator[None]:
        """One try. It has failed if it raises."""
        name = alarm.journal, alarm.name
        delivery = self._waiting.setdefault(name, _Delivery(self._clock.elapsed()))
        delivery.failed_at = 0
        try:
            yield
        except BaseException:
            delivery.failed_at = self._clock.elapsed()
            raise
        self._waiting.pop(name, None)

    async def readings(self) -> Iterable[Metric]:
        now = self._clock.elapsed()
        ages = [(d.failed_at or now) - d.first_tried for d in self._waiting.values()]
        return metrics.OUTBOX_MESSAGES.of(len(ages)), metrics.OUTBOX_AGE.of(max(ages, default=0))

    async def _forget_the_stale(self) -> None:
        long_ago = self._clock.elapsed() - _RETRIED_WITHIN_SECONDS
        self._waiting = {n: d for n, d in self._waiting.items() if not 0 < d.failed_at < long_ago}
