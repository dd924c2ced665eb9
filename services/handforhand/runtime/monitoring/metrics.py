"""Every metric. docs/operate/monitoring.md says how to read them.

No label names a player, a table or an event. What is counted as it happens is bound beforehand, so
that it costs a microsecond or less. A `Reading` costs nothing until somebody scrapes.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, Final, TypeAlias

from prometheus_client import CollectorRegistry, Counter, Metric, ProcessCollector
from prometheus_client.core import GaugeMetricFamily, HistogramMetricFamily

_EVERY_SERVICE: Final = ("gateway", "table", "tournament", "worker")
_KEEPERS: Final = ("table", "tournament")
_SECONDS: Final = (0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)

REGISTRIES: Final[dict[str, CollectorRegistry]] = defaultdict(CollectorRegistry)  # by service


def _kept_by(services: Iterable[str], collector: Any) -> None:
    for service in services:
        REGISTRIES[service].register(collector)


def _counter(services: Iterable[str], name: str, help: str, *labels: str) -> Counter:
    _kept_by(services, counter := Counter(f"handforhand_{name}", help, labels, registry=None))
    return counter


class Timing:
    """A histogram for the event loop's thread alone. With no locks, it is ten times as quick."""

    def __init__(self, services: Iterable[str], name: str, help: str) -> None:
        self._name, self._help = f"handforhand_{name}_seconds", help
        self._counts, self._sum = [0] * (len(_SECONDS) + 1), 0.0
        _kept_by(services, self)

    def observe(self, seconds: float) -> None:
        self._counts[bisect_left(_SECONDS, seconds)] += 1
        self._sum += seconds

    def collect(self) -> Iterable[Metric]:
        bounds = [*(str(float(bound)) for bound in _SECONDS), "+Inf"]
        buckets = list(zip(bounds, accumulate(self._counts), strict=True))
        return [HistogramMetricFamily(self._name, self._help, buckets, self._sum)]


@dataclass(frozen=True, slots=True)
class Reading:
    """A gauge that is read at each scrape."""

    name: str
    help: str
    label: str = ""

    def of(self, value: float | Mapping[str, float]) -> Metric:
        """With a label, it takes a value for each of the label's own."""
        family = GaugeMetricFamily(f"handforhand_{self.name}", self.help)
        if isinstance(value, Mapping):
            for name, each in value.items():
                family.add_sample(family.name, {self.label: name}, each)
        else:
            family.add_sample(family.name, {}, value)
        return family


Reader: TypeAlias = Callable[[], Awaitable[Iterable[Metric]]]

_kept_by(_EVERY_SERVICE, ProcessCollector(registry=None))

ACTION_SECONDS: Final = Timing(
    ["gateway"], "action", "From taking a player's action to knowing that it is stored or refused."
)
CALLS: Final = _counter(["gateway"], "calls", "Calls and streams that were begun.", "method")
HANDS: Final = _counter(["table"], "hands", "Hands that were played to their end.")
TIMEOUTS: Final = _counter(["table"], "timeouts", "Turns in which the player ran out of time.")
COMMIT_SECONDS: Final = Timing(_KEEPERS, "commit", "How long Redis took to store a commit.")
COMMIT_CONFLICTS: Final = _counter(
    _KEEPERS, "commit_conflicts", "Commands decided again, as another replica had committed."
)
DAMAGE: Final = _counter(_KEEPERS, "damage", "Commands that found their journal damaged.")
ALARM_LATENESS: Final = Timing(
    _KEEPERS, "alarm_lateness", "How long after its time a deadline, a deal or a clock tick came."
)
REFUSALS: Final = _counter(
    ["gateway", *_KEEPERS], "refusals", "Calls and actions that were refused.", "code", "reason"
)
ERRORS_LOGGED: Final = _counter(_EVERY_SERVICE, "errors_logged", "Log lines of the level error.")
WEBHOOK_ATTEMPTS: Final = _counter(
    ["worker"], "webhook_attempts", "Messages that were posted, or tried to be.", "outcome"
)
LOOP_LAG: Final = Timing(_EVERY_SERVICE, "loop_lag", "How late the event loop ran a timer.")

READY: Final = Reading("ready", "1 while /readyz says so.")
REDIS_UP: Final = Reading("redis_up", "1 if Redis has answered every command of the last 5 s.")
REPLICAS: Final = Reading("replicas", "Replicas that this one has just heard from.", "of")
OVERLOADED: Final = Reading("overloaded", "1 while it holds back spectators or new entries.")
PLAYERS: Final = Reading("players_connected", "Players with a stream open at this gateway.")
STREAMS: Final = Reading("streams", "Streams that are open at this gateway.", "role")
OPEN_EVENTS: Final = Reading("open_events", "Tournaments and tables that have not ended.", "kind")
ALARMS_OVERDUE: Final = Reading(
    "alarms_overdue", "Alarms in Redis that no replica has taken up for 5 s.", "of"
)
OUTBOX_MESSAGES: Final = Reading("outbox_messages", "Messages that this replica is delivering.")
OUTBOX_AGE: Final = Reading("outbox_age_seconds", "How long the oldest of those has waited.")
CELERY_BACKLOG: Final = Reading("celery_backlog", "Tasks that wait for a thread.", "waiting_in")
REDIS_MEMORY: Final = Reading("redis_memory_bytes", "What the fullest primary uses.")
REDIS_MEMORY_LIMIT: Final = Reading("redis_memory_limit_bytes", "Its maxmemory, or its machine's.")
REDIS_WRITES_FAIL: Final = Reading(
    "redis_writes_fail", "1 if a write or rewrite of its AOF failed."
)
DISK_FREE: Final = Reading("disk_free_bytes", "On the disk that has the games.")
DISK_NEEDED: Final = Reading(
    "disk_needed_bytes", "For an evening's play, and a rewrite of the AOF."
)
BACKUP_AGE: Final = Reading("backup_age_seconds", "Of the newest good backup.")
BACKUP_OVERDUE: Final = Reading("backup_overdue", "1 if the last failed, or the next is overdue.")
HISTORY_BACKLOG: Final = Reading("history_backlog", "Ended events that are still in Redis.")
HISTORY_WAIT: Final = Reading(
    "history_wait_seconds", "The longest that anything has waited to move."
)
HISTORY_UP: Final = Reading("history_up", "0 if the history database is needed and cannot be used.")
WEBHOOKS_FAILING: Final = Reading("webhooks_failing", "Webhooks that need attention.")

# A series that first appears with 1 has no increase, so those that an alert names start at 0.
for _reason in "STORE_FULL", "STORE_READ_ONLY", "NOT_REPLICATED":
    REFUSALS.labels("UNAVAILABLE", _reason)
