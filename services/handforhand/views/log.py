"""A tournament's log: the things that its watchers were told and would want to look back on."""

from collections.abc import Iterator, Sequence
from typing import Any, Final

from handforhand.engine.directives import Directed
from handforhand.engine.tournament.entry import MoveReason
from handforhand.engine.tournament.events import awards, course, entries, tables
from handforhand.engine.tournament.state import Tournament
from handforhand.engine.units import Millis
from handforhand.v1 import tournament_service_pb2 as pb
from handforhand.views import books, tournament_events, wire

_TOPICS: Final = {
    kind: topic
    for topic, kinds in {
        pb.LOG_TOPIC_MOVES: (tables.Seated, entries.MoveDropped, tables.TableBroken),
        pb.LOG_TOPIC_ELIMINATIONS: (entries.Placed, awards.KnockedOut),
        pb.LOG_TOPIC_DIRECTOR: (Directed, course.Announced),
        pb.LOG_TOPIC_COURSE: (
            *(course.Started, course.ClockSet, course.StepsChanged, course.PauseSet),
            *(course.StartMissed, course.WindowClosed, course.HandForHandSet, course.Ended),
            *(awards.PrizesSet, awards.DealChanged, tables.HandVoided, tables.TableStopped),
        ),
    }.items()
    for kind in kinds
}
_TELLING_CAUSES: Final = (course.ClockCause.NEW_STEP, course.ClockCause.OUTAGE)


def lines(id: str, t: Tournament, events: Sequence[Any], now: Millis) -> Iterator[pb.LogLine]:
    """Without their numbers, and with what only some roles may read."""
    for event in events:
        topic = _TOPICS.get(type(event))
        if topic is None or _is_routine(event):
            continue
        for told, _ in tournament_events.told(id, t, event):
            line = pb.LogLine(
                time=wire.timestamp(now), level=t.clock.level, topic=topic, event=told
            )
            if isinstance(event, Directed):
                line.directive.CopyFrom(books.directive(event, now))
            if isinstance(event, tables.TableBroken | tables.HandVoided | tables.TableStopped):
                line.table_number = event.table
            yield line


def _is_routine(event: Any) -> bool:
    if isinstance(event, tables.Seated):
        return event.reason is MoveReason.FIRST_DRAW
    return isinstance(event, course.ClockSet) and event.cause not in _TELLING_CAUSES
