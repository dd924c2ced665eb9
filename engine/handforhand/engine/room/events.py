"""The facts of a standalone table's seats."""

from dataclasses import dataclass, replace
from typing import Final

from handforhand.engine.button import Positions
from handforhand.engine.room.state import Guest, Room
from handforhand.engine.units import Millis, Seat

LEAVERS_REMEMBERED: Final = 100


@dataclass(frozen=True, slots=True)
class GuestChanged:
    """Someone sat down, or this is how they are now."""

    guest: Guest

    def apply(self, room: Room) -> None:
        room.guests[self.guest.seat] = replace(self.guest)
        room.entries = max(room.entries, self.guest.entry)


@dataclass(frozen=True, slots=True)
class GuestLeft:
    guest: Guest

    def apply(self, room: Room) -> None:
        del room.guests[self.guest.seat]
        room.recently_left = [*room.recently_left, self.guest.player][-LEAVERS_REMEMBERED:]


@dataclass(frozen=True, slots=True)
class DealScheduled:
    at: Millis | None

    def apply(self, room: Room) -> None:
        room.deal_at = self.at


@dataclass(frozen=True, slots=True)
class SeatsLent:
    seats: tuple[Seat, ...]

    def apply(self, room: Room) -> None:
        room.lent = self.seats
        room.deal_at = None


@dataclass(frozen=True, slots=True)
class SeatsReturned:
    positions: Positions | None  # None after a void hand, which does not move the button

    def apply(self, room: Room) -> None:
        room.lent = ()
        if self.positions:
            room.positions = self.positions
            room.hands += 1


@dataclass(frozen=True, slots=True)
class ClosingCalled:
    def apply(self, room: Room) -> None:
        room.closing = True
