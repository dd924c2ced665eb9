"""What passes between the stages of an event."""

from dataclasses import dataclass, replace

from handforhand.engine.phrases import Text
from handforhand.engine.tournament.entry import Entry, Fate, Passage
from handforhand.engine.tournament.staging import Ban, Close, Report, turn_of
from handforhand.engine.tournament.state import Tournament
from handforhand.engine.units import EntryId, Millis


class OfStages:
    """For the matches that treat all of these alike."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Arrived(OfStages):
    """Its money is counted here from now on. Its lines stay in the ledger that booked them."""

    ticket: Entry

    def apply(self, t: Tournament) -> None:
        entry = t.entries[self.ticket.id] = self.ticket.copy()
        t.last_entry = entry.id
        t.index(entry)
        t.account.take_over(entry.account)
        _pool_penalties(t, entry)
        stage = passage_of(entry).stage
        intake = t.staging.intakes[stage] = t.staging.intake(stage)
        intake.entries += 1
        intake.stacks += not entry.came_out


@dataclass(frozen=True, slots=True)
class Superseded(OfStages):
    """Its player has qualified with a larger stack too."""

    entry: EntryId

    def apply(self, t: Tournament) -> None:
        entry = t.entries[self.entry]
        entry.came = replace(passage_of(entry), fate=Fate.SECOND_STACK, merit=entry.stack)
        t.staging.chips_removed += entry.stack
        t.staging.second_stacks.add(turn_of(entry))
        t.set_stack(entry, 0)
        t.unseated.remove(entry.id)
        t.to_expel.discard(entry.id)
        t.put_the_best_last(entry)
        _pool_penalties(t, entry)
        entry.bounty = 0


@dataclass(frozen=True, slots=True)
class Banned(OfStages):
    ban: Ban

    def apply(self, t: Tournament) -> None:
        t.staging.bans[self.ban.player] = self.ban


@dataclass(frozen=True, slots=True)
class StageHeard(OfStages):
    report: Report

    def apply(self, t: Tournament) -> None:
        stage = self.report.stage
        t.staging.intakes[stage] = replace(t.staging.intake(stage), report=self.report)
        t.forfeited += self.report.forfeited


@dataclass(frozen=True, slots=True)
class Gathered(OfStages):
    at: Millis

    def apply(self, t: Tournament) -> None:
        t.staging.gathered_at = self.at


@dataclass(frozen=True, slots=True)
class CalledOff(OfStages):
    """It is refunded as soon as the earlier stages have stopped."""

    reason: Text

    def apply(self, t: Tournament) -> None:
        t.staging.called_off, t.staging.called_off_because = True, self.reason


@dataclass(frozen=True, slots=True)
class PlayClosed(OfStages):
    close: Close

    def apply(self, t: Tournament) -> None:
        t.staging.close = self.close


@dataclass(frozen=True, slots=True)
class HandedOver(OfStages):
    def apply(self, t: Tournament) -> None:
        t.staging.handed_over = True


def passage_of(entry: Entry) -> Passage:
    if entry.came is None:
        raise ValueError(f"entry {entry.id} came from no earlier stage")
    return entry.came


def _pool_penalties(t: Tournament, entry: Entry) -> None:
    """What its player has yet to serve, from any flight, is on their best entry."""
    *others, best = t.by_player[entry.player]
    for other in others:
        best.take_penalties_of(other)
