"""The streaming RPCs."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncGenerator, AsyncIterator
from typing import Final, TypeAlias

from handforhand.engine.refusals import InvalidField, Refusal
from handforhand.engine.text import LONGEST_NAME
from handforhand.gateway.actions import Actions
from handforhand.gateway.routing import Router
from handforhand.gateway.security import access, tokens
from handforhand.gateway.security.auth import Auth
from handforhand.gateway.security.devices import Devices
from handforhand.gateway.security.limits import JOIN_SECONDS, JoinOverdue, Limiter
from handforhand.gateway.security.overload import can_wait
from handforhand.gateway.security.tokens import Grant
from handforhand.gateway.streams import heartbeat
from handforhand.gateway.streams.channel import Channels
from handforhand.gateway.streams.entrant import EntrantStream
from handforhand.gateway.streams.stream import Stream
from handforhand.runtime.monitoring import tracing
from handforhand.runtime.process import presence
from handforhand.runtime.rpc import failures, methods
from handforhand.runtime.rpc.failures import Unavailable
from handforhand.v1 import play_service_pb2 as pb
from handforhand.v1.table_service_pb2 import WatchTableRequest
from handforhand.v1.tournament_service_pb2 import WatchTournamentRequest
from handforhand.views import ids

Request: TypeAlias = WatchTableRequest | WatchTournamentRequest | pb.FollowRequest

_PLAY: Final = methods.taking(pb.PlayRequest).path[1:]
_ACT: Final = methods.taking(pb.ActRequest)
_TOKENS_AT_ONCE: Final = 200
_RECHECK_SECONDS: Final = 60  # so that the list of tokens shows an open stream's as in use
# A quiet gateway has no need to gather calls, so the wait grows with its streams: 10 ms for 5,000.
_GATHERING_SECONDS_A_STREAM: Final = 2e-6
_GATHERING_SECONDS: Final = (0.002, 0.02)  # the least that is worth a timer, and the most


class GatewayStopping(Unavailable):
    def __init__(self) -> None:
        super().__init__("this gateway is stopping: resume the stream from its last cursor")


class Streams:
    def __init__(self, router: Router, auth: Auth, actions: Actions, limiter: Limiter) -> None:
        self._limiter = limiter
        self._router, self._auth, self._actions = router, auth, actions
        self._channels, self._devices = Channels(router.node), Devices(router.node, auth)
        self.lookups = self._channels.lookups
        self._open: dict[Stream, Grant] = {}
        self._gathering = router.node.peers.network.gathering
        self._stopping = False
        self._reported: dict[str, set[str]] = {}  # players, by tournament
        self._checked_under: object = None
        router.node.tasks.repeat(1, self._make_the_rounds)
        router.node.tasks.repeat(presence.REPORT_SECONDS, self._report_presence)

    async def _messages(
        self, asked: Request | AsyncIterator[pb.PlayRequest], grant: Grant
    ) -> AsyncGenerator[bytes, None]:
        """The only generator between Redis and gRPC: each would cost every stream and message."""
        request = await _join(asked, grant) if isinstance(asked, AsyncIterator) else asked
        if self._stopping:
            raise GatewayStopping
        self._auth.require_still_valid(grant)  # `join` may come long after the call began
        stream, acting = self._stream_for(request, grant), None
        self._open[stream] = grant
        try:
            if isinstance(request, pb.FollowRequest):
                await self._devices.seat(request, grant, stream.end_with)
            if request.cursor:
                stream.resume(request.cursor)
            if isinstance(asked, AsyncIterator):
                acting = asyncio.create_task(self._take_actions(asked, stream, grant))
            while step := stream.next():
                if isinstance(step, bytes):
                    yield step
                    if self._channels.pace.is_slow:
                        await stream.take_turns()
                else:
                    await step()
        finally:
            if acting:
                acting.cancel()
            if isinstance(request, pb.FollowRequest):
                self._devices.leave(request.event_id, stream.end_with)
            stream.close()
            del self._open[stream]

    watch_table = watch_tournament = follow = play = _messages

    def spectators(self) -> list[Stream]:
        """Those that a busy server may end, the oldest first."""
        return [s for s, grant in self._open.items() if s.is_watching and can_wait(grant)]

    def end_all(self) -> None:
        self._stopping = True
        for stream in self._open:
            stream.end_with(GatewayStopping())

    def _stream_for(self, request: Request, grant: Grant) -> Stream:
        if isinstance(request, WatchTournamentRequest):
            return Stream(self._router, self._channels, request.tournament_id)
        if isinstance(request, WatchTableRequest):
            stream = Stream(self._router, self._channels, request.table_id)
        else:
            kind = EntrantStream if ids.is_tournament(request.event_id) else Stream
            stream = kind(self._router, self._channels, request.event_id, grant.subject)
            if grant.came_after:
                stream.without_earlier_cards(grant)
        if request.chat:
            stream.with_chat(grant)
        return stream

    async def _take_actions(
        self, requests: AsyncIterator[pb.PlayRequest], stream: Stream, grant: Grant
    ) -> None:
        """One at a time, and only as fast as the client reads the answers."""
        try:
            async for request in requests:
                if not request.HasField("act"):
                    raise InvalidField("act", "must be every message after the first")
                await self._gathering.join()
                await stream.owe_an_answer()
                stream.answer(await self._result_of(request.act, grant))
                del request  # or each stream would keep a kilobyte until its next turn
        except Exception as error:
            stream.end_with(error)

    async def _result_of(self, act: pb.ActRequest, grant: Grant) -> pb.PlayResponse:
        response, turn_id = pb.PlayResponse(), act.turn_id
        response.action_result.turn_id = turn_id[:LONGEST_NAME]
        try:
            await self._limiter.spend(grant)
            access.admit(_ACT, act, grant)
            await self._auth.require_seat(ids.event_of(turn_id), grant)
            # A stream lasts for hours, so each action has its own trace, linked to the stream's.
            with tracing.span(_PLAY, "SERVER", turn_id, parent="", link=tracing.current()):
                await self._actions.act(act, grant)
        except Exception as error:
            response.action_result.failure.CopyFrom(failures.failure_of(error))
        return response

    async def _make_the_rounds(self) -> None:
        (least, most), wait = _GATHERING_SECONDS, len(self._open) * _GATHERING_SECONDS_A_STREAM
        self._gathering.seconds = min(wait, most) if wait >= least else 0
        now, down = self._router.node.clock.elapsed(), heartbeat.down(self._router.node)
        terms, time_of_day = (self._auth.terms(), now // _RECHECK_SECONDS), tokens.now()
        are_new, self._checked_under, in_doubt = terms != self._checked_under, terms, []
        for stream, grant in self._open.items():
            if stream.needs_a_beat(now, down):
                self._channels.heartbeats.add(stream.beat)
            if are_new or grant.expires_at <= time_of_day:
                in_doubt.append((stream, grant))
        await self._check_tokens(in_doubt)

    async def _check_tokens(self, streams: list[tuple[Stream, Grant]]) -> None:
        for count, (stream, grant) in enumerate(streams):
            if count % _TOKENS_AT_ONCE == 0:
                await asyncio.sleep(0.005)  # the actions must not wait for ten thousand of them
            try:
                self._auth.require_still_valid(grant)
            except Refusal as refusal:
                stream.end_with(refusal)

    async def _report_presence(self) -> None:
        seated: dict[str, set[str]] = defaultdict(set)
        for stream, grant in self._open.items():
            if isinstance(stream, EntrantStream) and stream.seated_in:
                seated[stream.seated_in].add(grant.subject)
        before, self._reported = self._reported, seated
        changes = [
            (id, here := seated.get(id, set()), before.get(id, set()) - here)
            for id in before | seated
        ]
        await asyncio.gather(*(presence.report(self._router.node, *change) for change in changes))


async def _join(requests: AsyncIterator[pb.PlayRequest], grant: Grant) -> pb.FollowRequest:
    try:
        async with asyncio.timeout(JOIN_SECONDS):
            first = await anext(requests, pb.PlayRequest())
    except TimeoutError:
        raise JoinOverdue from None
    if not first.HasField("join"):
        raise InvalidField("join", "must be the first message")
    access.admit(methods.taking(pb.FollowRequest), first.join, grant)
    return first.join
