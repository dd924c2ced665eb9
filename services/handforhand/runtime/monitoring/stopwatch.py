"""Where a call's time goes. It is always measured, so that a slow action can be explained."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Final, Literal, TypeAlias

from handforhand.runtime.monitoring import tracing

# In the gateway's queue; waiting for the journal, or loading it; in the engine; being stored.
Stage: TypeAlias = Literal["queue", "journal", "engine", "commit"]
Spent: TypeAlias = dict[Stage, float]  # seconds

_spent: Final[ContextVar[Spent | None]] = ContextVar("spent", default=None)


def measure() -> Spent:
    """From now on, what this task's calls and commands spend is added to this."""
    spent: Spent = {"queue": 0.0, "journal": 0.0, "engine": 0.0, "commit": 0.0}
    _spent.set(spent)
    return spent


def measured() -> Spent | None:
    return _spent.get()


class Stopwatch:
    """Goes with a command from its caller's task to its journal's. Each stage is a span too."""

    __slots__ = ("_elapsed", "_onward", "_parent", "_since", "_span", "_spent", "_stage")

    def __init__(self, elapsed: Callable[[], float]) -> None:
        self._elapsed, self._since, self._spent = elapsed, elapsed(), _spent.get()
        self._parent, self._onward = tracing.current(), tracing.onward()
        self._stage: Stage | None = "journal"
        self._span = tracing.begin("journal", self._parent) if self._parent else None

    def enter(self, stage: Stage | None) -> None:
        """None stops it. From the engine's stage on, the alarms that are set are this command's."""
        if stage == self._stage:
            return
        now = self._elapsed()
        if self._spent and self._stage:
            self._spent[self._stage] += now - self._since
        self._stage, self._since = stage, now
        if self._span:
            self._span.end()
            self._span = tracing.begin(stage, self._parent) if stage else None
        if stage == "engine":
            tracing.resume(self._onward)
