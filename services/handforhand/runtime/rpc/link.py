"""The caller's end of a relay: one long-lived stream to one replica."""

import asyncio
import itertools
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, suppress
from functools import partial
from typing import Any, Final

import grpc

from handforhand.internal.v1 import relay_pb2 as pb
from handforhand.runtime.monitoring import stopwatch
from handforhand.runtime.rpc.gathering import Gathering
from handforhand.runtime.rpc.methods import Method
from handforhand.runtime.rpc.window import Window

RELAY: Final = Method(
    service=pb.DESCRIPTOR.services_by_name["RelayService"].full_name,
    name="Relay",
    request=pb.RelayRequest,
    response=pb.RelayResponse,
    streams_requests=True,
    streams_responses=True,
)

LARGEST_BATCH: Final = 64 * 2**20

_CALL_SECONDS: Final = 10


class Link:
    def __init__(self, callee: str) -> None:
        self._request = partial(pb.RelayRequest, callee=callee)
        self.key_refused = False  # even so, calls in earlier messages may have taken effect
        self._outbox = Window[pb.Call]()
        self._serials = itertools.count(1)
        self._unanswered: dict[int, tuple[float, asyncio.Future[pb.Answer | None]]] = {}
        self._queued: dict[int, tuple[float, stopwatch.Spent]] = {}  # of those that are measured

    def send(self, call: pb.Call) -> asyncio.Future[pb.Answer | None]:
        """None if no answer came, and then nobody knows whether the call took effect."""
        call.serial = serial = next(self._serials)
        self._outbox.put(call)
        loop = asyncio.get_running_loop()
        answer, now = loop.create_future(), loop.time()
        self._unanswered[serial] = now + _CALL_SECONDS, answer
        if spent := stopwatch.measured():
            self._queued[serial] = now, spent
        return answer

    async def carry(
        self, channel: grpc.aio.Channel, key: Callable[[], str], gathering: Gathering
    ) -> None:
        """Until the stream ends. After each message, calls gather for the next."""
        open_stream: Any = channel.stream_stream(
            RELAY.path, pb.RelayRequest.SerializeToString, pb.RelayResponse.FromString
        )
        stream, expiring = open_stream(), asyncio.create_task(self._give_up_on_the_overdue())
        try:
            async with aclosing(self._outbox.batches_while(self._hear(stream))) as batches:
                async for calls in batches:
                    self._dequeue([call.serial for call in calls if call.serial in self._queued])
                    read = self._outbox.read
                    # If the stream has failed, its reader says why.
                    with suppress(grpc.RpcError, grpc.aio.BaseError, asyncio.InvalidStateError):
                        await stream.write(
                            self._request(service_key=key(), calls=calls, messages_read=read)
                        )
                    if calls:
                        await gathering.hold()
        finally:
            expiring.cancel()
            stream.cancel()

    def give_up(self) -> None:
        for serial in list(self._unanswered):
            self._answer(serial, None)

    async def _hear(self, responses: AsyncIterator[pb.RelayResponse]) -> None:
        async for response in responses:
            self._outbox.heard(len(response.answers), response.messages_read)
            for answer in response.answers:
                self._answer(answer.serial, answer)

    async def _give_up_on_the_overdue(self) -> None:
        while True:
            await asyncio.sleep(1)
            now = asyncio.get_running_loop().time()
            for serial in [serial for serial, (due, _) in self._unanswered.items() if due < now]:
                self._answer(serial, None)
            self._outbox.keep_only(lambda call: call.serial in self._unanswered)

    def _dequeue(self, serials: list[int]) -> None:
        now = asyncio.get_running_loop().time()
        for since, spent in map(self._queued.pop, serials):
            spent["queue"] += now - since

    def _answer(self, serial: int, answer: pb.Answer | None) -> None:
        if serial in self._queued:  # it was given up before it could be sent
            self._dequeue([serial])
        if (waiting := self._unanswered.pop(serial, None)) and not waiting[1].done():
            waiting[1].set_result(answer)
