"""How late the server's own work is. Each process times its own, and tells the others.

Two things follow from it. A turn is allowed the worst that a gateway or a table was late by while
it ran, however briefly. And a process is behind once most of some kind of its work has been late
for several seconds, which neither a stall nor a full core brings about.

Reports are kept like heartbeats, each under a name with when it was last true. So they take no more
room with more replicas, and a server that is on time writes none.
"""

import math
from collections import defaultdict
from collections.abc import Awaitable
from dataclasses import dataclass
from random import Random
from typing import Final

import structlog

from handforhand.engine.units import HOUR, SECOND, Millis
from handforhand.runtime.process.clock import Clock
from handforhand.runtime.process.registry import Registry
from handforhand.runtime.rpc.failures import OverLimit

LATE_SECONDS: Final = 0.5
BEHIND_AFTER: Final = 5  # more seconds that were late than were not
MOST_ALLOWED: Final[Millis] = 4 * SECOND  # more is an outage, after which a turn starts over
RETRY_SECONDS: Final = (5, 15)  # spread, so that a crowd does not return together

_SECONDS_TO_DOUBLE_WAITS: Final = 20
_STEP: Final[Millis] = 100  # up to this, lateness is ordinary service
_FEWEST_LATE: Final = 5  # in a second: a few calls may be slow by nature, such as previews
_MOST_SECONDS_HELD_AGAINST: Final = 2 * BEHIND_AFTER
_LOGGED_AGAIN_AFTER: Final[Millis] = 10 * SECOND
_PATIENT_FOR: Final[Millis] = 10 * SECOND
_LONGEST_TURN: Final[Millis] = 2 * HOUR
_REPORTS: Final = "lateness"
_BEHIND: Final = "behind"  # a service that all gateways depend on
_STRAINED: Final = "strained"  # any process
_BEAT: Final = "heartbeats"

log = structlog.get_logger()


class ServerBusy(OverLimit):
    def __init__(
        self, chance: Random, between: tuple[float, float] | None = None, stretch: float = 1
    ) -> None:
        wait = stretch * chance.uniform(*between or RETRY_SECONDS)
        super().__init__(
            f"the server is busy, and those who are playing come first: try again in {wait:.0f} s"
        )
        self.retry_after_ms = round(wait * SECOND)


@dataclass(slots=True)
class _Tally:
    late: int = 0
    on_time: int = 0


class Lateness:
    def __init__(self, registry: Registry, clock: Clock) -> None:
        self._registry, self._clock = registry, clock
        self._tallies = defaultdict[str, _Tally](_Tally)  # of this second, by the kind of work
        self._tallied_since = clock.elapsed()
        self._late_seconds = 0
        self.stretch = 1.0  # of the waits that it asks for, since refusals take its time too
        self._is_behind, self._behind_at = False, -math.inf
        self._delays: dict[str, Millis] = {}  # to report
        self._reports: dict[str, Millis] = {}

    def note(self, work: str, seconds: float) -> None:
        """One piece of that kind of work was done, so long after it was due or was asked for."""
        if seconds > LATE_SECONDS:
            self._tallies[work].late += 1
        else:
            self._tallies[work].on_time += 1

    def note_delay(self, seconds: float) -> None:
        """In something that a player's clock runs through."""
        if (delay := seconds * SECOND) > _STEP:
            rounded = min(MOST_ALLOWED, math.ceil(delay / _STEP) * _STEP)
            self._delays[str(rounded)] = self._clock.steady()

    def note_beat(self, seconds: float) -> None:
        """It shows a slow event loop or a slow store, even to a process with little else to do."""
        self.note(_BEAT, seconds)
        if self._clock.elapsed() - self._tallied_since >= 1:
            self._judge()

    def was_behind_within(self, length: Millis) -> bool:
        """This process, or any that is not a gateway, since all gateways depend on those."""
        latest = max(self._behind_at, self._reports.get(_BEHIND, -math.inf))
        return self._clock.steady() - latest < length

    def worst_since(self, moment: Millis) -> Millis:
        """In any turn's way. The moment is in steady time."""
        known = *self._reports.items(), *self._delays.items()
        return max((int(name) for name, at in known if at > moment and name.isdecimal()), default=0)

    def patience(self) -> Millis:
        """More to wait for a heartbeat while any process is behind, and is likelier late than dead.

        What is done about an outage would only put it further behind.
        """
        since = self._clock.steady() - self._reports.get(_STRAINED, -math.inf)
        return MOST_ALLOWED if since < _PATIENT_FOR else 0

    def last_outage(self) -> Millis:
        """When something in a turn's way was last later than can be allowed for."""
        name = str(MOST_ALLOWED)
        return max(self._reports.get(name, 0), self._delays.get(name, 0))

    def reports(self, service: str) -> list[Awaitable[None]]:
        """To send with this process's next heartbeat."""
        now, news, self._delays = self._clock.steady(), self._delays, {}
        if self._is_behind:
            self._behind_at = news[_STRAINED] = now
            if service != "gateway":
                news[_BEHIND] = now
        self._reports |= news
        forgotten = now - _LONGEST_TURN
        return [self._registry.beat(_REPORTS, name, at, forgotten) for name, at in news.items()]

    async def hear(self) -> None:
        self._reports |= await self._registry.heartbeats(_REPORTS)

    def _judge(self) -> None:
        """However long a stall was, it ends only one second's tally."""
        late = [
            work
            for work, tally in self._tallies.items()
            if tally.late > tally.on_time and (work == _BEAT or tally.late >= _FEWEST_LATE)
        ]
        self._tallies.clear()
        since, self._tallied_since = self._tallied_since, self._clock.elapsed()
        step = (self._tallied_since - since) / _SECONDS_TO_DOUBLE_WAITS
        step *= 1 if self.was_behind_within(BEHIND_AFTER * SECOND) else -1
        self.stretch = min(max(1, self.stretch + step), 2)
        if late:
            self._late_seconds = min(self._late_seconds + 1, _MOST_SECONDS_HELD_AGAINST)
        else:
            self._late_seconds = max(self._late_seconds - 1, 0)
        self._is_behind = bool(late) and self._late_seconds >= BEHIND_AFTER
        if self._is_behind and not self.was_behind_within(_LOGGED_AGAIN_AFTER):
            log.warning("behind with its work", late=sorted(late))
