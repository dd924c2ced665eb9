"""Reading an event, a page at a time, as one player or as the whole room may know it."""

from collections.abc import AsyncIterator
from copy import copy
from typing import Final

from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.calling.finding import Event
from handforhand.cli.remote.records import archives
from handforhand.cli.remote.tournaments import stages
from handforhand.cli.ticker import Ticker
from handforhand.engine.refusals import InvalidField, Missing, Refusal
from handforhand.engine.rules import AnteKind, Rules
from handforhand.engine.units import EntryId, PlayerId
from handforhand.export.played import Played
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1.ledger_pb2 import LedgerLine
from handforhand.v1.ledger_service_pb2 import ListLedgerLinesRequest
from handforhand.v1.table_pb2 import TABLE_STATE_CLOSED, HandHistory, Seat, Table
from handforhand.v1.table_service_pb2 import ListHandsRequest, ListHandsResponse
from handforhand.v1.tournament_pb2 import Entry, Tournament
from handforhand.v1.tournament_service_pb2 import GetTournamentRequest, ListStandingsRequest
from handforhand.views import wire

HANDS_A_PAGE: Final = 200


class Source:
    def __init__(self, desk: Desk, event: Event, ticker: Ticker) -> None:
        self.event, self.ticker = event, ticker
        self.player: PlayerId = ""  # whose export it is, if anyone's
        self.sees_cards = False  # that were not shown
        self.lost = 0
        self._desk, self._role = desk, auth.ROLE_UNSPECIFIED
        self._rules = Rules(ante_kind=wire.member(AnteKind, event.settings.rules, "ante_kind"))
        self._standings: dict[EntryId, Entry] | None = None
        self._auditor_token = ""

    async def open(self, named: str, with_cards: bool) -> None:
        caller = await self._desk.client.auth.GetCaller(auth.GetCallerRequest())
        self._role, own = caller.role, caller.subject * (caller.role == auth.ROLE_PLAYER)
        self.player = await self._find(named or own) if named or own else ""
        if own and self.player != own:
            raise InvalidField("--player", f"is {named!r}, but the token is {own!r}'s")
        audits = self._role in (auth.ROLE_OPERATOR, auth.ROLE_AUDIT) and self._has_ended()
        self.sees_cards = with_cards and (audits or bool(own))
        if with_cards and self.player and not self.sees_cards:
            raise Refusal(f"{self.player}'s cards need their own token: {self.why_no_cards()}")
        if self.sees_cards and self._role == auth.ROLE_OPERATOR:
            self._auditor_token = await archives.auditors_token(self._desk, self.event)

    async def stages(self) -> AsyncIterator["Source"]:
        """A source for each stage of the event, and last this one. Each numbers its own entries."""
        lost = 0
        for id in (await stages.ids_in(self._desk, self.event))[:-1]:
            stage, request = copy(self), GetTournamentRequest(tournament_id=id)
            stage.event = (await self._desk.patient().tournaments.GetTournament(request)).tournament
            stage._standings = None
            yield stage
            lost += stage.lost
        yield self
        self.lost += lost

    def why_no_cards(self) -> str:
        if self._has_ended():
            return "only an audit token or the operator's reads others' unshown cards"
        return "nobody exports others' unshown cards until the event has ended"

    @property
    def reads_the_ledger(self) -> bool:
        return self._role != auth.ROLE_OBSERVER

    async def standings(self) -> dict[EntryId, Entry]:
        """Everyone's, the best first. A standalone table has none."""
        if self._standings is None:
            self._standings = {}
            if isinstance(self.event, Tournament):
                request = ListStandingsRequest(tournament_id=self.event.id, page_size=1000)
                client = self._desk.patient()
                async for page in client.pages(client.tournaments.ListStandings, request):
                    self._standings |= {entry.id: entry for entry in page.entries}
                    self.ticker.count("Read", len(self._standings), page.total_size, "entries")
        return self._standings

    async def ledger(self, player: PlayerId | None = None) -> AsyncIterator[LedgerLine]:
        whose, read = self.player if player is None else player, 0
        request = ListLedgerLinesRequest(event_id=self.event.id, page_size=1000, player_id=whose)
        client = self._desk.patient()
        async for page in client.pages(client.ledger.ListLedgerLines, request):
            for line in page.lines:
                yield line
            read += len(page.lines)
            self.ticker.count("Read", read, 0, "ledger lines")

    async def histories(self) -> AsyncIterator[HandHistory]:
        """Every hand, with whatever cards the server gives. Only `played` may be written."""
        request = ListHandsRequest(event_id=self.event.id, page_size=HANDS_A_PAGE)
        read, self.lost = 0, 0
        total = self.event.progress.hands if isinstance(self.event, Tournament) else 0

        async def list_hands(request: ListHandsRequest) -> ListHandsResponse:
            """The operator's own token is short-lived, so each page takes a new one."""
            return await self._desk.patient(self._auditor_token).tables.ListHands(request)

        async for page in self._desk.client.pages(list_hands, request):
            for history in page.hands:
                self.lost += history.lost
                if not history.lost:
                    yield history
            read += len(page.hands)
            self.ticker.count("Read", read, total, "hands")

    def includes(self, history: HandHistory) -> bool:
        return any(self.player in ("", seat.player_id) for seat in dealt_in(history))

    def played(self, history: HandHistory) -> Played:
        seen = [s for s in dealt_in(history) if self.player in ("", s.player_id)]
        return Played.of(history, self._rules, {s.entry_id for s in seen if self.sees_cards})

    def _has_ended(self) -> bool:
        if isinstance(self.event, Table):
            return self.event.state == TABLE_STATE_CLOSED
        return self.event.HasField("end_time")

    async def _find(self, named: str) -> PlayerId:
        """An id comes before anyone's display name."""
        people: list[Entry | Seat] = list((await self.standings()).values())
        if isinstance(self.event, Table):
            if await self._has_bought_in(named):
                return named
            everyone = {s.entry_id: s async for h in self.histories() for s in dealt_in(h)}
            people = [*everyone.values(), *self.event.seats]
        if any(each.player_id == named for each in people):
            return named
        ids = sorted({p.player_id for p in people if p.display_name.casefold() == named.casefold()})
        if len(ids) > 1:
            raise Refusal(f"{len(ids)} players are named {named!r}: give an id: {', '.join(ids)}")
        if not ids:
            raise Missing(f"{self.event.settings.name} has had no player {named!r}")
        return ids[0]

    async def _has_bought_in(self, player: PlayerId) -> bool:
        """Which spares a pass through the hands."""
        if not self.reads_the_ledger:
            return False
        return any([line.player_id == player async for line in self.ledger("")])


def dealt_in(history: HandHistory) -> list[Seat]:
    return [seat for seat in history.events[0].hand_started.seats if seat.dealt_in]
