"""How the table and tournament services take calls: in batches, on a stream from each peer."""

from collections.abc import AsyncIterator, Callable
from typing import Any

import grpc

from handforhand.internal.v1 import relay_pb2 as pb
from handforhand.runtime import failures, serving
from handforhand.runtime.failures import Unauthenticated, Unavailable
from handforhand.runtime.link import LARGEST_BATCH, RELAY, in_messages
from handforhand.runtime.methods import Method
from handforhand.runtime.node import Node
from handforhand.runtime.outbox import Outbox


class UnknownCall(Unavailable):
    def __init__(self, name: str) -> None:
        super().__init__(f"the service does not know {name[:60]!r}: is it being upgraded?")


def server(handlers: serving.Handlers, node: Node) -> grpc.aio.Server:
    async def anyone(arrival: serving.Arrival) -> None:
        """Each message is checked instead."""

    return serving.create({RELAY: _Relay(handlers, node).relay}, anyone, LARGEST_BATCH)


class _Relay:
    def __init__(self, handlers: serving.Handlers, node: Node) -> None:
        self._node = node
        self._by_name: dict[str, tuple[Method, Callable[..., Any]]] = {
            method.name: (method, handler) for method, handler in handlers.items()
        }

    async def relay(
        self, batches: AsyncIterator[pb.RelayRequest], _: None
    ) -> AsyncIterator[pb.RelayResponse]:
        answers: Outbox[pb.Answer] = Outbox()

        async def begin_all() -> None:
            async for batch in batches:
                if not self._node.peers.accepts(batch.service_key):
                    raise Unauthenticated("only services with the same secret may call this port")
                for call in batch.calls:
                    self._node.tasks.spawn(self._answer(call, answers))

        async for ready in answers.batches_while(begin_all()):
            for some in in_messages(ready):
                yield pb.RelayResponse(answers=some)

    async def _answer(self, call: pb.Call, answers: Outbox[pb.Answer]) -> None:
        request = None
        try:
            if call.method not in self._by_name:
                raise UnknownCall(call.method)
            method, handler = self._by_name[call.method]
            request = serving.decode(method, call.request)
            response = serving.encoded(await handler(request, call.caller))
        except Exception as error:
            if request is not None:
                serving.name_in_logs(request)
            answers.put(pb.Answer(serial=call.serial, failure=failures.failure_of(error)))
        else:
            answers.put(pb.Answer(serial=call.serial, response=response))
