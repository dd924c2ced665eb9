"""Which of an event's hands a caller asks for, and whether they may see all the cards."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Final

from handforhand.engine.phrases import phrase
from handforhand.engine.review import reviewers
from handforhand.engine.review.reviewers import Reviewable
from handforhand.engine.units import Millis
from handforhand.internal.v1.internal_pb2 import (
    Caller,
    ExcludeReviewerRequest,
    ExcludeReviewerResponse,
    FindHandsRequest,
    FindHandsResponse,
)
from handforhand.runtime.journal.collections import HAND_IDS
from handforhand.runtime.journal.journals import Journals
from handforhand.runtime.process.node import Node
from handforhand.runtime.rpc.callers import signature
from handforhand.v1.auth_service_pb2 import ROLE_AUDIT
from handforhand.v1.review_service_pb2 import StartReviewRequest, StartReviewResponse
from handforhand.views import ids, paging, wire

MOST_HANDS_ON_A_PAGE: Final = 200


@dataclass(frozen=True)
class Reviews:
    node: Node
    journals_of: Callable[[str], Journals[Any]]

    async def start_review(
        self, request: StartReviewRequest, caller: Caller
    ) -> StartReviewResponse:
        journals, by = self.journals_of(request.event_id), signature(caller, request.reason)

        def start(state: object, now: Millis) -> StartReviewResponse:
            game = self._game(request.event_id, state)
            review = reviewers.start(game, caller.subject, now, by)
            return StartReviewResponse(expire_time=wire.timestamp(review.until))

        return await journals.answer(request.event_id, request, caller, start)

    async def exclude_reviewer(
        self, request: ExcludeReviewerRequest, caller: Caller
    ) -> ExcludeReviewerResponse:
        id = request.event_id
        await self.journals_of(id).run(
            id, lambda state, now: reviewers.exclude(self._game(id, state), caller.subject, now)
        )
        return ExcludeReviewerResponse()

    async def find_hands(self, request: FindHandsRequest, caller: Caller) -> FindHandsResponse:
        journals, pager = self.journals_of(request.event_id), paging.page
        if request.newest_first:
            pager = paging.backwards
        if request.to_search:
            request.page_size = request.to_search

        def find(state: object, now: Millis) -> tuple[paging.Page, bool]:
            keeper = journals.kind.keeper(state)
            page = pager(request, keeper.hands, request.to_search or MOST_HANDS_ON_A_PAGE)
            is_over = journals.kind.has_ended(state) and not request.later_stage_open
            all_cards = caller.role == ROLE_AUDIT and (is_over or _reviews(caller, keeper, now))
            if all_cards and (request.hand_id or page.numbers):
                hands = request.hand_id or phrase(
                    "hands_read", first=page.start + 1, last=page.stop
                )
                signature(caller).sign(keeper, "read_all_cards", hands)
            return page, all_cards

        page, all_cards = await journals.run(request.event_id, find)
        if request.hand_id:
            return FindHandsResponse(hand_ids=[request.hand_id], all_cards=all_cards)
        found = FindHandsResponse(
            next_page_token=page.next_token, all_cards=all_cards, start=page.start, stop=page.stop
        )
        if not request.to_search:
            stored = await self.node.history.numbered(request.event_id, HAND_IDS, page.numbers)
            found.hand_ids.extend(map(bytes.decode, filter(None, stored)))
        return found

    def _game(self, id: str, state: object) -> Reviewable:
        if not isinstance(game := self.journals_of(id).kind.keeper(state), Reviewable):
            raise ids.EventNotFound(id)
        return game


def _reviews(caller: Caller, game: object, now: Millis) -> bool:
    under_way = reviewers.under_way(game, now) if isinstance(game, Reviewable) else ()
    return any(review.player == caller.subject for review in under_way)
