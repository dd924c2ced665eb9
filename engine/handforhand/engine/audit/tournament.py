"""The audit of a tournament."""

from collections.abc import Sequence
from typing import Self, assert_never

from handforhand.engine.audit.awards import Awards
from handforhand.engine.audit.chapters import Audit
from handforhand.engine.audit.draws import Draws
from handforhand.engine.audit.findings import Subject, an_entry
from handforhand.engine.audit.inspector import TournamentChapter
from handforhand.engine.audit.places import Places
from handforhand.engine.audit.rulings import Rulings
from handforhand.engine.audit.stacks import Stacks
from handforhand.engine.audit.stages import Stages
from handforhand.engine.audit.terms import Terms
from handforhand.engine.directives import Directed
from handforhand.engine.labels import Labelled
from handforhand.engine.ledger import Booked, Line, LineKind
from handforhand.engine.marks import Marked
from handforhand.engine.purchases import PurchaseAsked, PurchaseDecided, PurchasesPutOff
from handforhand.engine.review.reviewers import ReviewStarted
from handforhand.engine.silences import SilenceSet
from handforhand.engine.tournament import places
from handforhand.engine.tournament.entry import Entry, SeatPrize
from handforhand.engine.tournament.events import (
    TournamentEvent,
    awards,
    course,
    entries,
    rulings,
    stages,
    tables,
)
from handforhand.engine.tournament.line import LineExit
from handforhand.engine.tournament.state import DealStage, Tournament
from handforhand.engine.units import EntryId


