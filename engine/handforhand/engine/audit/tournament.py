"""The audit of a tournament."""

from typing import Any

from handforhand.engine.audit.awards import Awards
from handforhand.engine.audit.course import Audit, Chapter
from handforhand.engine.audit.findings import Subject, an_entry
from handforhand.engine.audit.places import Places
from handforhand.engine.audit.stacks import Stacks
from handforhand.engine.ledger import Booked
from handforhand.engine.tournament import places
from handforhand.engine.tournament.entry import Entry, SeatPrize
from handforhand.engine.tournament.state import Tournament
from handforhand.engine.units import EntryId


class TournamentAudit(Audit):
    def __init__(self) -> None:
        super().__init__()
        self._t = Tournament()
        shared = self._t, self.findings, self.accounts
        self._places = Places(*shared)
        self._inspectors = Stacks(*shared), self._places, Awards(*shared)
        self._in_the_standings: set[EntryId] = set()

    def _follow(self, chapter: Chapter) -> None:
        for event in chapter.events:
            for inspector in self._inspectors:
                inspector.before(event, chapter)
            if isinstance(event, Booked):
                self.accounts.booked(event.line)
            event.apply(self._t)
        self._places.after_chapter()
        self._t.take_news()
        self.findings.name, self.findings.entries = self._t.settings.name, len(self._t.entries)

    def _compare(self, fact: Any) -> None:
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
            if entry.id not in self._in_the_standings:
                note(Subject.PLACE, where, "it is missing from the standings")
