"""Logging slow actions. An overload makes them all slow, so there is at most a line a second."""

import asyncio
from typing import Any, Final

import structlog

from handforhand.runtime.monitoring import tracing
from handforhand.runtime.monitoring.stopwatch import Spent
from handforhand.runtime.process.tasks import Tasks
from handforhand.views import ids

SLOW_SECONDS: Final = 0.25

_QUIET_SECONDS: Final = 1

log = structlog.get_logger()


class SlowActions:
    def __init__(self, tasks: Tasks) -> None:
        self._tasks = tasks
        self._slowest: dict[str, Any] = {}
        self._unlogged, self._logging = 0, False

    def note(self, turn_id: str, seconds: float, spent: Spent, refusal: str) -> None:
        self._unlogged += 1
        if seconds * 1000 > self._slowest.get("total_ms", 0):
            times = [("total", seconds), ("relay", max(0, seconds - sum(spent.values())))]
            known = {"refusal": refusal, "trace_id": tracing.trace_id()}
            self._slowest = {
                **{f"{stage}_ms": round(each * 1000) for stage, each in [*times, *spent.items()]},
                **{name: value for name, value in known.items() if value},
                **ids.for_logs(turn_id),
            }
        if not self._logging:
            self._logging = True
            self._tasks.spawn(self._log_them())

    async def _log_them(self) -> None:
        while self._unlogged:
            log.warning("slow action", **self._slowest, others=self._unlogged - 1)
            self._slowest, self._unlogged = {}, 0
            await asyncio.sleep(_QUIET_SECONDS)
        self._logging = False
