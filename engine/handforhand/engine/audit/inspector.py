"""One side of a tournament's audit."""

from typing import TypeAlias

from handforhand.engine.audit.accounts import Accounts
from handforhand.engine.audit.chapters import Chapter
from handforhand.engine.audit.findings import Findings, Subject, an_entry
from handforhand.engine.directives import Directed
from handforhand.engine.phrases import Text
from handforhand.engine.tournament.entry import Entry
from handforhand.engine.tournament.events import TournamentEvent
from handforhand.engine.tournament.events.course import Ended
from handforhand.engine.tournament.state import Tournament

TournamentChapter: TypeAlias = Chapter[TournamentEvent]


class Inspector:
    """In each check, the tournament is as it stood just before the event."""

    def __init__(self, t: Tournament, findings: Findings, accounts: Accounts) -> None:
        self.t, self.findings, self.accounts = t, findings, accounts

    def expect(self, subject: Subject, entry: Entry, what: str, found: object, due: object) -> None:
        self.findings.compare(subject, an_entry(entry.id, entry.player), what, found, due)

    def fault(self, subject: Subject, entry: Entry, problem: str) -> None:
        self.findings.note(subject, an_entry(entry.id, entry.player), problem)


def ending_in(chapter: TournamentChapter) -> Ended | None:
    return next((event for event in reversed(chapter.events) if isinstance(event, Ended)), None)


def was_directed(chapter: TournamentChapter, command: str, *details: Text) -> bool:
    """With any one of those details."""
    directives = (event for event in chapter.events if isinstance(event, Directed))
    return any(each.command == command and each.detail in details for each in directives)
