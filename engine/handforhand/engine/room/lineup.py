"""Who is dealt into a standalone table's next hand. Sitting out does not dodge the big blind."""

from dataclasses import dataclass

from handforhand.engine import button
from handforhand.engine.button import Positions
from handforhand.engine.chance import Chance, draw
from handforhand.engine.room.state import Guest, Room
from handforhand.engine.units import Seat


@dataclass(frozen=True, slots=True)
class Lineup:
    positions: Positions
    dealt_in: set[Seat]
    posting: tuple[Seat, ...] = ()


def willing(room: Room) -> list[Guest]:
    return [guest for guest in room.guests.values() if guest.stack and not guest.away.on]


def next_lineup(room: Room, chance: Chance) -> Lineup:
    """At least two must be willing."""
    guests = willing(room)
    seats = {guest.seat for guest in guests}
    last, rule = room.positions, room.settings.rules.button
    if last is None:
        return Lineup(button.from_button(draw(chance, sorted(seats)), seats), seats)
    owing = {guest.seat for guest in guests if guest.owes_blind}
    newcomers = {guest.seat for guest in guests if guest.newcomer}
    if len(seats - owing) < 2:  # there is no game to wait for
        return Lineup(*button.move(rule, last, seats, newcomers))
    ready = seats - {guest.seat for guest in guests if guest.owes_blind and not guest.will_post}
    positions, dealt_in = button.move(rule, last, ready, newcomers & ready)
    for seat in button.clockwise(seats - ready, last.big_blind):
        joined = button.move(rule, last, {*ready, seat}, newcomers & {*ready, seat})
        if joined[0].big_blind == seat:
            positions, dealt_in = joined
            break
    return Lineup(positions, dealt_in, tuple(sorted(owing & dealt_in - {positions.big_blind})))


def passed_by_big_blind(room: Room, now: Positions) -> list[Seat]:
    """The seats that the big blind went past on its way from the last hand to this one."""
    if room.positions is None:
        return []
    order = button.clockwise({*room.guests, now.big_blind}, room.positions.big_blind)
    return order[: order.index(now.big_blind)]
