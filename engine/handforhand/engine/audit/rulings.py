"""Penalties, amendments and adjustments: each is signed, and does what the rules say."""

from collections.abc import Sequence

from handforhand.engine.audit.findings import Subject, a_hand
from handforhand.engine.audit.inspector import Inspector, TournamentChapter, was_directed
from handforhand.engine.hand.events import Acted, Move
from handforhand.engine.ledger import LineKind
from handforhand.engine.phrases import phrase
from handforhand.engine.table.events import TableEvent
from handforhand.engine.tournament import amendments
from handforhand.engine.tournament.events import rulings, tables
from handforhand.engine.tournament.events.rulings import PenaltyCause


class Rulings(Inspector):
    def check_order(self, order: tables.HandOrdered) -> None:
        t, where = self.t, a_hand(order.table, order.hand.number)
        due = t.layout.tables[order.table].penalised_among(order.hand.dealt_in)
        self.findings.compare(Subject.HAND, where, "the seats penalised", order.hand.penalised, due)
        if t.adjournment or t.shared_break_until:
            self.findings.note(Subject.HAND, where, "it was ordered while play was stopped")

    def check_play(self, table: int, history: Sequence[TableEvent] | None) -> None:
        hand = self.t.layout.tables[table].hand
        for event in history or ():
            plays = isinstance(event, Acted) and event.move is not Move.FOLD and event.seat
            if hand and plays in hand.penalised:
                problem = f"seat {plays} played while serving a penalty"
                self.findings.note(Subject.HAND, a_hand(table, hand.number), problem)

    def check_penalty(self, change: rulings.PenaltyChanged, chapter: TournamentChapter) -> None:
        entry = self.t.entries[change.entry]
        more = change.hands - entry.penalty
        match change.why:
            case PenaltyCause.WARNED:
                is_due = not more and was_directed(chapter, "warn", entry.player)
            case PenaltyCause.GIVEN:
                detail = phrase("hands_away", player=entry.player, hands=more)
                is_due = was_directed(chapter, "penalise", detail)
            case PenaltyCause.SERVED:
                hand = self.t.layout.tables[entry.table].last_hand
                is_due = more == -1 and hand is not None and entry.seat in hand.penalised
            case PenaltyCause.LIFTED:
                is_due = not change.hands and was_directed(chapter, "lift_penalty", entry.player)
        if not is_due:
            self.fault(Subject.HAND, entry, "its penalty changed, by no hand and no director")

    def check_amendment(self, amended: rulings.Amended, chapter: TournamentChapter) -> None:
        for entry in map(self.t.entries.__getitem__, amended.entries):
            is_signed = was_directed(chapter, "amend_result", entry.player)
            if not (self.t.over and (is_signed or entry.player in self.t.staging.bans)):
                self.fault(Subject.PLACE, entry, "no director signed the amendment of its result")
        for number, amount in amendments.differences(self.t, amended.entries).items():
            self.accounts.owe(number, LineKind.PRIZE, amount)

    def check_adjustment(self, adjusted: rulings.Adjusted, chapter: TournamentChapter) -> None:
        entry, amount = self.t.entries[adjusted.entry], adjusted.amount
        detail = amendments.detail(self.t, entry.player, amount)
        if not was_directed(chapter, "adjust_ledger", detail):
            self.fault(Subject.LEDGER, entry, f"no director signed its adjustment of {amount:+}")
        self.accounts.owe(entry.id, LineKind.ADJUSTMENT, amount)
        self.accounts.owe(adjusted.payer, LineKind.ADJUSTMENT, -amount)
