"""Generated from protos/ by `make stubs`, and only for mypy.

It fails here on an event that has no message in protos/handforhand/store/ to be stored as.
"""

from typing import assert_never

import handforhand.engine.directives
import handforhand.engine.hand.events
import handforhand.engine.labels
import handforhand.engine.ledger
import handforhand.engine.marks
import handforhand.engine.profile
import handforhand.engine.purchases
import handforhand.engine.recurrence.state
import handforhand.engine.review.reviewers
import handforhand.engine.room.events
import handforhand.engine.series.state
import handforhand.engine.silences
import handforhand.engine.table.events
import handforhand.engine.tournament.events
import handforhand.engine.tournament.events.awards
import handforhand.engine.tournament.events.course
import handforhand.engine.tournament.events.entries
import handforhand.engine.tournament.events.rulings
import handforhand.engine.tournament.events.stages
import handforhand.engine.tournament.events.tables
import handforhand.engine.webhook


def _profile_event(event: handforhand.engine.profile.ProfileEvent) -> None:
    if not isinstance(
        event,
        (
            handforhand.engine.profile.Identified,
            handforhand.engine.profile.Introduced,
            handforhand.engine.profile.NameSet,
            handforhand.engine.profile.BarSet,
            handforhand.engine.profile.ErasureBegun,
            handforhand.engine.directives.Directed,
            handforhand.engine.marks.Marked,
        ),
    ):
        assert_never(event)


def _recurrence_event(event: handforhand.engine.recurrence.state.RecurrenceEvent) -> None:
    if not isinstance(
        event,
        (
            handforhand.engine.recurrence.state.RecurrenceBegun,
            handforhand.engine.recurrence.state.PatternChanged,
            handforhand.engine.recurrence.state.RecurrenceStopped,
            handforhand.engine.recurrence.state.OccasionSet,
            handforhand.engine.recurrence.state.OccasionForgotten,
            handforhand.engine.recurrence.state.NextLookSet,
            handforhand.engine.directives.Directed,
            handforhand.engine.marks.Marked,
        ),
    ):
        assert_never(event)


def _series_event(event: handforhand.engine.series.state.SeriesEvent) -> None:
    if not isinstance(
        event,
        (
            handforhand.engine.series.state.SeriesOpened,
            handforhand.engine.series.state.SeriesChanged,
            handforhand.engine.series.state.TournamentAdded,
            handforhand.engine.series.state.TournamentRemoved,
            handforhand.engine.directives.Directed,
            handforhand.engine.marks.Marked,
        ),
    ):
        assert_never(event)


def _table_event(event: handforhand.engine.table.events.TableEvent) -> None:
    if not isinstance(
        event,
        (
            handforhand.engine.hand.events.DeckShuffled,
            handforhand.engine.hand.events.HoleCardsDealt,
            handforhand.engine.hand.events.Posted,
            handforhand.engine.hand.events.TurnPassed,
            handforhand.engine.hand.events.Acted,
            handforhand.engine.hand.events.BetReturned,
            handforhand.engine.hand.events.BoardDealt,
            handforhand.engine.hand.events.Shown,
            handforhand.engine.hand.events.Mucked,
            handforhand.engine.hand.events.PotAwarded,
            handforhand.engine.hand.events.HandEnded,
            handforhand.engine.room.events.GuestChanged,
            handforhand.engine.room.events.GuestLeft,
            handforhand.engine.room.events.DealScheduled,
            handforhand.engine.room.events.SeatsLent,
            handforhand.engine.room.events.SeatsReturned,
            handforhand.engine.room.events.ClosingCalled,
            handforhand.engine.room.events.WaiterChanged,
            handforhand.engine.room.events.WaiterLeft,
            handforhand.engine.room.events.NameChanged,
            handforhand.engine.room.events.TermsPromised,
            handforhand.engine.room.events.TermsChanged,
            handforhand.engine.silences.SilenceSet,
            handforhand.engine.review.reviewers.ReviewStarted,
            handforhand.engine.ledger.Booked,
            handforhand.engine.purchases.PurchaseAsked,
            handforhand.engine.purchases.PurchaseDecided,
            handforhand.engine.purchases.PurchasesPutOff,
            handforhand.engine.directives.Directed,
            handforhand.engine.marks.Marked,
            handforhand.engine.labels.Labelled,
            handforhand.engine.table.events.RoomOpened,
            handforhand.engine.table.events.OrderTaken,
            handforhand.engine.table.events.DeckSealed,
            handforhand.engine.table.events.Contributed,
            handforhand.engine.table.events.TurnTimed,
            handforhand.engine.table.events.TimeBankUsed,
            handforhand.engine.table.events.PresenceChanged,
            handforhand.engine.table.events.PauseChanged,
            handforhand.engine.table.events.ResultRepeated,
            handforhand.engine.table.events.Recalled,
            handforhand.engine.table.events.Revealed,
        ),
    ):
        assert_never(event)


