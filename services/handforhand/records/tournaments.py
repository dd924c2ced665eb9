"""What is stored of a tournament."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from handforhand.engine.tournament.alarms import TournamentMessage
from handforhand.engine.tournament.events import TournamentEvent
from handforhand.engine.tournament.state import Tournament
from handforhand.records.codec import Codec
from handforhand.store.v1 import tournament_events_pb2, tournament_pb2


@dataclass(frozen=True, slots=True)
class TournamentEvents:
    events: list[TournamentEvent]


_EVENTS: Final = Codec[TournamentEvents, tournament_events_pb2.TournamentEvents](
    TournamentEvents, tournament_events_pb2.TournamentEvents
)
_STATE: Final = Codec[Tournament, tournament_pb2.Tournament](Tournament, tournament_pb2.Tournament)
MESSAGE: Final = Codec[TournamentMessage, tournament_events_pb2.TournamentMessage](
    TournamentMessage, tournament_events_pb2.TournamentMessage
)


def encode_events(events: Sequence[TournamentEvent]) -> bytes:
    return _EVENTS.encode(TournamentEvents(list(events)))


def decode_events(stored: bytes) -> list[TournamentEvent]:
    return _EVENTS.decode(stored).events


def encode_state(state: Tournament) -> bytes:
    return _STATE.encode(state)


def decode_state(stored: bytes) -> Tournament:
    return _STATE.decode(stored)
