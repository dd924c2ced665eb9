"""Carrying actions to the table service, on one long-lived stream to each of its replicas.

In Python, a unary call costs four times as much as a message on a stream.
"""

import asyncio
import itertools
from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Any

import grpc

from handforhand.gateway.tokens import Grant
from handforhand.internal.v1 import internal_pb2 as internal
from handforhand.runtime import methods
from handforhand.runtime.failures import Relayed
from handforhand.runtime.node import Node
from handforhand.runtime.outbox import Outbox
from handforhand.runtime.roster import ServiceDown
from handforhand.v1.play_service_pb2 import ActRequest, ActResponse


class Actions:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._links: dict[str, _Link] = {}

    async def act(self, request: ActRequest, grant: Grant) -> ActResponse:
        table_id = request.turn_id.rsplit("-", 2)[0]
        address = self._node.roster.choose("table", table_id)
        if address not in self._links:
            self._links[address] = _Link()
            self._node.tasks.spawn(self._keep(address))
        answer = await self._links[address].send(grant.subject, request)
        if answer is None:
            raise ServiceDown("table")
        if answer.HasField("failure"):
            raise Relayed(answer.failure)
        return ActResponse()

    async def _keep(self, address: str) -> None:
        method, peers = methods.taking(internal.TakeActionsRequest), self._node.peers
        open_stream: Any = peers.channel(address).stream_stream(
            method.path, method.request.SerializeToString, method.response.FromString
        )
        call = open_stream(metadata=peers.credentials)
        try:
            async with peers.unless_outlived("table", address):
                await self._links[address].carry(call)
        except (ServiceDown, grpc.RpcError, grpc.aio.BaseError, asyncio.InvalidStateError):
            self._node.roster.suspect(address)
        finally:
            call.cancel()
            self._links.pop(address).give_up()


class _Link:
    def __init__(self) -> None:
        self._outbox: Outbox[internal.SignedAction] = Outbox()
        self._serials = itertools.count(1)
        self._unanswered: dict[int, asyncio.Future[internal.ActionAnswer | None]] = {}

    def send(self, player: str, act: ActRequest) -> asyncio.Future[internal.ActionAnswer | None]:
        """None if the link broke, and then nobody knows whether the action was taken."""
        serial = next(self._serials)
        self._outbox.put(internal.SignedAction(serial=serial, player_id=player, act=act))
        answer = self._unanswered[serial] = asyncio.get_running_loop().create_future()
        return answer

    async def carry(self, call: Any) -> None:
        async with aclosing(self._outbox.batches_while(self._hear(call))) as batches:
            async for actions in batches:
                await call.write(internal.TakeActionsRequest(actions=actions))

    def give_up(self) -> None:
        for serial in list(self._unanswered):
            self._answer(serial, None)

    async def _hear(self, responses: AsyncIterator[internal.TakeActionsResponse]) -> None:
        async for response in responses:
            for answer in response.answers:
                self._answer(answer.serial, answer)

    def _answer(self, serial: int, answer: internal.ActionAnswer | None) -> None:
        waiting = self._unanswered.pop(serial)
        if not waiting.done():
            waiting.set_result(answer)
