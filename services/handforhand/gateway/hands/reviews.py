"""The audit role's calls. A review is of a whole event, and each stage keeps its own record."""

import asyncio
from collections.abc import AsyncIterator
from copy import copy
from typing import Final

from handforhand.engine.refusals import NotNow, require_between
from handforhand.engine.review.pairs import Pair, Tally
from handforhand.engine.review.reviewers import ReviewerEntered
from handforhand.engine.text import LONGEST_NOTE, require_name
from handforhand.gateway import all_stages
from handforhand.gateway.hands.histories import Histories
from handforhand.gateway.lobby.careers import Careers
from handforhand.gateway.routing import Router
from handforhand.gateway.security import devices
from handforhand.gateway.security.access import WrongEvent
from handforhand.gateway.security.tokens import Grant
from handforhand.internal.v1.internal_pb2 import ExcludeReviewerRequest, FindHandsRequest
from handforhand.kinds import check_id
from handforhand.records import audit_trail
from handforhand.runtime.rpc.failures import OverLimit, PermissionDenied
from handforhand.v1 import review_service_pb2 as pb
from handforhand.views import ids, wire

_MOST_HANDS: Final = 100_000
_HANDS_A_MESSAGE: Final = 500
_MOST_OTHER_EVENTS: Final = 50
_MOST_PAIRS: Final = 100
_MOST_REPORTS: Final = 2  # at once, at one gateway


class ReviewerUnnamed(PermissionDenied):
    def __init__(self) -> None:
        super().__init__(
            "a review needs an audit token whose subject says who holds it: their player id, "
            "if they have one"
        )


class ReviewNeeded(NotNow):
    def __init__(self, event: str) -> None:
        super().__init__(f"{event} has not ended, so its cards need a review: start one first")
        self.event_id = event


class TooManyReports(OverLimit):
    def __init__(self) -> None:
        super().__init__(f"{_MOST_REPORTS} reports are being made, which is the most: try again")
        self.limit, self.retry_after_ms = _MOST_REPORTS, 5000


class Reviews:
    def __init__(self, router: Router) -> None:
        self._router, self._histories = router, Histories(router)
        self._reports = asyncio.Semaphore(_MOST_REPORTS)

    async def start_review(
        self, request: pb.StartReviewRequest, grant: Grant
    ) -> pb.StartReviewResponse:
        event, router = request.event_id, self._router
        require_name("reason", request.reason, LONGEST_NOTE)
        if grant.subject == grant.id:
            raise ReviewerUnnamed
        # A table forgets who has left it, and its ledger does not.
        if ids.is_table(event) and await Careers(router, [event]).results(grant.subject):
            raise ReviewerEntered(grant.subject)

        async def at(stage: str, validate_only: bool) -> pb.StartReviewResponse:
            there = copy(request)
            there.event_id, there.validate_only = stage, validate_only
            started: pb.StartReviewResponse = await router.ask_keeper(stage, there, grant)
            return started

        stages = await all_stages.ids_of(router, event)
        if len(stages) > 1 and not request.validate_only:
            for stage in stages:  # so that one's refusal changes none
                await at(stage, validate_only=True)
            for stage in stages:  # an entry may yet come first, and then no card must be seen
                await router.ask_keeper(stage, ExcludeReviewerRequest(event_id=stage), grant)
        first, *_ = [await at(stage, request.validate_only) for stage in stages]
        return first

    async def report_pairs(
        self, request: pb.ReportPairsRequest, grant: Grant
    ) -> AsyncIterator[pb.ReportPairsResponse]:
        if request.player_id:
            require_name("player_id", request.player_id)
        require_between("other_event_ids", len(request.other_event_ids), 0, _MOST_OTHER_EVENTS)
        for other in request.other_event_ids:
            check_id("event_id", other)
            if grant.event_id:
                raise WrongEvent(grant)
        if self._reports.locked():
            raise TooManyReports
        async with self._reports:
            wanted, tally, read = await self._hands_for(request, grant), Tally(), 0
            total = sum(map(len, wanted.values()))
            for event, numbers in wanted.items():
                for start in range(0, len(numbers), _HANDS_A_MESSAGE):
                    yield pb.ReportPairsResponse(hands_read=read, hands_to_read=total)
                    some = numbers[start : start + _HANDS_A_MESSAGE]
                    async for _, hand_id, record in self._histories.stored(event, some):
                        tally.add(hand_id, audit_trail.decode_hand(record))
                    read += len(some)
            sharers = await devices.sharers(self._router.node, list(tally.names))
            pairs = await asyncio.to_thread(tally.report, sharers, request.player_id)
        yield pb.ReportPairsResponse(
            hands_read=total,
            hands_to_read=total,
            done=True,
            pairs=[_pair(pair, tally) for pair in pairs[:_MOST_PAIRS]],
            total_size=len(pairs),
        )

    async def _hands_for(self, request: pb.ReportPairsRequest, grant: Grant) -> dict[str, range]:
        """Their numbers in each event or stage. The reading is recorded in each."""
        named = [request.event_id, *request.other_event_ids]
        router = self._router
        stages = [each for id in named for each in await all_stages.open_to(router, id, grant)]
        hands, room = dict[str, range](), _MOST_HANDS
        for stage in dict.fromkeys(stages):
            if room:
                wanted = FindHandsRequest(event_id=stage, newest_first=True, to_search=room)
                if not (found := await self._histories.find(wanted, grant)).all_cards:
                    raise ReviewNeeded(stage)
                hands[stage] = range(found.start + 1, found.stop + 1)
                room -= len(hands[stage])
        return hands


def _pair(pair: Pair, tally: Tally) -> pb.PlayerPair:
    return pb.PlayerPair(
        players=[pb.PairMember(player_id=id, display_name=tally.names[id]) for id in pair.players],
        score=round(pair.score, 2),
        hands_together=pair.hands_together,
        shared_device=pair.shared_device,
        signs=[
            pb.PairSign(
                kind=wire.enum(pb.PairSignKind, each.sign),
                player_id=each.player,
                times=each.times,
                chances=each.chances,
                usual_times=round(each.usual_times, 2),
                chips=each.chips,
                hand_ids=each.hands,
            )
            for each in pair.favours
        ],
    )
