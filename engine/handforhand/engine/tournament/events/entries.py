"""What happens to an entry."""

from dataclasses import dataclass, replace
from enum import Enum

from handforhand.engine.orders import Wish
from handforhand.engine.tournament.entry import Bust, Destination, Entry, Finish
from handforhand.engine.tournament.line import Alternate, LineExit
from handforhand.engine.tournament.staging import turn_of
from handforhand.engine.tournament.state import Ticket, Tournament
from handforhand.engine.units import Chips, EntryId, Millis, Money, PlayerId


@dataclass(frozen=True, slots=True)
class Registered:
    entry: EntryId
    player: PlayerId
    name: str
    stack: Chips
    time_bank: Millis
    bounty: Money

    def apply(self, t: Tournament) -> None:
        entry = Entry(self.entry, self.player, self.name, self.stack, self.time_bank, self.bounty)
        if earlier := t.latest(self.player):  # entering again is no way out of a penalty
            entry.take_penalties_of(earlier)
        t.entries[entry.id] = entry
        t.last_entry = entry.id
        t.index(entry)


@dataclass(frozen=True, slots=True)
class Unregistered:
    entry: EntryId
    player: PlayerId
    name: str

    def apply(self, t: Tournament) -> None:
        t.retire(t.entries.pop(self.entry))
        del t.by_player[self.player]
        t.people.remove(self.player, self.name)


@dataclass(frozen=True, slots=True)
class Renamed:
    player: PlayerId
    name: str

    def apply(self, t: Tournament) -> None:
        player, name = self.player, self.name
        for entry in t.by_player.get(player, ()):
            t.people.rename(player, entry.name, name)
            entry.name = name
        if alternate := t.line.waiting.get(player):
            t.line.people.rename(player, alternate.name, name)
            t.line.waiting[player] = replace(alternate, name=name)
        t.till.rename(player, name)


@dataclass(frozen=True, slots=True)
class AlternateJoined:
    alternate: Alternate

    def apply(self, t: Tournament) -> None:
        t.line.waiting[self.alternate.player] = self.alternate
        t.line.people.add(self.alternate.player, self.alternate.name)


@dataclass(frozen=True, slots=True)
class AlternateLeft:
    alternate: Alternate
    how: LineExit
    position: int = 1  # that they had. All behind it move up

    def apply(self, t: Tournament) -> None:
        del t.line.waiting[self.alternate.player]
        t.line.people.remove(self.alternate.player, self.alternate.name)


@dataclass(frozen=True, slots=True)
class TicketPresented:
    ticket: Ticket

    def apply(self, t: Tournament) -> None:
        t.tickets[self.ticket.id] = self.ticket
        if self.ticket.entry:
            t.by_seat.add(self.ticket.entry)


@dataclass(frozen=True, slots=True)
class Wished:
    entry: EntryId
    away: Wish

    def apply(self, t: Tournament) -> None:
        t.entries[self.entry].away = self.away


class ChipSource(Enum):
    REBUY = "rebuy"
    ADD_ON = "add_on"
    CORRECTION = "correction"


@dataclass(frozen=True, slots=True)
class ChipsPromised:
    entry: EntryId
    chips: Chips  # negative for a correction downwards
    source: ChipSource

    def apply(self, t: Tournament) -> None:
        entry = t.entries[self.entry]
        t.set_chips_due(entry, entry.chips_due + self.chips)
        entry.rebuys += self.source is ChipSource.REBUY
        entry.added_on |= self.source is ChipSource.ADD_ON


@dataclass(frozen=True, slots=True)
class ChipsDelivered:
    entry: EntryId
    stack: Chips

    def apply(self, t: Tournament) -> None:
        entry = t.entries[self.entry]
        t.set_chips_due(entry, 0)
        t.set_stack(entry, self.stack)
        if self.stack:
            t.set_bust(entry, None)


@dataclass(frozen=True, slots=True)
class MoveCalled:
    entry: EntryId
    to: Destination | None  # None is how format 1 stored a `MoveDropped`

    def apply(self, t: Tournament) -> None:
        t.entries[self.entry].move_due = self.to


class DropCause(Enum):
    TABLE_CLOSED = "table_closed"
    TABLE_FULL = "table_full"
    PLAYER_OUT = "player_out"


@dataclass(frozen=True, slots=True)
class MoveDropped:
    entry: EntryId
    table: int  # where it was to
    cause: DropCause

    def apply(self, t: Tournament) -> None:
        t.entries[self.entry].move_due = None


@dataclass(frozen=True, slots=True)
class Disqualified:
    entry: EntryId

    def apply(self, t: Tournament) -> None:
        entry = t.entries[self.entry]
        if entry.came_out:  # it waits for its place, and no longer ties for it
            queue = t.staging.queue_of(entry)
            queue.remove(turn_of(entry))
            entry.disqualified = True
            queue.add(turn_of(entry))
        else:
            entry.disqualified = True
            t.to_expel.add(self.entry)


@dataclass(frozen=True, slots=True)
class Busted:
    entry: EntryId
    bust: Bust

    def apply(self, t: Tournament) -> None:
        t.set_bust(t.entries[self.entry], self.bust)


@dataclass(frozen=True, slots=True)
class Placed:
    """These entries tie for the next place. Their chips, if they have any, leave play."""

    entries: tuple[EntryId, ...]
    finish: Finish | None = None  # given between stages, where a tie may be placed in pieces

    def apply(self, t: Tournament) -> None:
        finish = self.finish or Finish(len(t.out), len(self.entries))
        for entry in map(t.entries.__getitem__, self.entries):
            t.retire(entry)
            entry.finish, entry.move_due = finish, None
            if t.settings.stages and entry.disqualified:
                t.staging.chips_removed += entry.stack
            elif t.settings.stages and entry.stack:
                t.staging.chips_kept += entry.stack
                t.staging.stacks_kept += 1
            if entry.disqualified:
                entry.stack = 0
        t.out += reversed(self.entries)
