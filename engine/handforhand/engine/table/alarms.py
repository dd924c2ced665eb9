"""What a table's events make happen later."""

from collections.abc import Sequence
from typing import TypeAlias

from handforhand.engine.alarms import Alarm, Wake, wake_at
from handforhand.engine.hand.events import HandEnded
from handforhand.engine.orders import Result
from handforhand.engine.room import absence
from handforhand.engine.table import play
from handforhand.engine.table.events import ResultRepeated, TableEvent
from handforhand.engine.table.state import Table
from handforhand.engine.units import Millis

TableMessage: TypeAlias = Wake | Result


def next_wake(table: Table) -> Millis | None:
    """When it must move on, even if nobody does anything."""
    times = [play.deadline(table)]
    if table.room:
        times += [
            table.room.deal_at,
            table.room.till.next_expiry,
            absence.next_deadline(table.room),
        ]
    return min(filter(None, times), default=None)


def alarms(table: Table, events: Sequence[TableEvent]) -> list[Alarm[TableMessage]]:
    needed: list[Alarm[TableMessage]] = [wake_at(next_wake(table))]
    if not table.room and any(isinstance(event, HandEnded | ResultRepeated) for event in events):
        needed.append(Alarm("result", play.result(table)))
    return needed
