"""What is kept of an event's commits, and of its hands, after the logs have been trimmed."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Final, assert_never

from handforhand.engine.directives import Directed
from handforhand.engine.hand.state import OfHand
from handforhand.engine.labels import Labelled
from handforhand.engine.ledger import Booked
from handforhand.engine.marks import Marked
from handforhand.engine.orders import Outcome, Result, Wish
from handforhand.engine.purchases import PurchaseAsked, PurchaseDecided, PurchasesPutOff
from handforhand.engine.review.reviewers import ReviewStarted
from handforhand.engine.room import events as room
from handforhand.engine.silences import SilenceSet
from handforhand.engine.table import events as table
from handforhand.engine.table.events import TableEvent
from handforhand.engine.tournament.events import (
    TournamentEvent,
    awards,
    course,
    entries,
    rulings,
    stages,
    tables,
)
from handforhand.engine.units import Millis
from handforhand.records import tables as table_records
from handforhand.records import tournaments as tournament_records
from handforhand.store.v1.archive_pb2 import Chapter, HandKey

_RAW_DEFLATE: Final = -12  # a small window is quicker to set up, and a hand fits in it
_LONGEST_HAND: Final = 16 * 2**20
_NO_WISH: Final = Wish()


def encode_hand(history: Sequence[TableEvent]) -> bytes:
    kept = [event for event in history if not isinstance(event, table.TurnTimed)]
    return deflated(table_records.encode_events(kept))


def decode_hand(stored: bytes) -> list[TableEvent]:
    return table_records.decode_events(inflated(stored))


def deflated(events: bytes) -> bytes:
    return zlib.compress(events, wbits=_RAW_DEFLATE)


def inflated(hand: bytes) -> bytes:
    return zlib.decompressobj(_RAW_DEFLATE).decompress(hand, _LONGEST_HAND)


def of_tournament(events: Sequence[TournamentEvent], now: Millis) -> bytes:
    """Empty if nothing in the commit bears on a chip, a place or a prize."""
    kept = list(filter(None, map(_for_the_audit, events)))
    if set(map(type, kept)) <= {Directed}:  # they are kept with the books
        return b""
    chapter = Chapter(at=now, events=tournament_records.encode_events(kept))
    for event in kept:
        if isinstance(event, tables.HandRecorded):
            chapter.hands.add(table=event.table, hand=event.result.hand)
    return chapter.SerializeToString()


def of_room(events: Sequence[TableEvent], last_hand: int, now: Millis) -> bytes:
    kept = [event for event in events if _moves_a_rooms_chips(event)]
    if not kept:
        return b""
    counted = any(isinstance(event, room.SeatsReturned) and event.positions for event in kept)
    hands = [HandKey(hand=last_hand)] if counted else []
    chapter = Chapter(at=now, events=table_records.encode_events(kept), hands=hands)
    return chapter.SerializeToString()


def _for_the_audit(event: TournamentEvent) -> TournamentEvent | None:
    """Without what only streams and clocks need."""
    match event:
        case tables.HandScheduled() | course.WakeSet() | course.HeadsCounted():
            return None
        case tables.HandRecorded(number, result):
            stacks = [Outcome(o.entry, o.stack, 0, _NO_WISH, o.beaten_by) for o in result.outcomes]
            return tables.HandRecorded(number, Result(result.hand, (*stacks,), result.actions), "")
        case tables.HandOrdered() | Booked() | Directed() | PurchaseAsked() | PurchaseDecided():
            return event
        case course.ClockSet():
            return event if event.cause is course.ClockCause.NEW_STEP else None
        case tables.Seated() | tables.Unseated():
            return replace(event, bookmark="")
        case (
            course.AbsenceSet()
            | entries.Wished()
            | PurchasesPutOff()
            | Marked()
            | Labelled()
            | SilenceSet()
            | ReviewStarted()
        ):
            return None
        case (
            course.Created()
            | course.SettingsChanged()
            | course.StartMissed()
            | course.Started()
            | course.StepsChanged()
            | course.WindowClosed()
            | course.PauseSet()
            | course.HandForHandSet()
            | course.Announced()
            | course.Ended()
            | entries.Registered()
            | entries.Unregistered()
            | entries.Renamed()
            | entries.AlternateJoined()
            | entries.AlternateLeft()
            | entries.TicketPresented()
            | entries.ChipsPromised()
            | entries.ChipsDelivered()
            | entries.MoveCalled()
            | entries.MoveDropped()
            | entries.Disqualified()
            | entries.Busted()
            | entries.Placed()
            | tables.TableOpened()
            | tables.TableBroken()
            | tables.HandVoided()
            | tables.TableStopped()
            | tables.HandNumbersSkipped()
            | awards.PrizesSet()
            | awards.EnvelopesPublished()
            | awards.EnvelopeDrawn()
            | awards.KnockedOut()
            | awards.BountyForfeited()
            | awards.SeatPrizeChanged()
            | awards.DealChanged()
            | stages.OfStages()
            | rulings.Ruling()
        ):
            return event
        case _:
            assert_never(event)


def _moves_a_rooms_chips(event: TableEvent) -> bool:
    match event:
        case OfHand() | table.TurnTimed() | table.OrderTaken():  # a hand is kept whole, elsewhere
            return False
        case table.RoomOpened() | Booked() | room.SeatsLent() | room.SeatsReturned():
            return True
        case room.TermsChanged():
            return True
        case (
            table.TimeBankUsed()
            | table.PresenceChanged()
            | table.PauseChanged()
            | table.ResultRepeated()
            | table.Recalled()
            | room.GuestChanged()
            | room.GuestLeft()
            | room.DealScheduled()
            | room.ClosingCalled()
            | room.WaiterChanged()
            | room.WaiterLeft()
            | room.NameChanged()
            | room.TermsPromised()
            | table.Revealed()
            | table.DeckSealed()
            | table.Contributed()
            | SilenceSet()
            | ReviewStarted()
            | PurchaseAsked()
            | PurchaseDecided()
            | PurchasesPutOff()
            | Directed()
            | Marked()
            | Labelled()
        ):
            return False
        case _:
            assert_never(event)
