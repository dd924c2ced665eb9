"""What a tournament's events make happen later, or elsewhere."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from handforhand.engine.alarms import Alarm, Wake, wake_at
from handforhand.engine.orders import Order, Recall
from handforhand.engine.tournament import hands
from handforhand.engine.tournament.entry import SeatPrize
from handforhand.engine.tournament.events import TournamentEvent
from handforhand.engine.tournament.events.awards import SeatPrizeChanged
from handforhand.engine.tournament.events.course import PauseSet, WakeSet
from handforhand.engine.tournament.events.entries import Wished
from handforhand.engine.tournament.events.tables import (
    HandOrdered,
    HandRecorded,
    HandScheduled,
    HandVoided,
    TableBroken,
    TableStopped,
)
from handforhand.engine.tournament.state import Tournament
from handforhand.engine.units import EntryId, Millis, Money, PlayerId


@dataclass(frozen=True, slots=True)
class NextHand:
    table: int
    scheduled_for: Millis


@dataclass(frozen=True, slots=True)
class ToTable:
    table: int
    message: Order | Recall


@dataclass(frozen=True, slots=True)
class SeatClaim:
    target: str
    entry: EntryId
    player: PlayerId
    name: str
    value: Money


TournamentMessage: TypeAlias = Wake | NextHand | ToTable | SeatClaim


def alarms(t: Tournament, events: Sequence[TournamentEvent]) -> list[Alarm[TournamentMessage]]:
    return list({alarm.name: alarm for e in events for alarm in _alarms(t, e)}.values())


def _alarms(t: Tournament, event: TournamentEvent) -> Iterator[Alarm[TournamentMessage]]:
    match event:
        case WakeSet(at):
            yield wake_at(at)
        case HandScheduled(table) if t.paused.on:
            yield Alarm(f"deal:{table}")
        case HandScheduled(table, at):
            yield Alarm(f"deal:{table}", None if at is None else NextHand(table, at), at or 0)
        case HandOrdered(table):
            yield Alarm(f"deal:{table}")
            yield from _order(t, table)
        case Wished(entry) if entry in t.entries:
            yield from _order(t, t.entries[entry].table)
        case PauseSet():
            for table in t.layout.tables:
                yield from _order(t, table)
            if t.paused.on:  # resuming schedules them again
                yield from (Alarm(f"deal:{table}") for table in sorted(t.layout.due))
        case HandRecorded(table) | TableStopped(table):
            yield _tell(table, None)
        case HandVoided(table, hand):
            yield _tell(table, Recall(hand))
        case TableBroken(table):
            yield Alarm(f"deal:{table}")
            yield Alarm(f"close:{table}", ToTable(table, Recall(t.last_hand + 1, close=True)))
        case SeatPrizeChanged(entry, seat_prize) if seat := t.format.onward():
            winner = t.entries[entry]
            claim = SeatClaim(seat.target, entry, winner.player, winner.name, seat.value)
            yield Alarm(f"seat:{entry}", claim if seat_prize is SeatPrize.CLAIMED else None)


def _order(t: Tournament, table: int) -> Iterator[Alarm[TournamentMessage]]:
    if order := hands.open_order(t, table):
        yield _tell(table, order)


def _tell(table: int, message: Order | Recall | None) -> Alarm[TournamentMessage]:
    return Alarm(f"table:{table}", ToTable(table, message) if message else None)
