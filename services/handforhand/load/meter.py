"""Timing each action, from when it was due to when the last player at its table had it."""

import time
from array import array
from collections import Counter
from dataclasses import dataclass


@dataclass(slots=True)
class _Sent:
    due: float
    seat: int


class Meter:
    """Counting from when it was due means that a stall cannot hide by delaying the sender too."""

    def __init__(self) -> None:
        self.running = False
        self.players_dealt = 0  # who have had their first cards
        self.reset()

    def reset(self) -> None:
        self.errors = Counter[str]()  # by cause
        self.timeouts = self.reconnections = 0
        self.repeated = 0  # actions that a page sent a second time
        self._in_flight: dict[str, _Sent] = {}  # by table: one player acts at a time
        self._index: dict[tuple[str, int], int] = {}
        self._due, self._latency = array("d"), array("d")

    def failed(self, cause: str) -> None:
        if self.running:
            self.errors[cause] += 1

    def sent(self, table: str, seat: int, due: float) -> None:
        if self.running:
            self._in_flight[table] = _Sent(due, seat)

    def received(self, table: str, seat: int, commit: int) -> None:
        """`commit` is the same for every player who is told of that action."""
        index = self._index.get((table, commit))
        if index is None:
            sent = self._in_flight.get(table)
            if sent is None or sent.seat != seat:
                return
            del self._in_flight[table]
            index = self._index[table, commit] = len(self._due)
            self._due.append(sent.due)
            self._latency.append(0)
        self._latency[index] = time.monotonic() - self._due[index]

    @property
    def actions(self) -> int:
        return len(self._due)

    @property
    def unanswered(self) -> int:
        return len(self._in_flight)

    def latencies(self, since: float = 0, until: float = float("inf")) -> list[float]:
        """In milliseconds and in order, of the actions that were due between those moments."""
        both = zip(self._due, self._latency, strict=True)
        return sorted(1000 * latency for due, latency in both if since <= due < until)


def percentile(ordered: list[float], percent: float) -> float:
    return ordered[min(len(ordered) - 1, int(len(ordered) * percent / 100))] if ordered else 0
