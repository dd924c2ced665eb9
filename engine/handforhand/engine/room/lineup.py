"""Who is dealt into a standalone table's next hand. Sitting out does not dodge the big blind."""

from dataclasses import dataclass

from handforhand.engine import button
from handforhand.engine.button import Positions
from handforhand.engine.chance import Chance, draw
from handforhand.engine.room.state import Guest, Room
from handforhand.engine.rules import ButtonRule
from handforhand.engine.units import Seat


@dataclass(frozen=True, slots=True)
class Lineup:
    positions: Positions
    dealt_in: set[Seat]
    posting: tuple[Seat, ...] = ()


def willing(room: Room) -> list[Guest]:
    return [guest for guest in room.guests.values() if guest.stack and not guest.away.on]


def next_lineup(room: Room, chance: Chance, voided_button: Seat | None) -> Lineup:
    """At least two must be willing. The first button is drawn once, even if its hand is void."""
    guests = willing(room)
    seats = {guest.seat for guest in guests}
    if room.positions is None:
        drawn = voided_button or draw(chance, sorted(seats))
        return Lineup(button.from_button(button.clockwise(seats, drawn - 1)[0], seats), seats)
    owing = {guest.seat for guest in guests if guest.owes_blind}
    waiting = {guest.seat for guest in guests if guest.owes_blind and not guest.will_post}
    newcomers = {guest.seat for guest in guests if guest.newcomer}
    rule = room.settings.rules.button
    if waiting == seats:  # nobody is left who paid, so the game starts afresh
        return Lineup(*button.move(rule, room.positions, seats, newcomers))
    positions, dealt_in = _move(rule, room.positions, seats - waiting, waiting, newcomers)
    return Lineup(positions, dealt_in, tuple(sorted((owing & dealt_in) - {positions.big_blind})))


def passed_by_big_blind(room: Room, now: Positions) -> list[Seat]:
    """The seats that the big blind went past on its way from the last hand to this one."""
    if room.positions is None:
        return []
    return button.between(room.guests, room.positions.big_blind, now.big_blind)


def _move(
    rule: ButtonRule, last: Positions, ready: set[Seat], waiting: set[Seat], newcomers: set[Seat]
) -> tuple[Positions, set[Seat]]:
    """One of the `waiting` takes the big blind when it reaches them, or to make a game."""
    in_line = button.clockwise(waiting, last.big_blind)
    if len(ready) == 1:
        (alone,) = ready
        return Positions(alone, alone, in_line[0]), {alone, in_line[0]}
    for seat in in_line:
        positions, dealt_in = button.move(rule, last, {*ready, seat}, newcomers & {*ready, seat})
        if positions.big_blind == seat:
            return positions, dealt_in
    return button.move(rule, last, ready, newcomers & ready)
