"""Keeping players' profiles, and carrying their changes to the events."""

import asyncio
import heapq
import importlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Final, TypeVar

import structlog

from handforhand.engine import profile
from handforhand.engine.profile import Errand, Profile
from handforhand.engine.refusals import Refusal
from handforhand.engine.tournament import alternates, names
from handforhand.engine.tournament.state import Tournament
from handforhand.engine.units import SECOND, Millis
from handforhand.internal.v1 import profiles_pb2 as internal
from handforhand.internal.v1.internal_pb2 import Caller
from handforhand.kinds import profiles
from handforhand.kinds.table import TABLES
from handforhand.kinds.tournament import TOURNAMENTS
from handforhand.runtime.journal import directories
from handforhand.runtime.journal.commits import HistoryLost
from handforhand.runtime.journal.journals import Journals
from handforhand.runtime.journal.receipts import once
from handforhand.runtime.process.node import Node
from handforhand.runtime.rpc.callers import signature
from handforhand.runtime.rpc.failures import Relayed, Unavailable, is_our_fault
from handforhand.store.v1.journal_pb2 import Alarm
from handforhand.tournament.servicer import Servicer
from handforhand.v1 import player_service_pb2 as pb
from handforhand.v1.auth_service_pb2 import ROLE_OPERATOR
from handforhand.v1.game_pb2 import Player
from handforhand.views import ids, players

R = TypeVar("R")

_EVENTS_AT_ONCE: Final = 50
_ERASED_AGAIN_AFTER: Final[Millis] = 10 * SECOND
_REST_FOR_WORK: Final = (
    10  # times as long as a failed try took, since each reads all from the start
)

log = structlog.get_logger()


