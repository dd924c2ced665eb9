"""What is kept of an event's commits, and of its hands, after the logs have been trimmed."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Final

from handforhand.engine.directives import Directed
from handforhand.engine.ledger import Booked
from handforhand.engine.orders import Outcome, Result, Wish
from handforhand.engine.room.events import SeatsLent, SeatsReturned
from handforhand.engine.table.events import RoomOpened, TurnTimed
from handforhand.engine.tournament.events import course, entries, tables
from handforhand.engine.units import Millis
from handforhand.records import tables as table_records
from handforhand.records import tournaments as tournament_records
from handforhand.store.v1.archive_pb2 import Chapter, HandKey

_RAW_DEFLATE: Final = -12  # a small window is quicker to set up, and a hand fits in it
_LONGEST_HAND: Final = 16 * 2**20
_OF_NO_CONSEQUENCE: Final = (
    course.WakeSet,
    course.HeadsCounted,
    course.AbsenceSet,
    tables.HandScheduled,
    entries.Wished,
)
_OF_A_ROOM: Final = (RoomOpened, Booked, SeatsLent, SeatsReturned)


def encode_hand(history: Sequence[Any]) -> bytes:
    kept = [event for event in history if not isinstance(event, TurnTimed)]
    return zlib.compress(table_records.encode_events(kept), wbits=_RAW_DEFLATE)


def decode_hand(stored: bytes) -> list[Any]:
    inflated = zlib.decompressobj(_RAW_DEFLATE).decompress(stored, _LONGEST_HAND)
    return table_records.decode_events(inflated)


def of_tournament(events: Sequence[Any], now: Millis) -> bytes:
    """Empty if nothing in the commit bears on a chip, a place or a prize."""
    kept = [_bare(event) for event in events if _matters(event)]
    if all(isinstance(event, Directed) for event in kept):  # they have a shelf of their own
        return b""
    counted = (event for event in kept if isinstance(event, tables.HandRecorded))
    hands = [HandKey(table=event.table, hand=event.result.hand) for event in counted]
    chapter = Chapter(at=now, events=tournament_records.encode_events(kept), hands=hands)
    return chapter.SerializeToString()


def of_room(events: Sequence[Any], last_hand: int, now: Millis) -> bytes:
    kept = [event for event in events if isinstance(event, _OF_A_ROOM)]
    if not kept:
        return b""
    counted = any(isinstance(event, SeatsReturned) and event.positions for event in kept)
    hands = [HandKey(hand=last_hand)] if counted else []
    chapter = Chapter(at=now, events=table_records.encode_events(kept), hands=hands)
    return chapter.SerializeToString()


def _matters(event: Any) -> bool:
    if isinstance(event, course.ClockSet):
        return event.cause is course.ClockCause.NEW_STEP
    return not isinstance(event, _OF_NO_CONSEQUENCE)


def _bare(event: Any) -> Any:
    """Without what only streams and clocks need."""
    match event:
        case tables.HandRecorded(table, result):
            stacks = (Outcome(o.entry, o.stack, 0, Wish(), o.beaten_by) for o in result.outcomes)
            return tables.HandRecorded(table, Result(result.hand, (*stacks,), result.actions), "")
        case tables.Seated() | tables.Unseated():
            return replace(event, bookmark="")
    return event
