"""The facts of a tournament, by what they are about."""

from typing import TypeAlias

from handforhand.engine.directives import Directed
from handforhand.engine.labels import Labelled
from handforhand.engine.ledger import Booked
from handforhand.engine.marks import Marked
from handforhand.engine.purchases import PurchaseAsked, PurchaseDecided, PurchasesPutOff
from handforhand.engine.review.reviewers import ReviewStarted
from handforhand.engine.silences import SilenceSet
from handforhand.engine.tournament.events import awards, course, entries, rulings, stages, tables

# Add one here, and mypy names each place that must say what it does with it.
TournamentEvent: TypeAlias = (
    course.Created
    | course.SettingsChanged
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
    | entries.Renamed
    | entries.AlternateJoined
    | entries.AlternateLeft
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
    | stages.Arrived
    | stages.Superseded
    | stages.Banned
    | stages.StageHeard
    | stages.Gathered
    | stages.CalledOff
    | stages.PlayClosed
    | stages.HandedOver
    | rulings.PenaltyChanged
    | rulings.AdjournmentSet
    | rulings.SharedBreakSet
    | rulings.Amended
    | rulings.Adjusted
    | Booked
    | PurchaseAsked
    | PurchaseDecided
    | PurchasesPutOff
    | Directed
    | Marked
    | Labelled
    | SilenceSet
    | ReviewStarted
)
