"""One player of the crowd. It keeps no view of its table, so that it costs the machine little."""

import asyncio
import math
import random
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Any, Final

import grpc

from handforhand.cli.load.meter import Meter
from handforhand.client import Client
from handforhand.client.streams import Resuming
from handforhand.v1 import table_pb2 as pb
from handforhand.v1.play_service_pb2 import ActRequest, FollowRequest, PlayRequest, PlayResponse

_PATIENCE_SECONDS: Final = 60


@dataclass(slots=True)
class Habits:
    """Shared by the whole crowd, and may be changed as it plays."""

    think: float
    reconnect_every: float
    all_in_share: float = 0
    give_up: bool = False


class Player:
    def __init__(self, client: Client, event_id: str, habits: Habits, meter: Meter) -> None:
        self._play, self._event_id, self._habits, self._meter = (
            client.play.Play,
            event_id,
            habits,
            meter,
        )
        self._stream = Resuming[PlayResponse](self._open, "", _PATIENCE_SECONDS)
        self._unanswered: PlayRequest | None = None
        self._seat = 0  # in the hand under way, if dealt in
        self._was_dealt = False

    async def connect(self) -> None:
        await self._stream.read()

    async def play(self) -> None:
        reconnect_at = self._next_reconnection()
        with closing(self._stream) as stream:
            while message := await stream.read():
                await self._heed(message)
                if time.monotonic() >= reconnect_at and not self._unanswered:
                    if self._meter.running:
                        self._meter.reconnections += 1
                        stream.close()
                    reconnect_at = self._next_reconnection()

    async def _heed(self, message: PlayResponse) -> None:
        if message.HasField("table"):
            self._watch(message)
        if message.HasField("action_result"):
            self._unanswered = None
            self._meter.errors += self._meter.running and message.action_result.HasField("failure")
        elif message.snapshot.history_lost:
            self._meter.errors += 1
        if message.HasField("prompt"):
            await self._decide(message.table.table_id, message.prompt)

    def _watch(self, message: PlayResponse) -> None:
        update = message.table
        first = update.events[0]
        kind = first.WhichOneof("kind")
        if kind == "acted":
            if self._seat:
                commit = update.time.seconds * 10**9 + update.time.nanos + first.acted.seat
                self._meter.received(update.table_id, first.acted.seat, commit)
        elif kind == "hand_started":
            self._seat = message.hole_cards.seat
            if self._seat and not self._was_dealt:
                self._was_dealt = True
                self._meter.players_dealt += 1
        else:
            timed_out = (e.presence_changed for e in update.events if e.presence_changed.timed_out)
            self._meter.timeouts += any(change.seat == self._seat for change in timed_out)

    async def _decide(self, table_id: str, prompt: pb.Prompt) -> None:
        thought = self._habits.think * random.uniform(0.5, 1.5)
        due = time.monotonic() + thought
        act = ActRequest(turn_id=prompt.turn_id, action=_choose(prompt, self._habits))
        await asyncio.sleep(thought)
        self._meter.sent(table_id, self._seat, min(due, time.monotonic()))
        self._unanswered = PlayRequest(act=act)
        await _write(self._stream.call, self._unanswered)

    async def _open(self, cursor: str) -> Any:
        call = self._play()
        await _write(call, PlayRequest(join=FollowRequest(event_id=self._event_id, cursor=cursor)))
        if self._unanswered:
            await _write(call, self._unanswered)
        return call

    def _next_reconnection(self) -> float:
        every = self._habits.reconnect_every
        return time.monotonic() + random.expovariate(1 / every) if every else math.inf


def _choose(prompt: pb.Prompt, habits: Habits) -> pb.Action:
    """At a full table this makes about 18 actions a hand."""
    draw, may_raise = random.random(), prompt.HasField("raise_to")
    if habits.give_up:
        return pb.Action(kind=pb.ACTION_KIND_FOLD)
    if random.random() < habits.all_in_share:
        if may_raise:
            return pb.Action(kind=pb.ACTION_KIND_RAISE, raise_to=prompt.raise_to.max)
    elif may_raise and draw < 0.12:
        return pb.Action(kind=pb.ACTION_KIND_RAISE, raise_to=prompt.raise_to.min)
    elif prompt.to_call and draw < 0.72:
        return pb.Action(kind=pb.ACTION_KIND_FOLD)
    return pb.Action(kind=pb.ACTION_KIND_CALL if prompt.to_call else pb.ACTION_KIND_CHECK)


async def _write(call: Any, request: PlayRequest) -> None:
    """If the call has failed, the next read says why."""
    with suppress(grpc.RpcError, grpc.aio.BaseError, asyncio.InvalidStateError):
        await call.write(request)
