"""What a tournament's events make happen later, or elsewhere."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias, assert_never

from handforhand.engine.alarms import Alarm, Wake, wake_at
from handforhand.engine.directives import Directed
from handforhand.engine.labels import Labelled
from handforhand.engine.ledger import Booked
from handforhand.engine.marks import Marked
from handforhand.engine.orders import Order, Recall
from handforhand.engine.purchases import PurchaseAsked, PurchaseDecided, PurchasesPutOff
from handforhand.engine.review.reviewers import ReviewStarted
from handforhand.engine.silences import SilenceSet
from handforhand.engine.tournament import bans, hands
from handforhand.engine.tournament.entry import SeatPrize
from handforhand.engine.tournament.events import (
    TournamentEvent,
    awards,
    course,
    entries,
    rulings,
    stages,
    tables,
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
    currency: str = ""


@dataclass(frozen=True, slots=True)
class ToStage:
    """An earlier stage is to exist and to report, and perhaps to be cancelled."""

    stage: int
    call_off: bool = False


@dataclass(frozen=True, slots=True)
class HandOver:
    """That stage is to have this one's parcels, now that it has ended, or only its bans."""

    to: int
    bans_only: bool = False


TournamentMessage: TypeAlias = Wake | NextHand | ToTable | SeatClaim | ToStage | HandOver


def alarms(t: Tournament, events: Sequence[TournamentEvent]) -> list[Alarm[TournamentMessage]]:
    return list({alarm.name: alarm for e in events for alarm in _alarms(t, e)}.values())


def _alarms(t: Tournament, event: TournamentEvent) -> Iterator[Alarm[TournamentMessage]]:
    match event:
        case course.WakeSet(at):
            yield wake_at(at)
        case tables.HandScheduled(table, at):
            if at is None or t.paused.on:
                yield Alarm(f"deal:{table}")
            else:
                yield Alarm(f"deal:{table}", NextHand(table, at), at)
        case tables.HandOrdered(table):
            yield Alarm(f"deal:{table}")
            yield from _order(t, table)
        case tables.HandRecorded(table) | tables.TableStopped(table):
            yield _tell(table, None)
        case entries.Wished(entry):
            if entry in t.entries:
                yield from _order(t, t.entries[entry].table)
        case course.PauseSet():
            for table in t.layout.tables:
                yield from _order(t, table)
            if t.paused.on:  # resuming schedules them again
                yield from (Alarm(f"deal:{table}") for table in sorted(t.layout.due))
        case tables.HandVoided(table, hand):
            yield _tell(table, Recall(hand))
        case tables.TableBroken(table):
            yield Alarm(f"deal:{table}")
            yield Alarm(f"close:{table}", ToTable(table, Recall(t.last_hand + 1, close=True)))
        case awards.SeatPrizeChanged(entry, seat_prize):
            if seat := t.format.onward():
                winner = t.entries[entry]
                claim = SeatClaim(
                    seat.target, entry, winner.player, winner.name, seat.value, t.currency
                )
                yield Alarm(f"seat:{entry}", claim if seat_prize is SeatPrize.CLAIMED else None)
        case course.Created(settings):
            for stage in t.format.fed_by() if settings.stage else range(1, len(settings.stages)):
                yield Alarm(f"stage:{stage}", ToStage(stage))
        case stages.CalledOff():
            yield from (Alarm(f"stage:{stage}", ToStage(stage, True)) for stage in t.awaited)
        case stages.StageHeard(report):
            yield Alarm(f"stage:{report.stage}")
        case course.Ended():
            if (following := t.format.next_stage()) is not None:
                yield Alarm("hand_over", HandOver(following))
        case stages.Banned(ban):
            for stage in bans.to_tell(t) if ban.stage == t.settings.stage else ():
                yield Alarm(f"bans:{stage}", HandOver(stage, bans_only=True))
        case stages.HandedOver():
            yield Alarm("hand_over")
        case (
            course.ClockSet()
            | course.HeadsCounted()
            | course.SettingsChanged()
            | course.StartMissed()
            | course.Started()
            | course.StepsChanged()
            | course.WindowClosed()
            | course.HandForHandSet()
            | course.Announced()
            | course.AbsenceSet()
            | tables.Seated()
            | tables.Unseated()
            | tables.TableOpened()
            | tables.HandNumbersSkipped()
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
            | awards.PrizesSet()
            | awards.EnvelopesPublished()
            | awards.EnvelopeDrawn()
            | awards.KnockedOut()
            | awards.BountyForfeited()
            | awards.DealChanged()
            | stages.OfStages()
            | rulings.Ruling()
            | Booked()
            | PurchaseAsked()
            | PurchaseDecided()
            | PurchasesPutOff()
            | Directed()
            | Marked()
            | Labelled()
            | SilenceSet()
            | ReviewStarted()
        ):
            pass  # any deadline of theirs comes by `WakeSet`
        case _:
            assert_never(event)


def _order(t: Tournament, table: int) -> Iterator[Alarm[TournamentMessage]]:
    if order := hands.open_order(t, table):
        yield _tell(table, order)


def _tell(table: int, message: Order | Recall | None) -> Alarm[TournamentMessage]:
    return Alarm(f"table:{table}", ToTable(table, message) if message else None)
