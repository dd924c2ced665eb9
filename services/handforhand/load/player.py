"""One player of the crowd. It keeps no view of its table, so that it costs the machine little."""

import asyncio
import math
import random
import time
from dataclasses import dataclass
from typing import Final, Protocol

from google.protobuf.message import Message

from handforhand.client.witness import Deal, Witness
from handforhand.engine.table.refusals import StaleTurn
from handforhand.load.http2 import UNAVAILABLE, Reader
from handforhand.load.meter import Meter
from handforhand.runtime.rpc import methods
from handforhand.v1 import table_pb2 as pb
from handforhand.v1.play_service_pb2 import (
    ActRequest,
    FollowRequest,
    GetDealProofRequest,
    GetDealProofResponse,
    PlayRequest,
    PlayResponse,
)

_PLAY: Final = "/handforhand.v1.PlayService/Play"
_PATIENCE_SECONDS: Final = 60
_REPEATED_TOO_LATE: Final = str(StaleTurn())  # the stream still says what became of the action
_SHARE_WHO_CHECK: Final = 0.1  # all contribute seeds


class StreamFailed(ConnectionError):
    def __init__(self, details: str) -> None:
        super().__init__(f"a player's stream failed: {details}")


@dataclass(slots=True)
class Habits:
    """Shared by the whole crowd, and may be changed as it plays."""

    think: float
    reconnect_every: float
    all_in_share: float = 0
    give_up: bool = False


class Calls(Protocol):
    """A way to the gateway. Messages come and go as protobuf, whatever is on the wire."""

    async def open(self, path: str, token: str, first: bytes, reader: Reader) -> int: ...

    def send(self, stream: int, message: bytes) -> None: ...

    def finish(self, stream: int) -> None: ...

    def cancel(self, stream: int) -> None: ...

    def close(self) -> None: ...


class _Reply:
    """The answer to one call: None if it failed."""

    def __init__(self) -> None:
        self.come: asyncio.Future[bytes | None] = asyncio.Future()
        self._message: bytes | None = None
        self.details = ""

    def heard(self, message: bytes) -> None:
        self._message = message

    def ended(self, status: int, details: str) -> None:
        self.details = details
        if not self.come.done():
            self.come.set_result(None if status else self._message)


class Player:
    def __init__(
        self, connection: Calls, token: str, event_id: str, habits: Habits, meter: Meter
    ) -> None:
        self.connected = asyncio.Event()
        self._connection, self._token = connection, token
        self._join = FollowRequest(event_id=event_id)
        self._habits, self._meter = habits, meter
        self._stream, self._cursor, self._heard_at = 0, "", time.monotonic()
        self._unanswered, self._turn_id = b"", ""
        self._seat = 0  # in the hand under way, if dealt in
        self._was_dealt = False
        self._witness, self._offered = Witness(), Deal()
        self._checks = self._asks_for_proofs = random.random() < _SHARE_WHO_CHECK
        self._asking: asyncio.Task[None] | None = None

    async def play(self) -> None:
        """Until the event ends. A stream that breaks is an error, and is resumed."""
        while True:
            status, details = await self._follow()
            if status == 0:
                return
            if status is None:
                continue
            if status != UNAVAILABLE or time.monotonic() - self._heard_at > _PATIENCE_SECONDS:
                raise StreamFailed(details)
            self._meter.failed(f"a stream broke: {details}")
            await asyncio.sleep(random.uniform(0.1, 1))

    def heard(self, encoded: bytes) -> None:
        self._heard_at = time.monotonic()
        self._take_in(PlayResponse.FromString(encoded))

    def ended(self, status: int | None, details: str) -> None:
        if not self._ending.done():
            self._ending.set_result((status, details))

    def _take_in(self, message: PlayResponse) -> None:
        self._cursor = message.cursor or self._cursor
        if self._must_witness(message):
            for deal in self._witness.take_in(message):
                if self._asks_for_proofs and deal.record.promise:
                    self._asking = asyncio.create_task(self._check(deal))
        if message.HasField("table"):
            self._watch(message)
        elif message.HasField("snapshot"):
            if message.snapshot.history_lost:
                self._meter.failed("a stream could not resume")
            self.connected.set()
        if self._unanswered and message.HasField("action_result"):
            self._unanswered = b""
            if reason := message.action_result.failure.reason:
                self._meter.failed(f"an action failed: {reason}")
                self._turn_id = ""
            else:
                self._offered.accept()
        if message.HasField("prompt") and message.prompt.turn_id != self._turn_id:
            self._turn_id = message.prompt.turn_id  # one that is given more time is asked again
            self._decide(message.table.table_id, message.prompt)
        if self._heard_at >= self._reconnect_at and not self._unanswered:
            self._reconnect()

    async def _follow(self) -> tuple[int | None, str]:
        """Gives the stream's status, or None if the player hung up."""
        self._ending: asyncio.Future[tuple[int | None, str]] = asyncio.Future()
        self._reconnect_at = self._next_reconnection()
        join = PlayRequest(join=self._join)
        join.join.cursor = self._cursor
        try:
            self._stream = await self._connection.open(
                _PLAY, self._token, join.SerializeToString(), self
            )
        except OSError as error:
            return UNAVAILABLE, str(error)
        if self._unanswered:
            self._connection.send(self._stream, self._unanswered)
        try:
            return await self._ending
        finally:
            self._hang_up()

    def _must_witness(self, message: PlayResponse) -> bool:
        return self._checks or message.HasField("prompt") or message.HasField("hole_cards")

    async def _check(self, deal: Deal) -> None:
        proof = await self._call(GetDealProofRequest(hand_id=deal.record.hand_id))
        if not (proof and self._checks):
            return
        if (found := deal.judge(GetDealProofResponse.FromString(proof))).is_alarming:
            self._meter.failed(f"a deal failed its check: {found.why}")

    async def _call(self, request: Message, way: Calls | None = None) -> bytes | None:
        method, reply, way = methods.taking(type(request)), _Reply(), way or self._connection
        try:
            call = await way.open(method.path, self._token, request.SerializeToString(), reply)
        except OSError:  # the player's own stream reports it
            return None
        way.finish(call)
        try:
            answer = await reply.come
        except asyncio.CancelledError:
            way.cancel(call)
            raise
        if answer is None and reply.details != _REPEATED_TOO_LATE:
            self._meter.failed(f"{method.name} failed: {reply.details}")
        return answer

    def _reconnect(self) -> None:
        self._reconnect_at = self._next_reconnection()
        if self._meter.running and self._habits.reconnect_every:
            self._meter.reconnections += 1
            self._hang_up()
            self.ended(None, "")

    def _hang_up(self) -> None:
        self._connection.cancel(self._stream)
        self._stream = 0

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

    def _decide(self, table_id: str, prompt: pb.Prompt) -> None:
        thought = self._habits.think * random.uniform(0.5, 1.5)
        act = ActRequest(turn_id=prompt.turn_id, action=_choose(prompt, self._habits))
        self._offered = self._witness.contribute(act)
        request, due = PlayRequest(act=act).SerializeToString(), time.monotonic() + thought
        asyncio.get_running_loop().call_later(thought, self._act, table_id, request, due)

    def _act(self, table_id: str, request: bytes, due: float) -> None:
        self._meter.sent(table_id, self._seat, min(due, time.monotonic()))
        self._unanswered = request
        self._connection.send(self._stream, request)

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
