"""How events came out: their places, and what their ledgers come to.

What is read, or worked out from that, is kept only under the heads of the journals that it came
from. Each use looks at those heads, so an event that is amended or deleted is never seen as it was.
"""

import asyncio
from collections import ChainMap, Counter
from collections.abc import AsyncIterator, Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Final, TypeVar

from handforhand.engine.ledger import THE_HOUSE
from handforhand.engine.refusals import NotNow
from handforhand.engine.series.points import Finisher, one_each
from handforhand.engine.units import Millis, PlayerId
from handforhand.gateway.results.memo import Memo
from handforhand.gateway.routing import Router
from handforhand.kinds import KINDS, profiles
from handforhand.runtime.journal.collections import LEDGER
from handforhand.runtime.journal.journals import Contended
from handforhand.runtime.journal.kind import kind_of
from handforhand.runtime.process.one_at_a_time import OneAtATime
from handforhand.v1.ledger_pb2 import LEDGER_KIND_SEAT
from handforhand.v1.ledger_service_pb2 import ListDirectivesRequest, ListLedgerLinesRequest
from handforhand.v1.table_pb2 import TABLE_STATE_CLOSED
from handforhand.v1.tournament_pb2 import TOURNAMENT_STATE_UNSPECIFIED, TournamentState
from handforhand.v1.tournament_service_pb2 import ListStandingsRequest
from handforhand.views import ids, stages, wire

T = TypeVar("T")

_MOST_ENTRIES: Final = 100_000  # in the tournaments that are read together
_MOST_LINES: Final = 500_000  # in one ledger
_MOST_ROWS_KEPT: Final = 300_000
_READ_AT_ONCE: Final = 4
_PAGE: Final = 1000

# Directives. The detail of the first is the id of the last ledger line that has been paid.
MARK_PAID: Final = "mark_paid"
MARK_UNPAID: Final = "mark_unpaid"


class TooManyResults(NotNow):
    def __init__(self) -> None:
        super().__init__(
            f"at most {_MOST_ENTRIES:,} entries are scored or settled together, and no ledger of "
            f"over {_MOST_LINES:,} lines: take fewer events, or use `handforhand export`"
        )


@dataclass(frozen=True, slots=True)
class Event:
    """As it stood at one position of its journal."""

    id: str
    position: str
    name: str
    currency: str
    has_ended: bool
    state: "TournamentState.ValueType" = TOURNAMENT_STATE_UNSPECIFIED
    starts_at: Millis | None = None
    entries: int = 0
    leads_to: str = ""  # a satellite's target
    stages: tuple[str, ...] = ()  # the ids of all its event's, with the last stage's last


@dataclass(frozen=True, slots=True)
class Places:
    finishers: list[Finisher]  # none if it was refunded
    names: dict[PlayerId, str]  # as they entered


@dataclass(frozen=True, slots=True)
class Totals:
    """Of the lines that have not been marked as paid. Those that have been sum to zero."""

    net: Counter[PlayerId]
    seats: Counter[PlayerId]
    last_paid: str  # the ids of two lines, or empty
    last_line: str


class Outcomes:
    def __init__(self, router: Router) -> None:
        self._router, self._node = router, router.node
        self._memo, self._working = Memo(_MOST_ROWS_KEPT, _READ_AT_ONCE), OneAtATime()

    async def events(self, wanted: Sequence[str]) -> dict[str, Event]:
        """Those that exist. Refuses if they are too large to be read together."""
        found = {e.id: e for e in await asyncio.gather(*map(self._event, wanted)) if e}
        if sum(event.entries for event in found.values() if event.has_ended) > _MOST_ENTRIES:
            raise TooManyResults
        return found

    async def places(self, event: Event) -> Places:
        async def read() -> Places:
            entries, names = list[Finisher](), dict[PlayerId, str]()
            if event.entries:
                async for page in self.pages(event, ListStandingsRequest(tournament_id=event.id)):
                    for e in page.entries:
                        names.setdefault(e.player_id, e.display_name)
                        entries.append(Finisher(e.player_id, e.place, e.knockouts, e.disqualified))
            return Places(one_each(entry for entry in entries if entry.place), names)

        return await self._memo.recall(("places", event), read, lambda places: len(places.names))

    async def totals(self, event: Event) -> Totals:
        async def read() -> Totals:
            if any(await self._node.history.numbered(event.id, LEDGER, [_MOST_LINES + 1])):
                raise TooManyResults
            net, seats = Counter[PlayerId](), Counter[PlayerId]()
            last_paid, last_line = await self._last_paid(event), ""
            async for page in self.pages(event, ListLedgerLinesRequest(event_id=event.id)):
                for line in page.lines:
                    net[line.player_id] += line.amount
                    if line.kind == LEDGER_KIND_SEAT:
                        seats[line.player_id] += line.amount
                    if (last_line := line.id) == last_paid:
                        net, seats = Counter(dict.fromkeys(net, 0)), Counter()
            return Totals(net, seats, last_paid, last_line)

        return await self._memo.recall(("totals", event), read, lambda totals: len(totals.net))

    async def _last_paid(self, event: Event) -> str:
        line = ""
        async for page in self.pages(event, ListDirectivesRequest(event_id=event.id)):
            for directive in page.directives:
                if directive.command in (MARK_PAID, MARK_UNPAID):
                    line = directive.detail
        return line

    async def names(
        self, players: Iterable[PlayerId], events: Sequence[Event]
    ) -> dict[PlayerId, str]:
        """As their profiles have them, or else as they entered the last of these events."""
        wanted = set(players)
        present = await profiles.names(self._node, wanted - {THE_HOUSE})
        entered = await asyncio.gather(*map(self.places, reversed(events)))
        known = ChainMap(present, *(places.names for places in entered))
        return {player: known.get(player, player) for player in wanted}

    async def worked_out(self, key: Hashable, rows: int, work: Callable[[], T]) -> T:
        """`key` holds the events and all else that the work depends on."""
        return await self._memo.recall(key, lambda: self._working.in_turn(work), lambda _: rows)

    async def _event(self, id: str) -> Event | None:
        head = await self._node.store.head(id)
        if not head.format or head.deleted or head.condemned:
            return None

        async def read() -> Event:
            found = await self._router.snapshot(id)
            if not ids.is_tournament(id):
                table = found.snapshot.table
                has_ended = table.state == TABLE_STATE_CLOSED
                return Event(
                    id, found.position, table.settings.name, table.settings.currency, has_ended
                )
            t = found.snapshot.tournament
            return Event(
                id,
                found.position,
                t.settings.name,
                t.settings.currency,
                has_ended=t.HasField("end_time"),
                state=t.progress.state,
                starts_at=wire.millis_or(
                    t, "start_time", wire.millis_or(t.settings, "start_time", None)
                ),
                entries=t.progress.entries,
                leads_to=t.settings.satellite.target_tournament_id,
                stages=tuple(stages.all_ids(id, len(t.settings.stages))),
            )

        return await self._memo.recall((id, head.position), read, lambda event: 0)

    async def pages(
        self,
        event: Event,
        request: ListStandingsRequest | ListLedgerLinesRequest | ListDirectivesRequest,
    ) -> AsyncIterator[Any]:
        service, request.page_size = kind_of(event.id, KINDS).service, _PAGE
        while True:
            page = await self._node.peers.call(service, event.id, request)
            yield page
            request.page_token = page.next_page_token
            if not request.page_token:
                break
        if str((await self._node.store.head(event.id)).position) != event.position:
            raise Contended(event.id)
