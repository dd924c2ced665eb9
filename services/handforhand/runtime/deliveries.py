"""How long messages to other services have waited. Each is an alarm, tried until delivered."""

import time
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Final

from prometheus_client import Metric

from handforhand.runtime import metrics

# One that has not come back by then was delivered by another replica, or is no longer wanted.
_RETRIED_WITHIN_SECONDS: Final = 10


@dataclass(slots=True)
class _Delivery:
    first_tried: float
    failed_at: float = 0  # 0 while it is being tried


class Deliveries:
    def __init__(self) -> None:
        self._waiting: dict[Hashable, _Delivery] = {}

    def trying(self, message: Hashable) -> None:
        self._waiting.setdefault(message, _Delivery(time.monotonic())).failed_at = 0

    def delivered(self, message: Hashable) -> None:
        self._waiting.pop(message, None)

    def failed(self, message: Hashable) -> None:
        if delivery := self._waiting.get(message):
            delivery.failed_at = time.monotonic()

    async def forget_the_stale(self) -> None:
        long_ago = time.monotonic() - _RETRIED_WITHIN_SECONDS
        self._waiting = {m: d for m, d in self._waiting.items() if not 0 < d.failed_at < long_ago}

    async def readings(self) -> Iterable[Metric]:
        now = time.monotonic()
        ages = [(d.failed_at or now) - d.first_tried for d in self._waiting.values()]
        return metrics.OUTBOX_MESSAGES.of(len(ages)), metrics.OUTBOX_AGE.of(max(ages, default=0))
