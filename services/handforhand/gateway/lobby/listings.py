"""Lists of tournaments and tables: a page of a directory, and a snapshot of each."""

import asyncio
from dataclasses import dataclass
from typing import Final

from handforhand.gateway import labels
from handforhand.gateway.lobby.careers import Careers, limits_of
from handforhand.gateway.lobby.filters import Filter, Request
from handforhand.gateway.routing import Router
from handforhand.gateway.security.tokens import Grant
from handforhand.kinds.table import TABLES
from handforhand.kinds.tournament import TOURNAMENTS
from handforhand.runtime.journal import directories
from handforhand.runtime.journal.history import Records
from handforhand.runtime.journal.kind import SomeKind
from handforhand.runtime.journal.labelling import is_staff
from handforhand.runtime.rpc.failures import Relayed, is_missing
from handforhand.v1 import table_service_pb2, tournament_service_pb2
from handforhand.v1.stream_pb2 import Snapshot
from handforhand.v1.table_pb2 import Table
from handforhand.views import paging

_TOKEN: Final = r"[0-9]{15}\.[a-z0-9]{17}"
_UNREADABLE: Final = ("JOURNAL_DAMAGED", "NEWER_FORMAT")


@dataclass(frozen=True)
class Listings:
    router: Router

    async def list_tables(
        self, request: table_service_pb2.ListTablesRequest, grant: Grant
    ) -> table_service_pb2.ListTablesResponse:
        if request.tournament_id:
            return await self.router.forward(request, grant)  # type: ignore[no-any-return]
        player = grant.subject if grant.is_guest and request.open_only else request.entered_by
        theirs = player and directories.joined_by(player)
        found, next_token = await self._page(TABLES, theirs, request, grant)
        tables = [seen.table for seen in found]
        if grant.is_guest and player != grant.subject:
            tables = await self._known_to(grant.subject, tables)
        return table_service_pb2.ListTablesResponse(tables=tables, next_page_token=next_token)

    async def list_tournaments(
        self, request: tournament_service_pb2.ListTournamentsRequest, grant: Grant
    ) -> tournament_service_pb2.ListTournamentsResponse:
        theirs = request.entered_by and directories.entered_by(request.entered_by)
        if grant.is_guest:  # anybody who has seen an invitation may be one
            theirs = directories.entered_by(grant.subject)
        found, next_token = await self._page(TOURNAMENTS, theirs, request, grant)
        for seen in found:
            del seen.tournament.settings.steps[:]
        return tournament_service_pb2.ListTournamentsResponse(
            tournaments=[seen.tournament for seen in found], next_page_token=next_token
        )

    async def _known_to(self, player: str, tables: list[Table]) -> list[Table]:
        """Those where they have played, or wait."""
        played = {result.event_id for result in await Careers(self.router).results(player)}
        return [
            table
            for table in tables
            if table.id in played or any(each.player_id == player for each in table.alternates)
        ]

    async def _page(
        self, kind: SomeKind, theirs: str, request: Request, grant: Grant
    ) -> tuple[list[Snapshot], str]:
        only = Filter(request)
        only.check(grant)
        events, token = await self._candidates(kind, theirs, only, grant)

        async def if_wanted(id: str) -> Snapshot | None:
            if not (seen := await self._look(id, request.name)):
                return None
            event = seen.tournament if kind is TOURNAMENTS else seen.table
            if is_staff(grant.role):
                await labels.put_on(self.router, id, [event], grant)
            return seen if only.wants(event) else None

        return [seen for seen in await asyncio.gather(*map(if_wanted, events)) if seen], token

    async def _candidates(
        self, kind: SomeKind, theirs: str, only: Filter, grant: Grant
    ) -> tuple[list[str], str]:
        """A page of the narrowest directory that has all that are wanted."""
        node, request, open_only = self.router.node, only.request, only.is_of_open_events
        size, token = paging.size(request, paging.DEFAULT_SIZE), paging.token(request, _TOKEN)
        narrow = theirs or only.directory_in(kind.directory)
        directory = narrow or (kind.open_directory if open_only else kind.directory)
        records: Records = node.live if open_only else node.history
        if grant.event_id:
            limits = await limits_of(self.router, grant) if kind.has_id(grant.event_id) else []
            return [id for id in limits if await records.is_listed(directory, id)], ""
        before = min(filter(None, [token, f"{only.created.stop:015}"]))
        if request.name and not narrow:
            lines = await self._live_and_named(directory, before, request.name)
            if not open_only:
                named = directories.named(directory, request.name)
                lines += await records.lines(named, before, size + 1)
        else:
            lines = await records.lines(directory, before, size + 1)
        recent = {line for line in lines if directories.split(line)[0] in only.created}
        return directories.first_of(sorted(recent, reverse=True), size)

    async def _live_and_named(self, directory: str, before: str, name: str) -> list[str]:
        """Only history has an index of names. The live events are few, and most are in memory."""
        lines, named = await self.router.node.live.lines(directory, before, directories.ALL), []
        for start in range(0, len(lines), paging.DEFAULT_SIZE):
            some = lines[start : start + paging.DEFAULT_SIZE]
            found = await asyncio.gather(*(self._look(directories.split(s)[1], name) for s in some))
            named += [line for line, seen in zip(some, found, strict=True) if seen]
        return named

    async def _look(self, event: str, name: str) -> Snapshot | None:
        """It may have just been deleted. One that cannot be read must not hide the rest."""
        try:
            seen = (await self.router.snapshot(event)).snapshot
        except Relayed as refusal:
            if is_missing(refusal) or refusal.failure.reason in _UNREADABLE:
                return None
            raise
        its_name = seen.tournament.settings.name or seen.table.settings.name
        return seen if not name or name.casefold() == its_name.casefold() else None
