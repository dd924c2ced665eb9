"""Tournaments as journals: what is committed along with their events, and what is logged."""

from collections.abc import Iterator, Sequence
from typing import Any, Final

import structlog

from handforhand.engine.directives import Directed
from handforhand.engine.tournament.alarms import alarms
from handforhand.engine.tournament.events import course, entries, tables
from handforhand.engine.tournament.state import Tournament
from handforhand.engine.units import Millis
from handforhand.records import chronicles
from handforhand.records import tournaments as records
from handforhand.runtime import archives, books, directories, feed
from handforhand.runtime.journal.game import Consequences, Game, Listing, Shelved
from handforhand.runtime.keys import JournalKeys
from handforhand.runtime.store import Command
from handforhand.v1.tournament_service_pb2 import LOG_TOPIC_UNSPECIFIED
from handforhand.views import feed_items, history, ids, tournament_events
from handforhand.views.log import lines as log_lines

_LINES_IN_A_WRITE: Final = 500  # Lua's unpack takes fewer than 8,000

log = structlog.get_logger()


def _consequences(id: str, t: Tournament, events: Sequence[Any], now: Millis) -> Consequences:
    after = Consequences(tournament_events.broadcast(id, t, events, now), alarms(t, events))
    after.shelved += books.to_shelve(events, now)
    after.chapter = chronicles.of_tournament(events, now)
    after.writes += _log_writes(id, t, events, now)
    after.writes += feed.writes(id, feed_items.of_tournament(id, t, events, now), now)
    if sampled := history.sample_after(t, events, now):
        slot, sample = sampled
        after.shelved.append(Shelved(books.SAMPLES, slot, sample.SerializeToString()))
    if t.over:
        after.alarms = [*after.alarms, archives.compaction(now)]
    for event in events:
        match event:
            case tables.HandRecorded(table, result):
                hand_id = ids.within(ids.within(id, table), result.hand)
                after.shelved.append(Shelved(books.HAND_IDS, t.hands, hand_id.encode()))
            case entries.Registered(_, player) | entries.Unregistered(_, player):
                entered = player in t.by_player
                after.listings.append(
                    Listing(directories.entered_by(player), t.created_at, entered)
                )
            case course.Created() | course.Ended():
                after.listings += [
                    Listing(directories.TOURNAMENTS, t.created_at),
                    Listing(directories.OPEN_TOURNAMENTS, t.created_at, listed=not t.over),
                ]
    return after


def _log_writes(id: str, t: Tournament, events: Sequence[Any], now: Millis) -> Iterator[Command]:
    """Each line goes on its topic's list and on the list of all, so that any page is one read."""
    by_topic: dict[int, list[bytes]] = {}
    for line in log_lines(id, t, events, now):
        encoded = line.SerializeToString()
        for topic in LOG_TOPIC_UNSPECIFIED, line.topic:
            by_topic.setdefault(topic, []).append(encoded)
    for number, lines in by_topic.items():
        key = JournalKeys(id).shelf(books.LOGS[number])
        for start in range(0, len(lines), _LINES_IN_A_WRITE):
            yield "RPUSH", key, *lines[start : start + _LINES_IN_A_WRITE]


def _report(id: str, t: Tournament, events: Sequence[Any]) -> None:
    def about(table: int = 0, hand: int = 0) -> Any:
        table_id = ids.within(id, table)
        return log.bind(**ids.for_logs(ids.within(table_id, hand) or table_id or id))

    for event in events:
        match event:
            case tables.HandRecorded(table, result):
                about(table, result.hand).info("hand recorded", actions=result.actions)
            case tables.Seated(entry, table, seat, reason, from_table) if from_table:
                about(table).info("player moved", entry=entry, seat=seat, reason=reason.value)
            case entries.Placed(tied):
                about().info("entries placed", entries=tied)
            case course.ClockSet(clock, course.ClockCause.NEW_STEP):
                about().info("break began" if clock.on_break else "level began", number=clock.level)
            case course.ClockSet(_, course.ClockCause.OUTAGE):
                about().warning("clock tick came late: the gap does not count")
            case tables.TableStopped(table, cause):
                about(table).error("table stopped: a director must void its hand", cause=cause)
            case course.Created():
                about().info("tournament created")
            case course.Started():
                about().info("tournament started", entries=len(t.entries))
            case course.Ended(phase):
                about().info(f"tournament {phase.value}")
            case Directed(_, by, command, detail, reason):
                about().info("directed", by=by, command=command, detail=detail, reason=reason)


TOURNAMENTS: Final = Game(
    name="tournament",
    commits_kept=10_000,
    new=Tournament,
    missing=ids.TournamentNotFound,
    encode_state=records.encode_state,
    decode_state=records.decode_state,
    encode_events=records.encode_events,
    decode_events=records.decode_events,
    encode_message=records.MESSAGE.encode,
    consequences=_consequences,
    report=_report,
)