class TournamentAudit(Audit[TournamentEvent]):
    def __init__(self) -> None:
        super().__init__()
        self._t = Tournament()
        shared = self._t, self.findings, self.accounts
        self._stacks, self._places, self._awards = Stacks(*shared), Places(*shared), Awards(*shared)
        self._terms, self._stages = Terms(*shared), Stages(*shared)
        self._draws, self._rulings = Draws(*shared), Rulings(*shared)
        self._in_the_standings: set[EntryId] = set()

    def check_against(self, others: Sequence[Self]) -> None:
        if not any(audit._lost for audit in (self, *others)):
            self._stages.check_intake([other._stages for other in others])

    def _follow(self, chapter: TournamentChapter) -> None:
        for event in chapter.events:
            if self.findings.full:
                return
            self._check(event, chapter)
            self._draws.check(event)
            event.apply(self._t)
        self._places.after_chapter()
        self._t.take_news()
        self.findings.name, self.findings.entries = self._t.settings.name, len(self._t.entries)

    def _check(self, event: TournamentEvent, chapter: TournamentChapter) -> None:
        entry = self._t.entries.__getitem__
        match event:
            case tables.HandOrdered():
                self._stacks.check_order(event.table, event.hand)
                self._rulings.check_order(event)
            case tables.HandRecorded():
                self._stacks.check_result(event.table, event.result, chapter)
                self._places.note_the_beaten(event.result)
                history = chapter.hands.get((event.table, event.result.hand))
                self._rulings.check_play(event.table, history)
            case tables.TableBroken():
                self._stacks.check_between_hands(event.table)
            case course.ClockSet():
                if self._t.format.fed_by() and not self._t.clock.level:
                    self._stages.check_start(event.clock.level)
                if not event.clock.on_break:
                    self._stacks.check_level(event.clock)
            case Booked():
                self.accounts.booked(event.line)
            case entries.Registered():
                self._stacks.check_entry(event)
            case entries.Unregistered():
                self.accounts.reverse(event.entry, *LineKind)
            case course.SettingsChanged():
                self._terms.check_edit(event.settings, chapter)
            case entries.AlternateLeft():
                if event.how is LineExit.ADMITTED:
                    self._terms.check_admission(event.alternate)
            case entries.ChipsPromised():
                self._stacks.check_promise(event, chapter)
            case entries.ChipsDelivered():
                self._stacks.check_delivery(entry(event.entry), event.stack)
            case entries.Busted():
                self._places.check_bust(entry(event.entry), event.bust)
            case entries.Disqualified():
                self._places.check_disqualification(entry(event.entry), chapter)
            case entries.Placed(tied, finish) if finish:
                self._stages.check_place(list(map(entry, tied)), finish)
            case stages.Arrived():
                self._stages.note_arrival(event.ticket)
            case stages.Superseded():
                self._stages.check_second_stack(entry(event.entry))
            case stages.Banned():
                self._stages.check_ban(event.ban, chapter)
            case stages.StageHeard():
                self._stages.note_report(event.report)
            case stages.PlayClosed():
                self._stages.check_close(event.close)
            case stages.OfStages():
                pass  # these only decide when a stage starts or ends
            case entries.Placed():
                self._places.check_place(list(map(entry, event.entries)), chapter)
            case awards.PrizesSet():
                self._awards.check_prizes(event)
            case awards.DealChanged():
                if event.deal.stage is DealStage.STRUCK:
                    self._awards.check_deal(event.deal)
            case awards.SeatPrizeChanged():
                if event.seat_prize is not SeatPrize.CLAIMED:
                    self._awards.check_seat(entry(event.entry), event.seat_prize)
            case awards.EnvelopesPublished():
                self._awards.check_envelopes(event.envelopes)
            case awards.EnvelopeDrawn():
                self._awards.note_the_draw(event.index)
            case awards.KnockedOut():
                self._awards.check_knockout(entry(event.victim), event.shares)
            case awards.BountyForfeited():
                self._awards.check_forfeit(entry(event.entry), event.amount)
            case rulings.PenaltyChanged():
                self._rulings.check_penalty(event, chapter)
            case rulings.Amended():
                self._rulings.check_amendment(event, chapter)
            case rulings.Adjusted():
                self._rulings.check_adjustment(event, chapter)
            case course.Ended():
                if self._t.over:
                    raise ValueError("it has already ended")
                self._awards.note_the_end(event.refunded)
            case course.Created() | course.StepsChanged() | course.WindowClosed() | Directed():
                pass  # terms and orders, against which the others are checked
            case (
                PurchaseAsked() | PurchaseDecided() | PurchasesPutOff() | entries.TicketPresented()
            ):
                pass  # a sale is checked when it is delivered
            case Marked():
                pass  # it changes only ids
            case tables.TableOpened() | tables.Seated() | tables.Unseated() | entries.MoveCalled():
                pass  # seats are checked as each hand is ordered
            case tables.HandVoided() | tables.TableStopped() | tables.HandNumbersSkipped():
                pass  # a hand that does not count moves no chip
            case course.Started() | course.PauseSet() | course.HandForHandSet() | course.WakeSet():
                pass  # these only decide when hands are dealt
            case tables.HandScheduled() | course.StartMissed() | course.AbsenceSet():
                pass  # likewise
            case rulings.AdjournmentSet() | rulings.SharedBreakSet():
                pass  # likewise
            case (
                course.Announced()
                | course.HeadsCounted()
                | entries.AlternateJoined()
                | entries.Renamed()
                | entries.Wished()
                | SilenceSet()
                | ReviewStarted()
                | Labelled()
                | entries.MoveDropped()
            ):
                pass  # these bear on no chip, place or prize
            case _:
                assert_never(event)

    def _compare(self, fact: Line | Entry) -> None:
        if isinstance(fact, Entry):
            self._check_standing(fact)
        else:
            super()._compare(fact)

    def _check_standing(self, shown: Entry) -> None:
        t, where = self._t, f"{an_entry(shown.id, shown.player)} in the standings"
        entry = t.entries.get(shown.id)
        if entry is None or shown.id in self._in_the_standings:
            self.findings.note(Subject.PLACE, where, "it is repeated, or never entered")
            return
        self._in_the_standings.add(shown.id)
        for subject, what, found, due in [
            (Subject.PLACE, "its player", (shown.player, shown.name), (entry.player, entry.name)),
            (Subject.PLACE, "its place", places.place(t, shown), places.place(t, entry)),
            (Subject.PLACE, "its first result", shown.first_result, entry.first_result),
            (Subject.STACK, "its stack", shown.stack, entry.stack),
            (Subject.PRIZE, "its money", shown.account, entry.account),
            (Subject.PRIZE, "its seat", shown.seat_prize, entry.seat_prize),
            (Subject.BOUNTY, "its knockouts", shown.knockouts, entry.knockouts),
        ]:
            self.findings.compare(subject, where, what, found, due)

    def _check_the_end(self) -> None:
        t, note = self._t, self.findings.note
        if not t.over:
            note(Subject.RECORD, "the tournament", "its record stops before its end")
            return
        for entry in t.entries.values():
            where = an_entry(entry.id, entry.player)
            if not (entry.finish or t.refunded):
                note(Subject.PLACE, where, "it has no place")
            if entry.seat_prize is SeatPrize.CLAIMED:
                note(Subject.PRIZE, where, "it won a seat, and got neither the seat nor its value")
            if entry.player in t.staging.bans and not entry.disqualified and places.won(t, entry):
                note(Subject.PRIZE, where, "it won a prize, though its player was disqualified")
            if entry.id not in self._in_the_standings:
                note(Subject.PLACE, where, "it is missing from the standings")
