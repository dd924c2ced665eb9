"""The audit of a standalone table: chips come in by the ledger, move by hands, and leave by it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from handforhand.engine.audit import hands
from handforhand.engine.audit.course import Audit, Chapter
from handforhand.engine.audit.findings import Subject, a_hand, an_entry
from handforhand.engine.ledger import Booked, Line, LineKind
from handforhand.engine.room.events import SeatsLent, SeatsReturned
from handforhand.engine.table.events import RoomOpened
from handforhand.engine.units import Chips, EntryId


class RoomAudit(Audit):
    def __init__(self) -> None:
        super().__init__()
        self._chips: dict[EntryId, Chips] = {}
        self._at_the_deal: dict[EntryId, Chips] = {}
        self._opened = False

    def _follow(self, chapter: Chapter) -> None:
        for event in chapter.events:
            match event:
                case RoomOpened(settings):
                    self._settings, self._opened = settings, True
                    self.findings.name = settings.name
                case Booked(line):
                    self._book(line)
                case SeatsLent():
                    self._at_the_deal = dict(self._chips)
                case SeatsReturned(positions) if positions:
                    ((key, history),) = chapter.hands.items()
                    self._count(a_hand(*key), history)

    def _book(self, line: Line) -> None:
        if line.kind is LineKind.CASH_OUT:
            self.accounts.owe(line.entry, line.kind, self._chips.pop(line.entry, 0))
        elif line.kind in (LineKind.BUY_IN, LineKind.REBUY):
            if line.kind is LineKind.BUY_IN:
                self._admit(line)
            self._chips[line.entry] -= line.amount
            self.accounts.owe(line.entry, line.kind, line.amount)
        self.accounts.booked(line)

    def _admit(self, line: Line) -> None:
        self.findings.entries += 1
        self.accounts.open(line.entry, line.player)
        self._chips[line.entry] = 0
        if not self._settings.least_buy_in <= -line.amount <= self._settings.most_buy_in:
            problem = f"its buy-in of {-line.amount} is outside the table's limits"
            self.findings.note(Subject.STACK, an_entry(line.entry, line.player), problem)

    def _count(self, where: str, history: Sequence[Any] | None) -> None:
        order = hands.order_of(self.findings, where, history)
        if order is None or history is None:
            return
        found = order.setup()
        stakes = tuple(replace(s, stack=self._at_the_deal.get(s.entry, 0)) for s in found.stakes)
        due = replace(found, rules=self._settings.rules, blinds=self._settings.blinds)
        hands.check_setup(self.findings, where, found, replace(due, stakes=stakes))
        result = hands.replay(self.findings, where, history)
        for outcome in result.outcomes if result else ():
            self._chips[outcome.entry] += outcome.stack - self._at_the_deal[outcome.entry]

    def _check_the_end(self) -> None:
        if not self._opened:
            self.findings.note(Subject.RECORD, "the table", "its record is empty")
        for entry, chips in self._chips.items():
            self.findings.compare(Subject.STACK, f"entry {entry}", "what it left behind", chips, 0)
