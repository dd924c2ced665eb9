"""The Celery worker. Its tasks fire alarms, move history and post webhooks. All are safe to repeat.

Celery has the main thread. Beside it, an event loop keeps the worker among the replicas and
makes the calls.
"""

import asyncio
import base64
import os
import socket
import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import AsyncExitStack, contextmanager, suppress
from typing import Any, Final

from celery import signals

from handforhand.runtime.process.running import Process, connect
from handforhand.runtime.process.settings import ServiceSettings
from handforhand.runtime.rpc.loop import Loop
from handforhand.store.v1.journal_pb2 import Alarm
from handforhand.tournament import history_task
from handforhand.tournament.backlog import Backlog
from handforhand.tournament.broker import DELIVER, FIRE, MOVE, celery_app, refuse_if_unusable
from handforhand.tournament.consumer import Pulse, consumer_with
from handforhand.tournament.scheduling import fire_all
from handforhand.tournament.webhooks.courier import Courier

_THREADS: Final = 32


class WorkerCrashed(Exception):
    pass


def run_worker(settings: ServiceSettings) -> None:
    """Until SIGTERM or SIGINT."""
    with _node_in_a_thread(settings) as (node, loop):
        app, name = celery_app(node), f"{socket.gethostname()}:{os.getpid()}"

        moves: set[Future[None]] = set()

        firing: set[tuple[str, str, str]] = set()

        async def fire_the_new(alarms: list[Alarm]) -> None:
            """Repeats that waited for a slow tournament service would fill the threads, and then
            the queue."""
            new = {(alarm.journal, alarm.name, alarm.position): alarm for alarm in alarms}
            new = {identity: alarm for identity, alarm in new.items() if identity not in firing}
            firing.update(new)
            try:
                await fire_all(node, [*new.values()])
            finally:
                firing.difference_update(new)

        @app.task(name=FIRE, shared=False)
        def fire(*bodies: str) -> None:
            alarms = [Alarm.FromString(base64.b64decode(body)) for body in bodies]
            asyncio.run_coroutine_threadsafe(fire_the_new(alarms), loop).result()

        @app.task(name=MOVE, shared=False)
        def move_to_history(*lines: str) -> None:
            moving = asyncio.run_coroutine_threadsafe(history_task.move(node, [*lines]), loop)
            moves.add(moving)
            moving.add_done_callback(moves.discard)
            with suppress(CancelledError):
                moving.result()

        courier = Courier(node, name)

        @app.task(name=DELIVER, shared=False)
        def deliver_webhook(id: str) -> None:
            loop.call_soon_threadsafe(node.tasks.spawn, courier.deliver(id))

        def stop_moving(**_: Any) -> None:
            """A worker that is stopping waits for its tasks, and a move may take minutes."""
            for moving in [*moves]:
                moving.cancel()

        refuse_if_unusable(app)
        node.monitor.read_with(Backlog(app).readings)
        app.conf["worker_consumer"] = consumer_with(Pulse(node, loop, name))
        signals.setup_logging.connect(lambda **_: None, weak=False)  # ours is set up already
        # Celery returns after a crash as it does after a signal, and its code for SIGINT is 1 too.
        signalled: list[object] = []
        signals.worker_shutting_down.connect(lambda **how: signalled.append(how), weak=False)
        signals.worker_shutting_down.connect(stop_moving, weak=False)
        app.Worker(  # not worker_main, whose command line takes 10 MB to import
            hostname=f"handforhand@{name}",
            pool="threads",
            concurrency=_THREADS,
            quiet=True,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()
        if not signalled:
            raise WorkerCrashed("the worker has crashed: its log has the cause")


@contextmanager
def _node_in_a_thread(
    settings: ServiceSettings,
) -> Iterator[tuple[Process, asyncio.AbstractEventLoop]]:
    loop, running = Loop(), AsyncExitStack()
    threading.Thread(target=loop.run_forever, name="node", daemon=True).start()
    connecting = running.enter_async_context(connect(settings))
    node = asyncio.run_coroutine_threadsafe(connecting, loop).result()
    running.push_async_callback(node.replicas.leave)
    try:
        yield node, loop
    finally:
        asyncio.run_coroutine_threadsafe(running.aclose(), loop).result()
