"""Tables as journals: what is committed along with their events, and what is logged."""

from collections.abc import Iterator, Sequence
from typing import Final

import structlog
from structlog.typing import FilteringBoundLogger

from handforhand.engine.audit.room import RoomAudit
from handforhand.engine.hand.events import Acted, HandEnded, TurnPassed
from handforhand.engine.ledger import Booked
from handforhand.engine.room.events import GuestLeft, WaiterChanged, WaiterLeft
from handforhand.engine.room.state import Room
from handforhand.engine.table import decks, play, showing
from handforhand.engine.table import events as facts
from handforhand.engine.table.alarms import alarms
from handforhand.engine.table.events import TableEvent
from handforhand.engine.table.host import room_of
from handforhand.engine.table.sealed import Decks
from handforhand.engine.table.state import Table
from handforhand.engine.units import Millis
from handforhand.kinds.labels import labelled
from handforhand.records import audit_trail
from handforhand.records import tables as records
from handforhand.runtime.journal import collections, directories, feed
from handforhand.runtime.journal.archives import NotEnded
from handforhand.runtime.journal.history import Listing, Numbered
from handforhand.runtime.journal.kind import Consequences, Kind, Outline
from handforhand.runtime.monitoring import metrics
from handforhand.store.v1 import table_pb2
from handforhand.views import feed_items, ids, table_events

log: FilteringBoundLogger = structlog.get_logger()


def _consequences(
    id: str, table: Table, events: Sequence[TableEvent], now: Millis
) -> Consequences[Table]:
    after: Consequences[Table] = Consequences(
        table_events.broadcast(id, table, events, now), alarms(table, events)
    )
    kinds = set(map(type, events))
    if HandEnded in kinds:
        history = audit_trail.encode_hand(table.history)
        after.kept.append(Numbered(collections.HANDS, table.last_hand, history))
        if table.room:
            hand_id = ids.within(id, table.last_hand).encode()
            after.kept.append(Numbered(collections.HAND_IDS, table.room.hands, hand_id))
    if facts.Revealed in kinds:
        for hand in {event.hand for event in events if isinstance(event, facts.Revealed)}:
            history = audit_trail.encode_hand(showing.history_of(table, hand))
            after.kept.append(Numbered(collections.HANDS, hand, history))
    after.fallback = play.without_its_hand(table, events)
    if room := table.room:
        after.kept += feed.elements(id, feed_items.of_room(id, room.settings, events, now), now)
        after.kept += _comings_and_goings(room, events)
    return after


def _comings_and_goings(room: Room, events: Sequence[TableEvent]) -> Iterator[Listing]:
    for event in events:
        match event:
            case Booked(who) | GuestLeft(who) | WaiterChanged(who) | WaiterLeft(who):
                is_here = who.player in room.line or room.guest(who.player) is not None
                yield Listing(directories.joined_by(who.player), room.opened_at, is_here)


def _report(id: str, table: Table, events: Sequence[TableEvent]) -> None:
    def about(hand: int) -> dict[str, str]:
        return ids.for_logs(ids.within(id, hand) or id)

    for event in events:
        match event:
            case Acted() | TurnPassed() | facts.Contributed():
                pass
            case facts.OrderTaken(order):
                log.debug("hand started", blind_level=order.level, **about(order.hand))
            case HandEnded():
                metrics.HANDS.inc()
                log.debug("hand ended", **about(table.last_hand))
            case facts.PresenceChanged(entry, timed_out=True):
                metrics.TIMEOUTS.inc()
                log.info("player ran out of time", entry=entry, **about(table.last_hand))
            case facts.TurnTimed(turn) if turn.extensions:
                log.warning("turn extended after an outage", **about(table.last_hand))
            case facts.Recalled(voided=voided) if voided:
                log.info("hand voided", **about(voided))
            case facts.RoomOpened():
                log.info("table opened", **about(0))
            case facts.Recalled(closed=True):
                log.debug("table closed", **about(0))


def _require_archivable(table: Table) -> None:
    if not table.closed:
        raise NotEnded("this table is not closed")


_TABLES: Final[Kind[Table, TableEvent]] = Kind(
    name="table",
    service="table",
    has_id=ids.is_table,
    directory="tables",
    commits_kept=128,  # at 400 bytes each, the logs are most of what a big field has in Redis
    new=lambda: Table(decks=Decks()),
    missing=ids.TableNotFound,
    encode_state=records.encode_state,
    decode_state=records.decode_state,
    encode_events=records.encode_events,
    decode_events=records.decode_events,
    stored_as=(table_pb2.TableSnapshot, table_pb2.TableEvents),
    encode_message=records.MESSAGE.encode,
    consequences=_consequences,
    report=_report,
    created_at=lambda table: table.room.opened_at if table.room else None,
    keeper=room_of,
    has_ended=lambda table: table.closed,
    require_archivable=_require_archivable,
    chapter=lambda table, events, now: audit_trail.of_room(events, table.last_hand, now),
    audit=RoomAudit,
    outline=lambda id, table: Outline(room_of(table).settings.name),
    on_restore=lambda table, now, chance: decks.discard(table),
    is_long_lived=True,
)
TABLES: Final = labelled(_TABLES)
