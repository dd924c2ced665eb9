"""What is stored of a tournament."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Final, TypeAlias

from handforhand.engine.directives import Directed
from handforhand.engine.ledger import Booked
from handforhand.engine.purchases import PurchaseAsked, PurchaseDecided
from handforhand.engine.tournament.alarms import TournamentMessage
from handforhand.engine.tournament.events import awards, course, entries, tables
from handforhand.engine.tournament.state import Tournament
from handforhand.records.codec import Codec
from handforhand.store.v1 import tournament_events_pb2, tournament_pb2

TournamentEvent: TypeAlias = (
    course.Created
    | course.StartMissed
    | course.Started
    | course.ClockSet
    | course.StepsChanged
    | course.WakeSet
    | course.WindowClosed
    | course.PauseSet
    | course.HandForHandSet
    | course.Announced
    | course.Ended
    | course.HeadsCounted
    | course.AbsenceSet
    | entries.Registered
    | entries.Unregistered
    | entries.TicketPresented
    | entries.Wished
    | entries.ChipsPromised
    | entries.ChipsDelivered
    | entries.MoveCalled
    | entries.MoveDropped
    | entries.Disqualified
    | entries.Busted
    | entries.Placed
    | tables.TableOpened
    | tables.TableBroken
    | tables.Seated
    | tables.Unseated
    | tables.HandScheduled
    | tables.HandOrdered
    | tables.HandRecorded
    | tables.HandVoided
    | tables.TableStopped
    | tables.HandNumbersSkipped
    | awards.PrizesSet
    | awards.EnvelopesPublished
    | awards.EnvelopeDrawn
    | awards.KnockedOut
    | awards.BountyForfeited
    | awards.SeatPrizeChanged
    | awards.DealChanged
    | Booked
    | PurchaseAsked
    | PurchaseDecided
    | Directed
)


@dataclass(frozen=True, slots=True)
class TournamentEvents:
    events: list[TournamentEvent]


_EVENTS: Final = Codec[TournamentEvents, Any](
    TournamentEvents, tournament_events_pb2.TournamentEvents
)
_STATE: Final = Codec[Tournament, Any](Tournament, tournament_pb2.Tournament)
MESSAGE: Final = Codec[TournamentMessage, Any](
    TournamentMessage, tournament_events_pb2.TournamentMessage
)


def encode_events(events: Sequence[Any]) -> bytes:
    return _EVENTS.encode(TournamentEvents(list(events)))


def decode_events(stored: bytes) -> list[Any]:
    return _EVENTS.decode(stored).events


def encode_state(state: Tournament) -> bytes:
    return _STATE.encode(state)


def decode_state(stored: bytes) -> Tournament:
    return _STATE.decode(stored)
