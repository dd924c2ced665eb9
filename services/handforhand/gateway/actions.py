"""Passing players' actions to the table service."""

from typing import Any

from handforhand.gateway.monitoring.slow_actions import SLOW_SECONDS, SlowActions
from handforhand.gateway.security import access
from handforhand.gateway.security.tokens import Grant
from handforhand.runtime.monitoring import metrics, stopwatch
from handforhand.runtime.process.node import Node
from handforhand.runtime.rpc.failures import reason_of
from handforhand.v1.play_service_pb2 import ActRequest, ActResponse, ShowCardsRequest
from handforhand.views import ids


class Actions:
    def __init__(self, node: Node) -> None:
        self._node, self._slow = node, SlowActions(node.tasks)

    async def act(self, request: ActRequest, grant: Grant) -> ActResponse:
        table_id, began = request.turn_id.rsplit("-", 2)[0], self._node.clock.elapsed()
        spent, refusal = stopwatch.measure(), ""
        try:
            await self._node.peers.call("table", table_id, request, access.caller_of(grant))
        except Exception as error:
            refusal = reason_of(error)
            raise
        finally:
            metrics.ACTION_SECONDS.observe(seconds := self._node.clock.elapsed() - began)
            self._node.replicas.lateness.note_delay(seconds)
            if seconds > SLOW_SECONDS:
                self._slow.note(request.turn_id, seconds, spent, refusal)
        return ActResponse()

    async def show_cards(self, request: ShowCardsRequest, grant: Grant) -> Any:
        table_id = ids.split(request.hand_id)[0]
        return await self._node.peers.call("table", table_id, request, access.caller_of(grant))