@dataclass(frozen=True)
class Profiles:
    journals: Journals[Profile]
    node: Node
    _erasing: asyncio.Lock = field(default_factory=asyncio.Lock)  # each reads the whole store

    async def introduce(
        self, request: internal.IntroduceRequest, caller: Caller
    ) -> internal.IntroduceResponse:
        player, name = request.player_id, request.display_name
        await self.journals.run(
            profiles.id_of(player),
            lambda state, now: profile.introduce(state, player, name, now),
            creates=True,
        )
        return internal.IntroduceResponse()

    async def rename_player(
        self, request: pb.RenamePlayerRequest, caller: Caller
    ) -> pb.RenamePlayerResponse:
        player, name = request.player_id, request.display_name
        fixed = request.name_fixed if request.HasField("name_fixed") else None

        def rename(state: Profile, now: Millis) -> pb.RenamePlayerResponse:
            if caller.role == ROLE_OPERATOR:
                profile.rename(state, player, name, fixed, signature(caller), now)
            else:
                profile.choose_name(state, player, name, now)
            seen = players.profile(player, state, caller.role == ROLE_OPERATOR)
            return pb.RenamePlayerResponse(profile=seen)

        return await self._answer(request, caller, rename, Errand.RENAME)

    async def bar_player(
        self, request: pb.BarPlayerRequest, caller: Caller
    ) -> pb.BarPlayerResponse:
        def bar(state: Profile, now: Millis) -> pb.BarPlayerResponse:
            profile.bar(state, request.player_id, request.reason, signature(caller), now)
            return pb.BarPlayerResponse(profile=players.profile(request.player_id, state, True))

        return await self._answer(request, caller, bar, Errand.TURN_AWAY)

    async def unbar_player(
        self, request: pb.UnbarPlayerRequest, caller: Caller
    ) -> pb.UnbarPlayerResponse:
        def unbar(state: Profile, now: Millis) -> pb.UnbarPlayerResponse:
            profile.unbar(state, signature(caller))
            return pb.UnbarPlayerResponse(profile=players.profile(request.player_id, state, True))

        return await self._answer(request, caller, unbar)

    async def erase_player(
        self, request: pb.ErasePlayerRequest, caller: Caller
    ) -> pb.ErasePlayerResponse:
        def erase(state: Profile, now: Millis) -> pb.ErasePlayerResponse:
            erasure = profile.begin_erasure(
                state, request.player_id, request.keep_id, signature(caller), now, self.node.chance
            )
            return pb.ErasePlayerResponse(alias=erasure.alias)

        return await self._answer(request, caller, erase)

    async def on_alarm(self, alarm: Alarm) -> Millis | None:
        if alarm.name == Errand.ERASE:
            async with self._erasing:
                return await self._erase(alarm.journal)
        await self._tell_the_events(alarm.journal, Errand(alarm.name))
        return None

    async def _answer(
        self,
        request: players.Change,
        caller: Caller,
        command: Callable[[Profile, Millis], R],
        errand: Errand | None = None,
    ) -> R:
        """The errand is run before the reply too, so that the caller sees its effect at once."""
        id, changed = profiles.id_of(request.player_id), False

        def run(state: Profile, now: Millis) -> R:
            nonlocal changed
            reply = command(state, now)
            changed = bool(state.news)
            return reply

        reply = await self.journals.run(id, run, once(request, caller), creates=True)
        if errand and changed:
            with suppress(Relayed, Unavailable):  # its alarm is still set
                await self._tell_the_events(id, errand)
        return reply

    async def _tell_the_events(self, id: str, errand: Errand) -> None:
        """Again if the profile has changed meanwhile, since calls may overtake each other."""
        told = None
        while (news := _news(await profiles.stored(self.node, id), errand)) != told:
            told = news
            for kind in (TOURNAMENTS, TABLES) if news.display_name or news.turn_away else ():
                lines = await self.node.live.lines(kind.open_directory, "", directories.ALL)
                events = [directories.split(line)[1] for line in lines]
                for start in range(0, len(events), _EVENTS_AT_ONCE):
                    some = events[start : start + _EVENTS_AT_ONCE]
                    await asyncio.gather(*(self._tell(kind.service, each, news) for each in some))

    async def _tell(self, service: str, event: str, news: internal.HeedProfileRequest) -> None:
        """An event that is deleted or damaged is passed over."""
        request = internal.HeedProfileRequest(event_id=event)
        request.MergeFrom(news)
        try:
            await self.node.peers.call(service, event, request)
        except Relayed as refusal:
            if is_our_fault(refusal):
                raise

    async def _erase(self, id: str) -> Millis | None:
        state = await profiles.stored(self.node, id)
        if state.erasure:
            await self._tell_the_events(id, Errand.TURN_AWAY)
            # SQLAlchemy is slow to import, so neither a start nor the event loop waits for it.
            await asyncio.to_thread(importlib.import_module, "handforhand.history.erasing.walk")
            from handforhand.history.erasing.walk import carry_out

            began = self.node.clock.now()
            try:
                await carry_out(self.node, id, state.player, state.erasure)
            except (Refusal, HistoryLost) as refusal:  # the second, if another has rewritten it
                log.warning("an erasure must wait", cause=str(refusal), **ids.for_logs(id))
                now = self.node.clock.now()
                return now + max(_ERASED_AGAIN_AFTER, _REST_FOR_WORK * (now - began))
        await self.node.live.rewrite_files()
        return None


class Entrants(Servicer):
    """A tournament's side of it."""

    async def heed_profile(
        self, request: internal.HeedProfileRequest, caller: Caller
    ) -> internal.HeedProfileResponse:
        def heed(t: Tournament, now: Millis) -> None:
            if request.display_name:
                names.rename(t, request.player_id, request.display_name)
            if request.turn_away:
                alternates.turn_away(t, request.player_id)

        await self._run(request.event_id, heed)
        return internal.HeedProfileResponse()

    async def find_result(
        self, request: internal.FindResultRequest, caller: Caller
    ) -> internal.FindResultResponse:
        id, player = request.tournament_id, request.player_id
        result = await self.journals.run(id, lambda t, _: players.result(id, t, player))
        return internal.FindResultResponse(result=result)

    async def find_entrants(
        self, request: internal.FindEntrantsRequest, caller: Caller
    ) -> internal.FindEntrantsResponse:
        def find(t: Tournament, now: Millis) -> list[Player]:
            first = heapq.nsmallest(request.most, (p for p in t.by_player if p > request.after))
            return [Player(player_id=p, display_name=t.by_player[p][-1].name) for p in first]

        return internal.FindEntrantsResponse(
            players=await self.journals.run(request.tournament_id, find)
        )


def _news(state: Profile, errand: Errand) -> internal.HeedProfileRequest:
    return internal.HeedProfileRequest(
        player_id=state.player,
        display_name=state.name if errand is Errand.RENAME and not state.erasure else "",
        turn_away=errand is Errand.TURN_AWAY and state.is_shut_out and bool(state.player),
    )
