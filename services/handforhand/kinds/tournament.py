"""Tournaments as journals: what is committed along with their events, and what is logged."""

from collections.abc import Sequence
from typing import Final

import structlog
from structlog.typing import FilteringBoundLogger

from handforhand.engine.audit.tournament import TournamentAudit
from handforhand.engine.directives import Directed
from handforhand.engine.purchases import Goods, PurchaseDecided
from handforhand.engine.refusals import NotNow
from handforhand.engine.review.broadcast import is_broadcast
from handforhand.engine.tournament import flow
from handforhand.engine.tournament.alarms import alarms
from handforhand.engine.tournament.entry import Entry
from handforhand.engine.tournament.events import TournamentEvent, course, entries, tables
from handforhand.engine.tournament.events.stages import Arrived
from handforhand.engine.tournament.refusals import require_seats_settled
from handforhand.engine.tournament.state import Tournament
from handforhand.engine.units import Millis, PlayerId
from handforhand.kinds.labels import labelled
from handforhand.records import audit_trail
from handforhand.records import tournaments as records
from handforhand.records.archives import ENTRY
from handforhand.runtime.journal import collections, directories, feed
from handforhand.runtime.journal.archives import NotEnded
from handforhand.runtime.journal.history import Appended, Listing, Numbered
from handforhand.runtime.journal.kind import Consequences, Kind, Outline, Placing, Traces
from handforhand.store.v1 import tournament_events_pb2, tournament_pb2
from handforhand.store.v1.review_pb2 import BroadcastHand
from handforhand.v1.tournament_service_pb2 import LOG_TOPIC_UNSPECIFIED
from handforhand.views import feed_items, ids, samples, stages, tournament_events, tournaments
from handforhand.views.log import lines as log_lines
from handforhand.views.phrases import worded

# The log, the feed and the samples have nothing to say of these.
_OF_EVERY_HAND: Final = frozenset[type](
    (tables.HandScheduled, tables.HandOrdered, tables.HandRecorded)
)

log: FilteringBoundLogger = structlog.get_logger()


class NotHandedOver(NotNow):
    def __init__(self) -> None:
        super().__init__("this stage is still handing its entries to the next: try again")


def _consequences(
    id: str, t: Tournament, events: Sequence[TournamentEvent], now: Millis
) -> Consequences[Tournament]:
    after: Consequences[Tournament] = Consequences(
        tournament_events.broadcast(id, t, events, now), alarms(t, events)
    )
    if not _OF_EVERY_HAND.issuperset(map(type, events)):
        after.kept += _log_lines(id, t, events, now)
        after.kept += feed.elements(id, feed_items.of_tournament(id, t, events, now), now)
        if sampled := samples.sample_after(t, events, now):
            slot, sample = sampled
            after.kept.append(Numbered(collections.SAMPLES, slot, sample.SerializeToString()))
    for event in events:
        match event:
            case tables.HandScheduled() | tables.HandOrdered():
                pass
            case tables.HandRecorded(table, result):
                hand_id = ids.within(ids.within(id, table), result.hand)
                after.kept.append(Numbered(collections.HAND_IDS, t.hands, hand_id.encode()))
                if is_broadcast(t, result):
                    aired = BroadcastHand(table=table, hand=result.hand, at=now).SerializeToString()
                    after.kept.append(Appended(collections.BROADCAST, [aired]))
            case entries.Registered(_, player) | entries.Unregistered(_, player):
                after.kept.append(_listing(t, player))
            case Arrived(ticket):
                after.kept.append(_listing(t, ticket.player))
            case entries.AlternateJoined(alternate) | entries.AlternateLeft(alternate):
                after.kept.append(_listing(t, alternate.player))
            case PurchaseDecided(purchase) if purchase.goods is Goods.ENTRY:
                after.kept.append(_listing(t, purchase.player))
    return after


def _listing(t: Tournament, player: PlayerId) -> Listing:
    """An alternate's lasts until they have an entry, or no longer wait for one."""
    listed = player in t.by_player or player in t.line.waiting or player in t.till.by_player
    return Listing(directories.entered_by(player), t.created_at, listed)


