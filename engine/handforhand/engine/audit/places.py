"""A tournament's places, and what each wins."""

from itertools import takewhile

from handforhand.engine.audit.accounts import Accounts
from handforhand.engine.audit.findings import Findings, Subject, an_entry
from handforhand.engine.audit.inspector import Inspector, TournamentChapter, ending_in, was_directed
from handforhand.engine.ledger import LineKind
from handforhand.engine.money.split import apportion
from handforhand.engine.orders import Result
from handforhand.engine.tournament import endings, places, prizes, windows
from handforhand.engine.tournament.entry import Bust, Entry, SeatPrize
from handforhand.engine.tournament.settings import BountyKind
from handforhand.engine.tournament.state import Phase, Tournament
from handforhand.engine.units import EntryId


class Places(Inspector):
    def __init__(self, t: Tournament, findings: Findings, accounts: Accounts) -> None:
        super().__init__(t, findings, accounts)
        self._beaten: dict[EntryId, Bust] = {}  # in this chapter
        self._last_places: list[list[Entry]] | None = None  # once play has stopped, the worst first

    def note_the_beaten(self, result: Result) -> None:
        for outcome in result.outcomes:
            if not outcome.stack:
                started_with = self.t.entries[outcome.entry].stack
                self._beaten[outcome.entry] = Bust(started_with, outcome.beaten_by)

    def check_disqualification(self, entry: Entry, chapter: TournamentChapter) -> None:
        is_banned = entry.player in self.t.staging.bans
        if not (is_banned or was_directed(chapter, "disqualify", entry.player)):
            self.fault(Subject.PLACE, entry, "no director signed its disqualification")

    def after_chapter(self) -> None:
        """Only a round of hand-for-hand, or a chance to rebuy, puts off a place."""
        for entry in map(self.t.entries.__getitem__, self._beaten):
            waits = entry.bust and (entry.bust.rebuy_by or self.t.hand_for_hand)
            if not (entry.stack or entry.finish or waits or self.t.over):
                self.fault(Subject.PLACE, entry, "it lost its last chip, and was not put out")
        self._beaten.clear()

    def check_bust(self, entry: Entry, bust: Bust) -> None:
        due = entry.bust or self._beaten.get(entry.id)
        if due is None or entry.stack:
            self.fault(Subject.PLACE, entry, f"it was put out with {entry.stack} chips")
            return
        self.expect(Subject.PLACE, entry, "its last stack", bust.started_with, due.started_with)
        self.expect(Subject.BOUNTY, entry, "who beat it", bust.beaten_by, due.beaten_by)
        if bust.rebuy_by and not (entry.bust or windows.rebuys_open(self.t)):
            self.fault(Subject.PLACE, entry, "it was given time to rebuy outside the rebuy period")

    def check_place(self, tied: list[Entry], chapter: TournamentChapter) -> None:
        t, first = self.t, tied[0]
        if first.disqualified:
            self._expect_next(tied, [first])
        elif first.bust and not (len(tied) == t.left and places.win_by_default(t, tied)):
            self._check_elimination(tied, first.bust, chapter)
            self._share_next_places(tied)
        elif ended := ending_in(chapter):
            if self._last_places is None:
                self._last_places = self._stop_play(ended.phase)
            self._expect_next(tied, self._last_places.pop(0) if self._last_places else [])
            if ended.phase is Phase.FINISHED:
                self._share_next_places(tied)
        else:
            self.fault(Subject.PLACE, first, f"it was given a place with {first.stack} chips")

    def _check_elimination(self, tied: list[Entry], bust: Bust, chapter: TournamentChapter) -> None:
        t = self.t
        worst = takewhile(lambda other: other[:2] == t.busted[0][:2], t.busted)
        self._expect_next(tied, [t.entries[entry] for *_, entry in worst])
        if t.hand_for_hand and t.layout.dealing:
            self.fault(Subject.PLACE, tied[0], "it was placed before the end of its round")
        if windows.rebuys_open(t) and bust.rebuy_by > chapter.at:
            self.fault(Subject.PLACE, tied[0], "it was placed while it could still rebuy")
        for entry in tied:
            if entry.bounty:
                self.fault(Subject.BOUNTY, entry, "it went out, and its bounty went to nobody")

    def _expect_next(self, found: list[Entry], due: list[Entry]) -> None:
        named, should = (" and ".join(an_entry(e.id, e.player) for e in g) for g in (found, due))
        where = f"with {self.t.left} left"
        self.findings.compare(Subject.PLACE, where, "the next out", named, should or "nobody")

    def _share_next_places(self, tied: list[Entry]) -> None:
        t = self.t
        amounts = apportion(prizes.next_places(t, len(tied)), [1] * len(tied))
        seat = t.settings.satellite.seat_value if t.settings.satellite else 0
        seated = bool(seat) and t.left <= t.seats_to_win and min(amounts) >= seat
        for entry, amount in zip(tied, amounts, strict=True):
            claimed = entry.seat_prize is SeatPrize.CLAIMED
            self.expect(Subject.PRIZE, entry, "whether it won a seat", claimed, seated)
            self.accounts.owe(entry.id, LineKind.PRIZE, amount - seat * seated)

    def _stop_play(self, phase: Phase) -> list[list[Entry]]:
        t, survivors = self.t, self.t.alive()
        self._hand_back_bounties(survivors)
        if phase is Phase.CANCELLED:
            for entry, amount in zip(survivors, endings.settlement(t, survivors), strict=True):
                self.accounts.owe(entry.id, LineKind.PRIZE, amount)
                self.accounts.reverse(entry.id, LineKind.FEE)
        elif not endings.is_decided(t):
            self.findings.note(Subject.PLACE, f"with {t.left} left", "it ended undecided")
        elif t.left <= t.seats_to_win:
            return [survivors]
        return endings.tied_by_chips(t)

    def _hand_back_bounties(self, survivors: list[Entry]) -> None:
        amounts, terms = [entry.bounty for entry in survivors], self.t.settings.bounty
        if terms and terms.kind is BountyKind.MYSTERY:
            unwon = -self.accounts.total_due(LineKind.BOUNTY_STAKE, LineKind.BOUNTY)
            amounts = apportion(unwon - self.t.forfeited, [1] * len(survivors))
        for entry, amount in zip(survivors, amounts, strict=True):
            self.accounts.owe(entry.id, LineKind.BOUNTY, amount)
