"""What a commit tells the back office."""

from collections.abc import Iterator, Sequence
from typing import assert_never

from handforhand.engine.directives import Directed
from handforhand.engine.hand.state import OfHand
from handforhand.engine.labels import Labelled
from handforhand.engine.ledger import Booked
from handforhand.engine.marks import Marked
from handforhand.engine.purchases import PurchaseAsked, PurchaseDecided, PurchasesPutOff
from handforhand.engine.review.reviewers import ReviewStarted
from handforhand.engine.room import events as room
from handforhand.engine.room.state import RoomSettings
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
from handforhand.engine.tournament.formats.stages import LAST
from handforhand.engine.tournament.state import Tournament, Window
from handforhand.engine.units import EntryId, Millis
from handforhand.v1 import feed_service_pb2 as pb
from handforhand.v1.tournament_pb2 import TournamentState
from handforhand.views import books, tournaments, wire
from handforhand.views.stages import id_of


def of_tournament(
    id: str, t: Tournament, events: Sequence[TournamentEvent], now: Millis
) -> Iterator[pb.FeedItem]:
    for event in events:
        match event:
            case tables.HandScheduled() | tables.HandOrdered() | tables.HandRecorded():
                pass
            case course.WakeSet() | course.ClockSet() | tables.Seated() | tables.Unseated():
                pass
            case Directed(command="start_review"):
                yield pb.FeedItem(review_started=books.directive(event, now))
            case Booked() | PurchaseAsked() | PurchaseDecided():
                yield _money(id, t.settings.currency, event, now)
            case course.Created():
                yield pb.FeedItem(event_opened=_summary(id, t))
            case course.SettingsChanged():
                yield pb.FeedItem(event_updated=_summary(id, t))
            case course.Ended():
                yield pb.FeedItem(event_ended=_summary(id, t))
            case entries.Registered(entry):
                yield pb.FeedItem(registered=tournaments.entry(id, t, t.entries[entry]))
            case entries.Unregistered():
                yield pb.FeedItem(unregistered=tournaments.withdrawn(event))
            case entries.Placed(tied):
                yield from (_result(id, t, each) for each in tied if not t.settings.stage)
            case rulings.Amended(removed):
                player = t.entries[removed[0]].player
                yield pb.FeedItem(result_amended=pb.Amendment(id=t.amendments, player_id=player))
                paid = (line.entry for line in books.lines_among(events[events.index(event) :]))
                yield from (_result(id, t, each) for each in dict.fromkeys([*removed, *paid]))
            case (
                course.StartMissed()
                | course.Started()
                | course.StepsChanged()
                | course.WindowClosed()
                | course.PauseSet()
                | course.HandForHandSet()
                | course.Announced()
                | course.HeadsCounted()
                | course.AbsenceSet()
                | entries.Renamed()
                | entries.AlternateJoined()
                | entries.AlternateLeft()
                | entries.TicketPresented()
                | entries.Wished()
                | entries.ChipsPromised()
                | entries.ChipsDelivered()
                | entries.MoveCalled()
                | entries.MoveDropped()
                | entries.Disqualified()
                | entries.Busted()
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
                | PurchasesPutOff()
                | Directed()
                | Marked()
                | Labelled()
                | SilenceSet()
                | ReviewStarted()
            ):
                pass  # the back office hears of the money and the places that follow
            case _:
                assert_never(event)


def of_room(
    id: str, terms: RoomSettings, events: Sequence[TableEvent], now: Millis
) -> Iterator[pb.FeedItem]:
    def summary() -> pb.EventSummary:
        return pb.EventSummary(name=terms.name, currency=terms.currency)

    for event in events:
        match event:
            case OfHand() | table.TurnTimed() | table.OrderTaken() | room.GuestChanged():
                pass
            case Directed(command="start_review"):
                yield pb.FeedItem(review_started=books.directive(event, now))
            case Booked() | PurchaseAsked() | PurchaseDecided():
                yield _money(id, terms.currency, event, now)
            case table.RoomOpened():
                yield pb.FeedItem(event_opened=summary())
            case room.TermsChanged():
                if event.paths:
                    yield pb.FeedItem(event_updated=summary())
            case table.Recalled():
                if event.closed:
                    yield pb.FeedItem(event_ended=summary())
            case (
                table.TimeBankUsed()
                | table.PresenceChanged()
                | table.PauseChanged()
                | table.ResultRepeated()
                | room.GuestLeft()
                | room.DealScheduled()
                | room.SeatsLent()
                | room.SeatsReturned()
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
                | PurchasesPutOff()
                | Directed()
                | Marked()
                | Labelled()
            ):
                pass  # the back office hears of the money that follows
            case _:
                assert_never(event)


def _money(
    id: str, currency: str, event: Booked | PurchaseAsked | PurchaseDecided, now: Millis
) -> pb.FeedItem:
    if isinstance(event, Booked):
        return pb.FeedItem(ledger_line=books.line(id, currency, event.line, now))
    return pb.FeedItem(purchase=books.purchase(id, currency, event))


def _result(id: str, t: Tournament, entry: EntryId) -> pb.FeedItem:
    placed, final = tournaments.entry(id, t, t.entries[entry]), Window.REGISTRATION in t.closed
    return pb.FeedItem(result=pb.Result(entry=placed, entries=len(t.entries), final=final))


def _summary(id: str, t: Tournament) -> pb.EventSummary:
    return pb.EventSummary(
        name=t.settings.name,
        currency=t.settings.currency,
        state=wire.enum(TournamentState, t.phase),
        entries=len(t.entries),
        refunded=t.refunded,
        start_time=wire.timestamp(t.settings.start_at),
        whole_event_id=id_of(id, LAST) if t.settings.stages else "",
    )