def _tournament_event(event: handforhand.engine.tournament.events.TournamentEvent) -> None:
    if not isinstance(
        event,
        (
            handforhand.engine.tournament.events.course.Created,
            handforhand.engine.tournament.events.course.SettingsChanged,
            handforhand.engine.tournament.events.course.StartMissed,
            handforhand.engine.tournament.events.course.Started,
            handforhand.engine.tournament.events.course.ClockSet,
            handforhand.engine.tournament.events.course.StepsChanged,
            handforhand.engine.tournament.events.course.WakeSet,
            handforhand.engine.tournament.events.course.WindowClosed,
            handforhand.engine.tournament.events.course.PauseSet,
            handforhand.engine.tournament.events.course.HandForHandSet,
            handforhand.engine.tournament.events.course.Announced,
            handforhand.engine.tournament.events.course.Ended,
            handforhand.engine.tournament.events.course.HeadsCounted,
            handforhand.engine.tournament.events.course.AbsenceSet,
            handforhand.engine.tournament.events.entries.Registered,
            handforhand.engine.tournament.events.entries.Unregistered,
            handforhand.engine.tournament.events.entries.Renamed,
            handforhand.engine.tournament.events.entries.AlternateJoined,
            handforhand.engine.tournament.events.entries.AlternateLeft,
            handforhand.engine.tournament.events.entries.TicketPresented,
            handforhand.engine.tournament.events.entries.Wished,
            handforhand.engine.tournament.events.entries.ChipsPromised,
            handforhand.engine.tournament.events.entries.ChipsDelivered,
            handforhand.engine.tournament.events.entries.MoveCalled,
            handforhand.engine.tournament.events.entries.MoveDropped,
            handforhand.engine.tournament.events.entries.Disqualified,
            handforhand.engine.tournament.events.entries.Busted,
            handforhand.engine.tournament.events.entries.Placed,
            handforhand.engine.tournament.events.tables.TableOpened,
            handforhand.engine.tournament.events.tables.TableBroken,
            handforhand.engine.tournament.events.tables.Seated,
            handforhand.engine.tournament.events.tables.Unseated,
            handforhand.engine.tournament.events.tables.HandScheduled,
            handforhand.engine.tournament.events.tables.HandOrdered,
            handforhand.engine.tournament.events.tables.HandRecorded,
            handforhand.engine.tournament.events.tables.HandVoided,
            handforhand.engine.tournament.events.tables.TableStopped,
            handforhand.engine.tournament.events.tables.HandNumbersSkipped,
            handforhand.engine.tournament.events.awards.PrizesSet,
            handforhand.engine.tournament.events.awards.EnvelopesPublished,
            handforhand.engine.tournament.events.awards.EnvelopeDrawn,
            handforhand.engine.tournament.events.awards.KnockedOut,
            handforhand.engine.tournament.events.awards.BountyForfeited,
            handforhand.engine.tournament.events.awards.SeatPrizeChanged,
            handforhand.engine.tournament.events.awards.DealChanged,
            handforhand.engine.tournament.events.stages.Arrived,
            handforhand.engine.tournament.events.stages.Superseded,
            handforhand.engine.tournament.events.stages.Banned,
            handforhand.engine.tournament.events.stages.StageHeard,
            handforhand.engine.tournament.events.stages.Gathered,
            handforhand.engine.tournament.events.stages.CalledOff,
            handforhand.engine.tournament.events.stages.PlayClosed,
            handforhand.engine.tournament.events.stages.HandedOver,
            handforhand.engine.tournament.events.rulings.PenaltyChanged,
            handforhand.engine.tournament.events.rulings.AdjournmentSet,
            handforhand.engine.tournament.events.rulings.SharedBreakSet,
            handforhand.engine.tournament.events.rulings.Amended,
            handforhand.engine.tournament.events.rulings.Adjusted,
            handforhand.engine.ledger.Booked,
            handforhand.engine.purchases.PurchaseAsked,
            handforhand.engine.purchases.PurchaseDecided,
            handforhand.engine.purchases.PurchasesPutOff,
            handforhand.engine.directives.Directed,
            handforhand.engine.marks.Marked,
            handforhand.engine.labels.Labelled,
            handforhand.engine.silences.SilenceSet,
            handforhand.engine.review.reviewers.ReviewStarted,
        ),
    ):
        assert_never(event)


def _webhook_event(event: handforhand.engine.webhook.WebhookEvent) -> None:
    if not isinstance(
        event,
        (
            handforhand.engine.webhook.ReceiverSet,
            handforhand.engine.webhook.PostingSet,
            handforhand.engine.webhook.Attempted,
            handforhand.engine.directives.Directed,
            handforhand.engine.marks.Marked,
        ),
    ):
        assert_never(event)
