"""The least that a server like ours could cost, under the same crowd.

It is a bare grpc.aio server with our tuning. For each action it takes a message on a stream, makes
one pipelined write to a durable Redis, and pushes to nine streams.
"""

import itertools
import os
import random
import sys
import tempfile
import time
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import grpc
import uvloop

from handforhand.launcher.child import Program
from handforhand.launcher.ports import LOOPBACK, available_port
from handforhand.launcher.supervisor import Supervisor
from handforhand.launcher.valkey import launch_valkey
from handforhand.load.http2 import Connection, Gateway
from handforhand.load.meter import Meter
from handforhand.load.player import Habits, Player
from handforhand.load.run import Field, Plan, Report, crowd, measured
from handforhand.runtime.process import garbage, preemption
from handforhand.runtime.process.tasks import Tasks
from handforhand.runtime.redis.client import Redis
from handforhand.runtime.rpc import serving
from handforhand.runtime.rpc.loop import Loop
from handforhand.v1.play_service_pb2 import PlayRequest, PlayResponse
from handforhand.v1.stream_pb2 import Snapshot
from handforhand.v1.table_pb2 import Prompt

SEATS = 9

_TURNS = itertools.count()
_ANSWER = PlayResponse(action_result={"turn_id": "turn"}).SerializeToString()  # type: ignore[arg-type]


def _prompt() -> bytes:
    return PlayResponse(prompt=Prompt(turn_id=str(next(_TURNS)))).SerializeToString()


class BareServer:
    def __init__(self, store: Redis, tables: int) -> None:
        self._store = store
        self._tables: list[list[Any]] = [[] for _ in range(tables)]
        self._drawn = list(range(tables)) * SEATS  # neighbours share no connection, as at ours
        random.shuffle(self._drawn)

    async def play(self, requests: AsyncIterator[bytes], context: Any) -> None:
        await anext(requests)
        number = self._drawn.pop()
        table, name = self._tables[number], str(number)
        seat = len(table) + 1
        await context.write(PlayResponse(snapshot=Snapshot()).SerializeToString())
        dealt = PlayResponse()
        dealt.hole_cards.seat = seat
        dealt.table.events.add().hand_started.id = dealt.table.table_id = name
        table.append(context)
        await context.write(dealt.SerializeToString() + _prompt() * (seat == SEATS))
        async for request in requests:
            await self._act(name, table, seat, request)

    async def _act(self, name: str, table: list[Any], seat: int, request: bytes) -> None:
        PlayRequest.FromString(request)
        await self._store.call("XADD", name, "MAXLEN", "~", 256, "*", "action", request)
        update = PlayResponse()
        update.table.table_id = name
        update.table.time.FromMilliseconds(int(time.time() * 1000))
        update.table.events.add().acted.seat = seat
        told, prompt = update.SerializeToString(), _prompt()
        for index, context in enumerate(table):
            await context.write(
                told + prompt * (index == seat % SEATS) + _ANSWER * (index == seat - 1)
            )


async def _serve(redis_url: str, port: int, tables: int) -> None:
    garbage.keep_pauses_short()
    preemption.wait_for_a_free_core()
    store = Redis(redis_url, Tasks())
    await store.open()
    handler: dict[str, Any] = {
        "Play": grpc.stream_stream_rpc_method_handler(BareServer(store, tables).play)
    }
    server = serving.bare()
    server.add_generic_rpc_handlers(
        [grpc.method_handlers_generic_handler("handforhand.v1.PlayService", handler)]
    )
    server.add_insecure_port(f"{LOOPBACK}:{port}")
    await server.start()
    await server.wait_for_termination()


async def _crowd(port: int, plan: Plan, pids: list[int]) -> Report:
    habits, meter = Habits(plan.think, reconnect_every=0), Meter()

    async def enter(number: int, connection: Connection) -> Player:
        return Player(connection, "none", "floor", habits, meter)

    async with crowd(Gateway(f"{LOOPBACK}:{port}"), plan.players - plan.players % SEATS, enter):
        return await measured(Field("floor", habits, meter, 0), plan, pids)


def measure_floor(plan: Plan) -> Report:
    with tempfile.TemporaryDirectory() as where, Supervisor(Path(where), print) as supervisor:
        valkey, port = (
            launch_valkey(supervisor, Path(where, "valkey"), print),
            available_port(LOOPBACK),
        )
        command = [sys.executable, "-P", __file__, str(port), str(plan.players // SEATS)]
        environment = {**os.environ, "HANDFORHAND_REDIS_URL": valkey.url()}
        supervisor.launch(
            [Program("floor", command, Path(where), environment)], until=lambda: True, timeout=1
        )
        return uvloop.run(_crowd(port, plan, list(supervisor.pids().values())))


if __name__ == "__main__":
    serving_it = _serve(os.environ["HANDFORHAND_REDIS_URL"], *map(int, sys.argv[1:]))
    uvloop.run(serving_it, loop_factory=Loop)
