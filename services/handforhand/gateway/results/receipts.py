"""Signing an event's results and ledger. It is read once, however many of its players ask."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from typing import Final

from handforhand.engine.refusals import NotNow
from handforhand.engine.tournament.refusals import SeatsUnsettled
from handforhand.engine.units import PlayerId
from handforhand.gateway.results.memo import Memo
from handforhand.gateway.results.outcomes import Event, Outcomes
from handforhand.gateway.security.access import WrongEvent
from handforhand.gateway.security.tokens import Grant
from handforhand.kinds import KINDS
from handforhand.runtime.journal.archives import BeingDeleted, NotEnded
from handforhand.runtime.journal.kind import kind_of
from handforhand.runtime.process.node import Node
from handforhand.runtime.process.one_at_a_time import OneAtATime
from handforhand.v1 import receipt_service_pb2 as pb
from handforhand.v1.auth_service_pb2 import ROLE_PLAYER
from handforhand.v1.ledger_service_pb2 import ListLedgerLinesRequest
from handforhand.v1.tournament_service_pb2 import ListStandingsRequest
from handforhand.views import ids, receipts, stages
from handforhand.views.receipts import MOST_ROWS, Line, Result, Statement

_MOST_ROWS_KEPT: Final = 200_000


class ReceiptTooLarge(NotNow):
    def __init__(self) -> None:
        super().__init__(
            f"a receipt has at most {MOST_ROWS:,} entries and lines: ask for one player's, or "
            "export the event's archive, which is signed too"
        )


@dataclass(slots=True)
class _Rows:
    results: list[Result] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.results) + len(self.lines)


class Receipts:
    def __init__(self, node: Node, outcomes: Outcomes) -> None:
        self._node, self._outcomes = node, outcomes
        self._memo, self._signing = Memo(_MOST_ROWS_KEPT, at_once=1), OneAtATime()

    async def get_public_key(
        self, request: pb.GetPublicKeyRequest, grant: Grant
    ) -> pb.GetPublicKeyResponse:
        return pb.GetPublicKeyResponse(public_key=self._node.signing_key.public.hex())

    async def get_receipt(
        self, request: pb.GetReceiptRequest, grant: Grant
    ) -> pb.GetReceiptResponse:
        now = datetime.fromtimestamp(self._node.clock.now() / 1000, UTC)
        events = await self._stages(request.event_id, grant)
        by_player = await self._memo.recall(
            events, partial(self._read, events), lambda read: len(read[None])
        )
        rows, whole = by_player.get(request.player_id or None, _Rows()), events[-1]
        if len(rows) > MOST_ROWS:
            raise ReceiptTooLarge
        statement = Statement(
            event_id=whole.id,
            event_name=whole.name,
            currency=whole.currency,
            player_id=request.player_id,
            issue_time=now.isoformat(timespec="milliseconds"),
            results=rows.results,
            lines=rows.lines,
        )
        write = partial(receipts.write, statement, self._node.signing_key)
        return pb.GetReceiptResponse(receipt=await self._signing.in_turn(write))

    async def _stages(self, id: str, grant: Grant) -> tuple[Event, ...]:
        """All of its event's, in order, once that has ended."""
        found = await self._outcomes.events([id]) if kind_of(id, KINDS).is_game else {}
        if id not in found:
            raise ids.EventNotFound(id)
        wanted = found[id].stages or (id,)
        if not stages.covers(grant.event_id, wanted[-1], grant.role == ROLE_PLAYER):
            raise WrongEvent(grant)
        found |= await self._outcomes.events([each for each in wanted if each != id])
        if len(found) < len(wanted):
            raise BeingDeleted
        if not found[wanted[-1]].has_ended:
            raise NotEnded("this event is not over", "there is a receipt")
        events = tuple(found[each] for each in wanted)
        for event in events:
            totals = await self._outcomes.totals(event)  # it refuses a ledger too long to read
            if event.leads_to and totals.net.total():
                raise SeatsUnsettled
        return events

    async def _read(self, events: tuple[Event, ...]) -> dict[PlayerId | None, _Rows]:
        """Everyone's are under None."""
        everyone, pages = _Rows(), self._outcomes.pages
        for event in events:
            async for page in pages(event, ListLedgerLinesRequest(event_id=event.id)):
                everyone.lines += map(Line.of, page.lines)
            if event.entries:  # the last stage places every entry of the earlier ones
                async for page in pages(event, ListStandingsRequest(tournament_id=event.id)):
                    placed = (e for e in page.entries if e.prize or event is events[-1])
                    everyone.results += map(Result.of, placed)
        by_player = defaultdict[PlayerId | None, _Rows](_Rows, {None: everyone})
        for result in everyone.results:
            by_player[result.player_id].results.append(result)
        for line in everyone.lines:
            by_player[line.player_id].lines.append(line)
        return by_player
