"""Passing players' actions to the table service."""

from dataclasses import dataclass

from handforhand.gateway import access
from handforhand.gateway.tokens import Grant
from handforhand.runtime.monitoring import metrics
from handforhand.runtime.process.node import Node
from handforhand.v1.play_service_pb2 import ActRequest, ActResponse


@dataclass(frozen=True)
class Actions:
    node: Node

    async def act(self, request: ActRequest, grant: Grant) -> ActResponse:
        table_id, began = request.turn_id.rsplit("-", 2)[0], self.node.clock.elapsed()
        try:
            await self.node.peers.call("table", table_id, request, access.caller_of(grant))
        finally:
            metrics.ACTION_SECONDS.observe(self.node.clock.elapsed() - began)
        return ActResponse()