def _log_lines(
    id: str, t: Tournament, events: Sequence[TournamentEvent], now: Millis
) -> list[Appended]:
    """Each line goes on its topic's list and on the list of all, so that any page is one read."""
    by_topic: dict[int, list[bytes]] = {}
    for line in log_lines(id, t, events, now):
        encoded = line.SerializeToString()
        for topic in LOG_TOPIC_UNSPECIFIED, line.topic:
            by_topic.setdefault(topic, []).append(encoded)
    return [Appended(collections.LOGS[topic], lines) for topic, lines in by_topic.items()]


def _report(id: str, t: Tournament, events: Sequence[TournamentEvent]) -> None:
    def about(table: int = 0) -> FilteringBoundLogger:
        return log.bind(**ids.for_logs(ids.within(id, table) or id))

    for event in events:
        match event:
            case tables.HandScheduled() | tables.HandOrdered():
                pass
            case tables.HandRecorded(table, result):
                table_id = ids.within(id, table)
                hand = {"table_id": table_id, "hand_id": ids.within(table_id, result.hand)}
                log.info("hand recorded", tournament_id=id, **hand, actions=result.actions)
            case tables.Seated(entry, table, seat, reason, from_table) if from_table:
                about(table).info("player moved", entry=entry, seat=seat, reason=reason.value)
            case entries.Placed(tied):
                about().info("entries placed", entries=tied)
            case course.ClockSet(clock, course.ClockCause.NEW_STEP):
                about().info("break began" if clock.on_break else "level began", number=clock.level)
            case course.ClockSet(_, course.ClockCause.OUTAGE):
                about().warning("clock tick came late: the gap does not count")
            case tables.TableStopped(table, cause):
                why = worded(cause)
                about(table).error("table stopped: a director must void its hand", cause=why)
            case course.Created():
                about().info("tournament created")
            case course.Started():
                about().info("tournament started", entries=len(t.entries))
            case course.Ended(phase):
                about().info(f"tournament {phase.value}")
            case Directed(_, by, command, detail, reason):
                said = {"detail": worded(detail), "reason": worded(reason)}
                about().info("directed", by=by, command=command, **said)


def _require_archivable(t: Tournament) -> None:
    if not t.over:
        raise NotEnded("this tournament is not over")
    if t.settings.stage and not t.staging.handed_over:
        raise NotHandedOver
    require_seats_settled(t)


def _traces(id: str, t: Tournament) -> Traces:
    its_tables = [ids.within(id, number) for number in range(1, t.layout.opened + 1)]
    return Traces(its_tables, list(map(directories.entered_by, t.by_player)))


def _entries(t: Tournament, numbers: Sequence[int]) -> list[bytes]:
    return [ENTRY.encode(t.entries[number]) for number in numbers if number in t.entries]


def _outline(id: str, t: Tournament) -> Outline:
    def placing(entry: Entry) -> Placing:
        seen = tournaments.entry(id, t, entry)
        state = "refunded" if t.refunded else "finished"
        return Placing(
            entry_id=entry.id,
            player_id=entry.player,
            display_name=entry.name,
            place=seen.place or None,
            state="disqualified" if entry.disqualified else state,
            knockouts=entry.knockouts,
            paid=entry.account.paid,
            prize=seen.prize,
            bounties_won=seen.bounties_won,
            adjustment=seen.adjustment,
        )

    placed = () if t.staging.close else t.entries.values()  # or else in the next stage
    return Outline(t.settings.name, t.ended_at, map(placing, placed))


_TOURNAMENTS: Final[Kind[Tournament, TournamentEvent]] = Kind(
    name="tournament",
    service="tournament",
    has_id=ids.is_tournament,
    directory="tournaments",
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
    created_at=lambda t: t.created_at,
    keeper=lambda t: t,
    has_ended=lambda t: t.over,
    require_archivable=_require_archivable,
    chapter=lambda t, events, now: audit_trail.of_tournament(events, now),
    audit=TournamentAudit,
    on_restore=flow.come_back,
    is_rebuilt=True,
    traces=_traces,
    stages=lambda id, t: stages.all_ids(id, len(t.settings.stages)),
    tables=lambda t: len(t.layout.tables),
    last_entry=lambda t: t.last_entry,
    entries=_entries,
    outline=_outline,
    stored_as=(tournament_pb2.Tournament, tournament_events_pb2.TournamentEvents),
)
TOURNAMENTS: Final = labelled(_TOURNAMENTS)
