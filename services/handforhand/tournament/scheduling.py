"""Timed alarms go to a worker as tasks, and the worker calls back when they are due.

A task waits for its ETA in a worker's memory, and is stranded if that worker dies. So an alarm is
handed over only just before it is due, and again for as long as it stays set. A task costs
more than the hand that it deals, so alarms that are due at about the same time share one. It runs
when the last is due, so that their hands share a commit and a message to the tables too.
"""

import asyncio
from collections.abc import Awaitable, Callable
from copy import copy
from typing import Any, Final, TypeAlias

import structlog

from handforhand.engine.units import SECOND, Millis
from handforhand.internal.v1.internal_pb2 import Caller, FireRequest, FireResponse
from handforhand.runtime.alarms.firing import OVERDUE_AFTER, Handler
from handforhand.runtime.journal.journals import Journals
from handforhand.runtime.monitoring import metrics, tracing
from handforhand.runtime.process.node import Node
from handforhand.runtime.process.replicas import ServiceDown
from handforhand.runtime.rpc.failures import Relayed, Unavailable
from handforhand.store.v1.journal_pb2 import Alarm
from handforhand.views import ids

# Makes one task of the alarms, to run after that wait.
Publish: TypeAlias = Callable[[list[Alarm], Millis], Awaitable[None]]

LEAD: Final[Millis] = 2 * SECOND

_SLOT: Final[Millis] = 200

log = structlog.get_logger()


class Scheduler:
    def __init__(self, node: Node, publish: Publish) -> None:
        self._node, self._publish = node, publish
        self._parcels: dict[int, tuple[list[Alarm], asyncio.Task[None]]] = {}  # by slot of time
        self._served: list[tuple[Journals[Any], Handler]] = []

    def serve(
        self,
        journals: Journals[Any],
        act_on: Handler,
        is_timed: Callable[[Alarm], bool] = lambda alarm: True,
    ) -> Handler:
        """Gives the handler of their alarms. The timed ones reach `act_on` through a worker."""
        self._served.append((journals, act_on))

        async def on_alarm(alarm: Alarm) -> Millis | None:
            if not is_timed(alarm) or journals.alarms.is_early(alarm):  # its ETA would be far off
                return await act_on(alarm)
            await self._hand_over(alarm)
            # It stays set until its task has had its effect, so losing the broker loses nothing.
            return alarm.due + OVERDUE_AFTER

        return on_alarm

    async def fire(self, request: FireRequest, caller: Caller) -> FireResponse:
        alarm, clock = request.alarm, self._node.clock
        journals, act_on = next(each for each in self._served if each[0].kind.has_id(alarm.journal))
        if not journals.alarms.is_early(alarm):
            await clock.sleep_until(alarm.due)  # the worker has a clock of its own
        metrics.ALARM_LATENESS.observe(late := max(0, clock.now() - alarm.due) / 1000)
        await act_on(alarm)
        # Only if it worked: a damaged event's alarms come for ever, and that is no overload.
        self._node.replicas.lateness.note("worker", late)
        return FireResponse()

    async def _hand_over(self, alarm: Alarm) -> None:
        if not self._node.replicas.is_up("worker"):  # or repeats would pile up in the broker
            raise ServiceDown("worker")
        slot = max(alarm.due, self._node.clock.now()) // _SLOT  # the overdue all share a task
        if slot not in self._parcels:
            self._parcels[slot] = [], asyncio.create_task(self._send_when_full(slot))
        alarms, sending = self._parcels[slot]
        with tracing.span("celery send", "PRODUCER", alarm.journal):
            alarms.append(_in_this_trace(alarm))
            await sending

    async def _send_when_full(self, slot: int) -> None:
        """A slot that is nearer than the lead goes at once."""
        clock = self._node.clock
        await clock.sleep_until(min((slot + 1) * _SLOT - LEAD, clock.now() + LEAD))
        alarms, _ = self._parcels.pop(slot)
        await self._publish(alarms, min(LEAD, max(alarm.due for alarm in alarms) - clock.now()))


def _in_this_trace(alarm: Alarm) -> Alarm:
    """A task serves several traces, so each of its alarms names its own. The stored one is kept."""
    sent = copy(alarm)
    sent.traceparent = tracing.current()
    return sent


async def fire_all(node: Node, alarms: list[Alarm]) -> None:
    """The task."""

    async def fire(alarm: Alarm) -> None:
        try:
            with tracing.span("celery run", "CONSUMER", alarm.journal, alarm.traceparent):
                await node.peers.call("tournament", alarm.journal, FireRequest(alarm=alarm))
        except (Unavailable, Relayed) as error:
            about = ids.for_logs(alarm.journal)
            log.warning("alarm will come again", alarm=alarm.name, cause=str(error), **about)

    await asyncio.gather(*map(fire, alarms))
