"""Finished hands: their event says which and with whose cards, and the table service reads them."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from itertools import groupby
from typing import Final

from handforhand.engine.refusals import InvalidField
from handforhand.gateway import all_stages
from handforhand.gateway.routing import Router
from handforhand.gateway.security import access, earlier_hands
from handforhand.gateway.security.tokens import Grant
from handforhand.internal.v1 import internal_pb2 as internal
from handforhand.records import hand_facts
from handforhand.runtime.journal.collections import HAND_IDS, HANDS
from handforhand.runtime.journal.reviews import MOST_HANDS_ON_A_PAGE
from handforhand.runtime.rpc.failures import Relayed, is_missing
from handforhand.v1 import table_service_pb2 as pb
from handforhand.v1.auth_service_pb2 import ROLE_AUDIT, ROLE_PLAYER
from handforhand.v1.play_service_pb2 import GetDealProofRequest, GetDealProofResponse
from handforhand.v1.table_pb2 import HandHistory
from handforhand.v1.tournament_pb2 import Tournament
from handforhand.v1.tournament_service_pb2 import GetTournamentRequest
from handforhand.views import hand_search, ids, paging, proofs, wire

_MOST_SEARCHED: Final = 2000
_AT_ONCE: Final = 100


@dataclass(frozen=True)
class Histories:
    router: Router

    async def get_hand(self, request: pb.GetHandRequest, grant: Grant) -> pb.GetHandResponse:
        _check(request.format)
        wanted = internal.FindHandsRequest(
            event_id=ids.event_of(request.hand_id), hand_id=request.hand_id
        )
        (hand,) = await self.read(await self.find(wanted, grant), request.format, grant)
        if hand.lost:
            raise ids.HandNotFound(request.hand_id)
        return pb.GetHandResponse(hand=hand)

    async def get_deal_proof(
        self, request: GetDealProofRequest, grant: Grant
    ) -> GetDealProofResponse:
        """Every page asks after every hand, so it is spared the hop to the table service."""
        table_id, hand = ids.split(request.hand_id)
        (stored,) = await self.router.node.history.numbered(table_id, HANDS, [hand])
        if stored is None:
            raise ids.HandNotFound(request.hand_id)
        player = grant.subject if grant.role == ROLE_PLAYER else ""
        return proofs.of_record(table_id, stored).for_viewer(player)

    async def list_hands(self, request: pb.ListHandsRequest, grant: Grant) -> pb.ListHandsResponse:
        if request.all_stages:
            return await all_stages.hands(
                self.router, request, grant, lambda asked: self._list_own(asked, grant)
            )
        return await self._list_own(request, grant)

    async def _list_own(self, request: pb.ListHandsRequest, grant: Grant) -> pb.ListHandsResponse:
        _check(request.format)
        hand_search.check(request)
        size = paging.size(request, MOST_HANDS_ON_A_PAGE)
        wanted = internal.FindHandsRequest(
            event_id=request.event_id,
            page_size=size,
            page_token=request.page_token,
            newest_first=request.newest_first,
            to_search=_MOST_SEARCHED if hand_search.is_asked_for(request) else 0,
        )
        found = await self.find(wanted, grant)
        if wanted.to_search:
            await self._search(request, size, found)
        hands = await self.read(found, request.format, grant)
        return pb.ListHandsResponse(hands=hands, next_page_token=found.next_page_token)

    async def find(
        self, wanted: internal.FindHandsRequest, grant: Grant
    ) -> internal.FindHandsResponse:
        if grant.role == ROLE_AUDIT:
            wanted.later_stage_open = await self._has_a_later_stage_open(wanted.event_id)
        found: internal.FindHandsResponse = await self.router.ask_keeper(
            wanted.event_id, wanted, grant
        )
        return found

    async def read(
        self, found: internal.FindHandsResponse, format: "pb.HistoryFormat.ValueType", grant: Grant
    ) -> list[HandHistory]:
        hands: list[HandHistory] = []
        for viewer, some in groupby(found.hand_ids, lambda id: earlier_hands.viewer_of(id, grant)):
            request = internal.ReadHandsRequest(
                hand_ids=some, format=format, all_cards=found.all_cards
            )
            event, caller = ids.event_of(request.hand_ids[0]), access.caller_of(viewer)
            hands += (await self.router.node.peers.call("table", event, request, caller)).hands
        return hands

    async def stored(
        self, event: str, numbers: Sequence[int], table_id: str = ""
    ) -> AsyncGenerator[tuple[int, str, bytes], None]:
        """Each hand's number in the event, id and record, in order, wherever they are kept."""
        numbered = self.router.node.history.numbered
        for start in range(0, len(numbers), _AT_ONCE):
            some = numbers[start : start + _AT_ONCE]
            at = defaultdict[str, dict[int, int]](dict)
            for number, id in zip(some, await numbered(event, HAND_IDS, some), strict=True):
                if id and table_id in ("", (where := ids.split(id.decode()))[0]):
                    at[where[0]][number] = where[1]
            records = await asyncio.gather(*(numbered(t, HANDS, [*at[t].values()]) for t in at))
            found = {
                number: (number, ids.within(table, hand), record)
                for (table, hands), kept in zip(at.items(), records, strict=True)
                for (number, hand), record in zip(hands.items(), kept, strict=True)
                if record
            }
            for each in filter(None, map(found.get, some)):
                yield each
                await asyncio.sleep(0)  # what is done with it must not hold up play

    async def tournament(self, id: str) -> Tournament:
        request = GetTournamentRequest(tournament_id=id)
        found: Tournament = (
            await self.router.node.peers.call("tournament", id, request)
        ).tournament
        return found

    async def _has_a_later_stage_open(self, event: str) -> bool:
        """Until the last has ended, a flight's cards tell how people play who are still in."""
        last = ids.is_tournament(event) and (await self.tournament(event)).stage.whole_event_id
        try:
            return bool(last) and not (await self.tournament(str(last))).HasField("end_time")
        except Relayed as refusal:
            if is_missing(refusal):
                return False
            raise

    async def _search(
        self, request: pb.ListHandsRequest, size: int, found: internal.FindHandsResponse
    ) -> None:
        """Fills in the hands that match, and where the next page starts if this one fills up."""
        shape = paging.BackwardPage if request.newest_first else paging.Page
        numbers = shape(found.start, found.stop, found.stop).numbers
        table_id = hand_search.table_of(request)
        async with aclosing(self.stored(request.event_id, numbers, table_id)) as hands:
            async for number, hand_id, record in hands:
                if hand_search.matches(request, hand_facts.of(record)):
                    found.hand_ids.append(hand_id)
                if len(found.hand_ids) == size and number != numbers[-1]:
                    found.next_page_token = shape(number - 1, number, number + 1).next_token
                    return


def _check(format: int) -> None:
    if format not in pb.HistoryFormat.values():
        raise InvalidField("format", wire.one_of(pb.HistoryFormat.DESCRIPTOR))
