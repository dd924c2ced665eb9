"""Callers of the public API, who repeat calls and resume streams as the SDK does."""

import asyncio
import itertools
import zlib
from contextlib import aclosing

from google.rpc import code_pb2

from handforhand.gateway.security.tokens import Grant, Signer
from handforhand.gateway.streams.outlet import OUTLET
from handforhand.runtime.rpc import failures, methods, serving
from handforhand.v1.failure_pb2 import Failure
from tests.faults.simulation.world import SECRET

_NEVER = 2**40
_SILENT_SECONDS = 15
_WORTH_REPEATING = (code_pb2.UNAVAILABLE, code_pb2.RESOURCE_EXHAUSTED)


class Refused(Exception):
    def __init__(self, failure):
        super().__init__(f"{failure.reason}: {failure.message}")
        self.reason = failure.reason


class Client:
    def __init__(self, world, role, name):
        self.world, self.luck, self.name = world, world.luck, name
        token = Signer(SECRET).sign(Grant(f"token of {name}", role, name, "", _NEVER))
        self._metadata = {"authorization": f"Bearer {token}"}
        self._requests = itertools.count(1)
        self.stream_ended_at = 0.0

    async def call(self, request):
        method = methods.taking(type(request))
        if hasattr(request, "request_id"):
            request.request_id = str(next(self._requests))
        sent = request.SerializeToString()

        async def work(gateway):
            try:
                grant = await self._let_in(gateway, method)
                answer = await gateway.handlers[method](method.request.FromString(sent), grant)
                return method.response.FromString(serving.encoded(answer))
            except Exception as error:
                return failures.failure_of(error)

        self.world.perhaps_again("gateway", "request", method.name, work)
        for tries in itertools.count():
            gateway = self.world.any_of("gateway")
            answer = await self.world.exchange(gateway, "request", method.name, work)
            if answer is not None:
                self._note(method, answer)
                if not isinstance(answer, Failure):
                    return answer
                if answer.code not in _WORTH_REPEATING or answer.reason == "TOO_MANY_CHANGES":
                    raise Refused(answer)
            await self._back_off(tries)
        return None

    async def attempt(self, request):
        """None if it is refused."""
        try:
            return await self.call(request)
        except Refused:
            return None

    async def pages(self, request):
        pages = [await self.call(request)]
        while pages[-1].next_page_token:
            request.page_token = pages[-1].next_page_token
            pages.append(await self.call(request))
        return pages

    async def last_of(self, request):
        """The last message of a stream that ends by itself. None if it is refused."""
        for tries in itertools.count():
            line, last = Line(self, request), None
            while (message := await line.read()) and not isinstance(message, Failure):
                self._note(line.method, last := message)
            line.hang_up()
            if line.ended or (message and message.code not in _WORTH_REPEATING):
                return last if line.ended else None
            await self._back_off(tries)
        return None

    async def stream(self, opening):
        """For ever: after a failover even an event that has ended may go on.

        `opening` makes the first request from a cursor.
        """
        cursor, tries = "", 0
        while True:
            self.line = line = Line(self, opening(cursor))
            while (message := await line.read()) and not isinstance(message, Failure):
                cursor, tries = message.cursor or cursor, 0
                self._note(line.method, message)
                yield message
            line.hang_up()
            if line.ended:
                self.stream_ended_at = self.luck.now()
            if message and message.code not in (*_WORTH_REPEATING, code_pb2.NOT_FOUND):
                raise Refused(message)
            await (asyncio.sleep(2) if line.ended else self._back_off(tries := tries + 1))

    def _let_in(self, gateway, method):
        return gateway.door.let_in(serving.Arrival(method, self._metadata, lambda: ""))

    def _back_off(self, tries):
        return asyncio.sleep(min(1, 0.05 * 2 ** min(tries, 5)) * self.luck.uniform(0.5, 1))

    def _note(self, method, message):
        digest = zlib.crc32(message.SerializeToString(deterministic=True))
        reason = message.reason if isinstance(message, Failure) else ""
        self.luck.note(f"{self.name} {method.name} {digest:08x} {reason}")


class Line:
    """One open stream. Half of them are outlets, as sockets are."""

    def __init__(self, client, first):
        self.method, self.ended = methods.taking(type(first)), False
        self._client, self._luck, self._here = client, client.luck, asyncio.get_running_loop()
        self._messages, self._requests = asyncio.Queue(), asyncio.Queue()
        self._last_arrival, self._serving, self._may_send = 0.0, None, False
        process = client.world.any_of("gateway")
        self._there = process.machine
        if self._there.alive and process.serving:
            self._there.at_death[self._break] = None
            self._serving = self._there.spawn(self._serve(process.serving, first))
        else:
            self._break()

    async def read(self):
        """None once it has broken or ended."""
        silence = self._here.call_later(_SILENT_SECONDS, self._messages.put_nowait, None)
        message = await self._messages.get()
        silence.cancel()
        return message

    def write(self, request):
        self._there.call_later(self._luck.latency(), self._requests.put_nowait, request)

    def hang_up(self):
        self._there.at_death.pop(self._break, None)
        if self._serving:
            self._there.call_soon(self._serving.cancel)

    def is_clear(self):
        """When it is not, the stream's task takes over, and may be cut or stall."""
        self._may_send = self._luck.random() < 0.8
        return self._may_send

    def send(self, message):
        assert self._may_send, "the client is behind"
        self._may_send = False
        self._deliver(self.method.response.FromString(message))

    async def _serve(self, gateway, first):
        async def requests():
            yield first
            while True:
                yield await self._requests.get()

        OUTLET.set(self._luck.choice([self, None]))
        try:
            grant = await self._client._let_in(gateway, self.method)
            asked = requests() if self.method.streams_requests else first
            async with aclosing(gateway.handlers[self.method](asked, grant)) as messages:
                async for message in messages:
                    if self._luck.strikes("stream cut"):
                        break
                    self._deliver(self.method.response.FromString(serving.encoded(message)))
                    if self._luck.strikes("reader stalls"):
                        await asyncio.sleep(self._luck.random() ** 3)
                else:
                    self.ended = True
        except Exception as error:
            self._deliver(failures.failure_of(error))
        self._break()

    def _break(self):
        self._deliver(None)

    def _deliver(self, message):
        at = self._here.time() + self._luck.latency("stream message delayed", 0.3)
        self._last_arrival = max(self._last_arrival, at)
        self._here.call_at(self._last_arrival, self._messages.put_nowait, message)
