"""One player's ledger across events. Redis is read first, so an event that moves is in both."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Final, TypeAlias

from handforhand.engine.units import Millis
from handforhand.gateway.lobby.careers import live_lines, of_each
from handforhand.gateway.routing import Router
from handforhand.gateway.security.tokens import Grant
from handforhand.internal.v1.labels_pb2 import FindLabelsRequest
from handforhand.kinds import KINDS
from handforhand.records.books import LINE, DatedLine
from handforhand.runtime.journal import directories
from handforhand.v1 import ledger_service_pb2 as pb
from handforhand.views import labels, paging, periods

if TYPE_CHECKING:
    from handforhand.history.queries import Sql

_Place: TypeAlias = tuple[Millis, str, int]  # of a line: its time, event and number

_TOKEN: Final = r"[0-9]{1,14}\.[a-z0-9]{17}\.[0-9]{1,12}"


@dataclass(frozen=True)
class Statements:
    router: Router

    async def list_player_ledger_lines(
        self, request: pb.ListPlayerLedgerLinesRequest, grant: Grant
    ) -> pb.ListPlayerLedgerLinesResponse:
        node, player, size = self.router.node, request.player_id, paging.size(request)
        times = periods.between(request, "min_time", "max_time")
        at, event, number = (paging.token(request, _TOKEN) or "0..0").split(".")
        after = max((int(at), event, int(number)), (times.start, "", 0))

        def in_history(sql: "Sql") -> Any:
            from handforhand.history.statements import lines_of

            return lines_of(sql, player, after, times.stop, size + 1)

        found: dict[_Place, DatedLine] = {}
        currencies: dict[str, str] = {}
        live = await of_each(await self._live_events(), lambda id: live_lines(node, id, player))
        if await node.database.is_in_use():
            for id, currencies[id], stored in await node.database.ask(in_history):
                dated = LINE.decode(stored)
                found[dated.at, id, dated.line.number] = dated
        for id, some in live.items():
            found |= {(each.at, id, each.line.number): LINE.unpack(each) for each in some}
        places = sorted(place for place in found if place > after and place[0] in times)
        unknown = {id for _, id, _ in places[:size]} - currencies.keys()
        currencies |= await of_each(unknown, lambda id: self._currency(id, grant))
        return pb.ListPlayerLedgerLinesResponse(
            lines=[
                labels.line(place[1], currencies[place[1]], found[place])
                for place in places[:size]
                if place[1] in currencies
            ],
            next_page_token=".".join(map(str, places[size - 1])) if len(places) > size else "",
        )

    async def _live_events(self) -> list[str]:
        live = self.router.node.live
        return [
            directories.split(line)[1]
            for kind in KINDS
            if kind.is_game
            for line in await live.lines(kind.directory, "", directories.ALL)
        ]

    async def _currency(self, event: str, grant: Grant) -> str:
        found = await self.router.ask_keeper(event, FindLabelsRequest(event_id=event), grant)
        return str(found.currency)
