"""An event in stages: what each does with what comes to it, and that nothing is lost between."""

from collections.abc import Sequence
from itertools import zip_longest

from handforhand.engine.audit.accounts import Accounts
from handforhand.engine.audit.findings import Findings, Subject, an_entry
from handforhand.engine.audit.inspector import Inspector, TournamentChapter, was_directed
from handforhand.engine.ledger import LineKind
from handforhand.engine.tournament import endings, places, stages
from handforhand.engine.tournament.entry import Entry, Finish
from handforhand.engine.tournament.events.stages import passage_of
from handforhand.engine.tournament.settings import BountyKind
from handforhand.engine.tournament.staging import Ban, Close, Report
from handforhand.engine.tournament.state import Tournament


class Stages(Inspector):
    def __init__(self, t: Tournament, findings: Findings, accounts: Accounts) -> None:
        super().__init__(t, findings, accounts)
        self._tickets: dict[int, list[Entry]] = {}  # as they came, by the stage that sent them

    def note_arrival(self, ticket: Entry) -> None:
        stage = passage_of(ticket).stage
        if stage not in self.t.awaited:
            self.fault(Subject.STACK, ticket, f"it came from stage {stage}, which was not awaited")
        self._tickets.setdefault(stage, []).append(ticket)
        self.accounts.open(ticket.id, ticket.player)
        for kind in LineKind:
            self.accounts.bring(ticket.id, kind, ticket.account.total(kind))

    def note_report(self, report: Report) -> None:
        self.accounts.owe(0, LineKind.CARRIED, -report.money)
        for ban in report.bans:
            if ban.player not in self.t.staging.bans:
                self.findings.note(Subject.PLACE, _where(ban), "it was reported, and not kept")

    def check_ban(self, ban: Ban, chapter: TournamentChapter) -> None:
        is_own = ban.stage == self.t.settings.stage
        if is_own and not was_directed(chapter, "disqualify", ban.player):
            self.findings.note(Subject.PLACE, _where(ban), "no director signed it")

    def check_second_stack(self, entry: Entry) -> None:
        theirs = [other for other in self.t.by_player[entry.player] if not other.came_out]
        if len(theirs) != 2 or min(theirs, key=stages.strength) is not entry:
            self.fault(Subject.STACK, entry, "it left play, and its player had no larger stack")
        terms = self.t.settings.bounty
        if terms and terms.kind is not BountyKind.MYSTERY:
            self.accounts.owe(entry.id, LineKind.BOUNTY, entry.bounty)

    def check_start(self, level: int) -> None:
        t, where = self.t, "the start"
        playing = [entry.player for entry in t.alive()]
        if t.awaited or t.staging.unplaced or len(set(playing)) < len(playing):
            self.findings.note(Subject.RECORD, where, "the earlier stages had not been taken in")
        self.findings.compare(Subject.HAND, where, "its level", level, stages.first_level(t))

    def check_close(self, close: Close) -> None:
        t, where = self.t, f"with {self.t.left} left"
        if t.format.next_stage() is None or not endings.is_decided(t):
            self.findings.note(Subject.PLACE, where, "play stopped before its time")
        due = Close(t.format.next_level(t), t.left)
        self.findings.compare(Subject.PLACE, where, "its close", close, due)

    def check_place(self, some: list[Entry], finish: Finish) -> None:
        """Of survivors, or of those who came out."""
        t, where = self.t, f"with {self.t.left} left"
        if t.staging.close:
            tied = t.left - t.by_stack.bisect_left((t.by_stack[-1][0], 0))
            due = [t.entries[n] for _, n in t.by_stack.islice(t.left - min(tied, len(some)))]
        else:
            due, tied = stages.next_to_place(t, len(some))
        should = [entry.id for entry in due], places.unfinished_tie(t) or Finish(len(t.out), tied)
        found = [entry.id for entry in some], finish
        self.findings.compare(Subject.PLACE, where, "the next placed", found, should)
        worst = len(t.entries) - finish.outlasted
        each, odd = divmod(sum(t.prizes[worst - finish.tied : worst]), finish.tied)
        for n, entry in enumerate(some, len(t.out) - finish.outlasted):
            most = stages.most_for(t, entry) if entry.came_out else None
            prize = each + (n < odd)
            self.accounts.owe(entry.id, LineKind.PRIZE, prize if most is None else min(most, prize))

    def check_intake(self, earlier: Sequence["Stages"]) -> None:
        """Against the stages that fed it, each as its own audit left it."""
        by_number = {each.t.settings.stage: each.t for each in earlier}
        for ban in self.t.staging.bans.values():
            if (origin := by_number.get(ban.stage)) and origin.staging.bans.get(ban.player) != ban:
                self.findings.note(Subject.PLACE, _where(ban), "that stage never made it")
        for number in self.t.format.fed_by():
            if source := by_number.get(number):
                self._check_what_came(source, self._tickets.get(number, []))
            else:
                self.findings.note(Subject.RECORD, f"stage {number}", "its record is missing")

    def _check_what_came(self, source: Tournament, came: list[Entry]) -> None:
        compare, number = self.findings.compare, source.settings.stage
        where = f"from stage {number}"
        sent = [source.entries[n] for n in source.out] if source.staging.close else []
        report = self.t.staging.intake(number).report
        compare(
            Subject.LEDGER, where, "its report", report, stages.parcel(source, len(sent)).report
        )
        ours, theirs = self.t.settings, source.settings
        terms = [(s.currency, s.buy_in, s.fee, s.bounty, s.starting_stack) for s in (theirs, ours)]
        compare(Subject.RECORD, where, "its terms", *terms)
        for found, entry in zip_longest(came, sent):
            if found is None or entry is None:
                compare(Subject.PLACE, where, "its entries", len(came), len(sent))
                return
            due, whose = stages.ticket(source, entry), f"{an_entry(entry.id, entry.player)} {where}"
            compare(Subject.STACK, whose, "its stack", found.stack, due.stack)
            compare(Subject.BOUNTY, whose, "its bounty", found.bounty, due.bounty)
            compare(Subject.LEDGER, whose, "its money", found.account, due.account)
            results = [(e.player, e.came, e.knockouts, e.disqualified) for e in (found, due)]
            compare(Subject.PLACE, whose, "its result", *results)


def _where(ban: Ban) -> str:
    return f"the disqualification of {ban.player} in stage {ban.stage}"
