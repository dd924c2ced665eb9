"""How the table and tournament services take calls: in batches, on a stream from each peer."""

from collections.abc import AsyncIterator, Callable
from random import Random
from typing import Any, Final

import grpc

from handforhand.internal.v1 import relay_pb2 as pb
from handforhand.runtime.monitoring import stopwatch, tracing
from handforhand.runtime.process.lateness import ServerBusy
from handforhand.runtime.process.node import Node
from handforhand.runtime.process.replicas import ServiceDown
from handforhand.runtime.rpc import failures, links, serving
from handforhand.runtime.rpc.failures import Unauthenticated, Unavailable
from handforhand.runtime.rpc.link import LARGEST_BATCH, RELAY
from handforhand.runtime.rpc.methods import Method
from handforhand.runtime.rpc.window import Window

# A caller that gives up and asks again leaves its first call waiting here.
MOST_UNDER_WAY: Final = 20_000


class UnknownCall(Unavailable):
    def __init__(self, name: str) -> None:
        super().__init__(f"the service does not know {name[:60]!r}: is it being upgraded?")


class Answerer:
    def __init__(self, handlers: serving.Handlers) -> None:
        self._by_name: dict[str, tuple[Method, Callable[..., Any]]] = {
            method.name: (method, handler) for method, handler in handlers.items()
        }
        self._under_way = 0

    async def answer(self, call: pb.Call, send: Callable[[pb.Answer], None]) -> None:
        request, answer, spent = None, pb.Answer(serial=call.serial), stopwatch.measure()
        self._under_way += 1
        try:
            if self._under_way > MOST_UNDER_WAY:
                raise ServerBusy(Random())
            if call.method not in self._by_name:
                raise UnknownCall(call.method)
            method, handler = self._by_name[call.method]
            request = serving.decode(method, call.request)
            with tracing.span(method.name, "SERVER", parent=call.traceparent):
                answer.response = serving.encoded(await handler(request, call.caller))
        except Exception as error:
            if request is not None:
                serving.name_in_logs(request)
            answer.failure.CopyFrom(failures.failure_of(error))
        finally:
            self._under_way -= 1
        answer.journal_seconds = spent["journal"]
        answer.engine_seconds = spent["engine"]
        answer.commit_seconds = spent["commit"]
        send(answer)


def server(handlers: serving.Handlers, node: Node) -> grpc.aio.Server:
    answerer = Answerer(handlers)

    async def anyone(arrival: serving.Arrival) -> None:
        """Each message is checked instead."""

    async def relay(
        batches: AsyncIterator[pb.RelayRequest], _: None
    ) -> AsyncIterator[pb.RelayResponse]:
        answers = Window[pb.Answer]()

        async def begin_all() -> None:
            async for batch in batches:
                if not links.accepts(node.keyring, batch.service_key):
                    raise Unauthenticated("only services with the same secret may call this port")
                if batch.callee != node.badge:  # it is for the last process to have this port
                    raise ServiceDown(node.settings.service)
                answers.heard(len(batch.calls), batch.messages_read)
                for call in batch.calls:
                    node.tasks.spawn(answerer.answer(call, answers.put))

        async for ready in answers.batches_while(begin_all()):
            yield pb.RelayResponse(answers=ready, messages_read=answers.read)

    return serving.create({RELAY: relay}, anyone, LARGEST_BATCH)
