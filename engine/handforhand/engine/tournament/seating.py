"""Drawing seats, balancing tables and breaking them.

A player leaves a table only between its hands, and holds the new seat at once.
"""

from handforhand.engine import button
from handforhand.engine.button import Positions
from handforhand.engine.chance import Chance, draw
from handforhand.engine.fairness import next_draw
from handforhand.engine.tournament.entry import Entry, MoveReason
from handforhand.engine.tournament.events.tables import Seated, TableBroken, TableOpened, Unseated
from handforhand.engine.tournament.layout import Seating
from handforhand.engine.tournament.state import AdjournmentStage, Tournament
from handforhand.engine.units import EntryId, Seat

SEATED_AT_ONCE = 400  # not Final, which would be compiled in: tests lower it


def seat_newcomers(t: Tournament, chance: Chance) -> None:
    """A big field's draw goes in pieces, so that no commit grows with the field."""
    if not t.unseated:
        return
    reason = MoveReason.LATE_ENTRY if t.last_hand or t.layout.due else MoveReason.FIRST_DRAW
    if t.adjournment and t.adjournment.stage is AdjournmentStage.DRAWING:
        reason = MoveReason.REDRAW
    while t.layout.working * t.settings.table_size < t.layout.seated + len(t.unseated):
        _open_table(t, chance)
    for _ in range(min(len(t.unseated), SEATED_AT_ONCE)):
        _draw_seat(t, reason, chance, {})


def clear_some_tables(t: Tournament) -> None:
    """For a new draw, and likewise in pieces."""
    until = len(t.unseated) + SEATED_AT_ONCE
    while t.layout.between_hands and len(t.unseated) < until:
        _clear(t, t.layout.between_hands[0][1])


def drawn_seat(t: Tournament, chance: Chance) -> tuple[EntryId, int, Seat]:
    """One of those who have no seat, one of the shortest tables, and one of its free seats."""
    entry, by_size = t.unseated[chance.randrange(len(t.unseated))], t.layout.by_size
    shortest = by_size.bisect_left((by_size[0][0] + 1, 0))
    table = t.layout.tables[by_size[chance.randrange(shortest)][1]]
    return entry, table.number, draw(chance, free_seats(t, table))


def drawn_button(t: Tournament, chance: Chance) -> Seat:
    return 1 + chance.randrange(t.settings.table_size)


def rearrange(t: Tournament, chance: Chance) -> None:
    """Break, then balance, using every table that is between hands."""
    layout = t.layout
    if not t.format.balances():
        return
    if final_table_is_due(t):
        if not layout.dealing:
            _redraw_final_table(t, chance)
        return
    while layout.between_hands and layout.seated <= (layout.working - 1) * t.settings.table_size:
        _break(t, [layout.between_hands[0][1]], MoveReason.TABLE_BROKE, chance)
    while layout.between_hands and layout.between_hands[-1][0] - layout.by_size[0][0] >= 2:
        source, short = (
            layout.tables[layout.between_hands[-1][1]],
            layout.tables[layout.by_size[0][1]],
        )
        mover = _due_the_big_blind(t, source)
        move(t, mover, short, soonest_big_blind(t, short), MoveReason.BALANCE)


def final_table_is_due(t: Tournament) -> bool:
    layout = t.layout
    fit = 1 < len(layout.tables) == layout.working and layout.seated <= t.settings.table_size
    return fit and t.format.balances()


def least_to_deal(t: Tournament) -> int:
    return t.layout.least_to_deal if t.format.balances() else 0


def can_deal(t: Tournament, table: Seating) -> bool:
    return len(table.with_chips) >= 2 and table.size >= least_to_deal(t)


def next_positions(t: Tournament, table: Seating) -> tuple[Positions, set[Seat]]:
    """Of the table's next hand, and who is dealt into it."""
    return _after(t, table, table.latest_positions, table.with_chips, table.newcomers)


def free_seats(t: Tournament, table: Seating) -> list[Seat]:
    return [seat for seat in range(1, t.settings.table_size + 1) if seat not in table.seats]


def soonest_big_blind(t: Tournament, table: Seating) -> Seat:
    """The free seat that takes the big blind soonest, and does not start in the small blind."""
    return min(free_seats(t, table), key=lambda seat: _wait_for_big_blind(t, table, seat))


def move(t: Tournament, entry: Entry, to: Seating, seat: Seat, reason: MoveReason) -> None:
    from_table = entry.table
    unseat(t, entry)
    t.record(Seated(entry.id, to.number, seat, reason, from_table, to.bookmark))


def unseat(t: Tournament, entry: Entry) -> None:
    if entry.table:
        t.record(Unseated(entry.id, entry.table, t.layout.tables[entry.table].bookmark))


def _open_table(t: Tournament, chance: Chance) -> None:
    t.record(TableOpened(t.layout.opened + 1, drawn_button(t, next_draw(t, chance))))


def _redraw_final_table(t: Tournament, chance: Chance) -> None:
    tables = sorted(t.layout.tables)
    _open_table(t, chance)
    _break(t, tables, MoveReason.FINAL_TABLE, chance)


def _break(t: Tournament, tables: list[int], reason: MoveReason, chance: Chance) -> None:
    came_from = {entry.id: number for number in tables for entry in _clear(t, number)}
    for _ in came_from:
        _draw_seat(t, reason, chance, came_from)


def _clear(t: Tournament, number: int) -> list[Entry]:
    sitting = [entry for _, entry in sorted(t.layout.tables[number].seats.items())]
    for entry in sitting:
        unseat(t, entry)
    t.record(TableBroken(number))
    return sitting


def _draw_seat(
    t: Tournament, reason: MoveReason, chance: Chance, came_from: dict[EntryId, int]
) -> None:
    entry, table, seat = drawn_seat(t, next_draw(t, chance))
    bookmark = t.layout.tables[table].bookmark
    t.record(Seated(entry, table, seat, reason, came_from.get(entry, 0), bookmark))


def _due_the_big_blind(t: Tournament, table: Seating) -> Entry:
    due = next_positions(t, table)[0].big_blind if len(table.with_chips) >= 2 else 1
    in_line = [table.seats[seat] for seat in button.clockwise(table.seats, due - 1)]
    # Balancing must not undo the director's move.
    return min(in_line, key=lambda entry: entry.arrived_by is MoveReason.DIRECTOR)


def _wait_for_big_blind(t: Tournament, table: Seating, seat: Seat) -> tuple[bool, int]:
    """Whether that seat would start in the small blind, and the hands before its big blind."""
    playing, newcomers = table.with_chips | {seat}, table.newcomers | {seat}
    if len(playing) < 2:
        return False, 0
    last, starts_small = table.latest_positions, False
    for hands in range(2 * t.settings.table_size):
        last, dealt_in = _after(t, table, last, playing, newcomers)
        starts_small |= seat in newcomers & dealt_in and last.small_blind == seat
        if last.big_blind == seat:
            return starts_small, hands
        newcomers -= dealt_in
    return starts_small, 2 * t.settings.table_size


def _after(
    t: Tournament, table: Seating, last: Positions | None, playing: set[Seat], newcomers: set[Seat]
) -> tuple[Positions, set[Seat]]:
    if last is None:
        first = button.clockwise(playing, table.first_button - 1)[0]
        return button.from_button(first, playing), playing
    return button.move(t.settings.rules.button, last, playing, newcomers)
