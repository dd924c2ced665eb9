"""Makes one fault after another, by a seed."""

import asyncio
import base64
from collections import Counter
from contextlib import suppress

from handforhand.engine.orders import Result
from handforhand.engine.tournament.alarms import ToTable
from handforhand.internal.v1 import internal_pb2 as internal
from handforhand.records import tables as table_records
from handforhand.records import tournaments as records
from handforhand.runtime.journal.copy import COMPACT
from handforhand.runtime.journal.history import SHARDS
from handforhand.runtime.process.replicas import SERVICES
from handforhand.runtime.redis import keys
from handforhand.runtime.rpc.failures import Unavailable
from handforhand.store.v1.journal_pb2 import Alarm
from handforhand.tournament.broker import FIRE, celery_app
from handforhand.views import ids


class Gremlin:
    def __init__(self, fleet, node, wires, random, longest_freeze):
        """`node` lets it call the services as one of them. `wires` can lose replies."""
        self.fleet, self.node, self.wires, self.random = fleet, node, wires, random
        self.longest_freeze = longest_freeze
        self.made, self.overheard, self.deck = Counter(), {}, []

    async def strike(self):
        """Every kind comes once before any comes again."""
        if not self.deck:
            victims = [*SERVICES, "redis"]
            self.deck = [
                (fault, victim) for fault in (self.kill, self.freeze) for victim in victims
            ]
            self.deck += [(self.lose_replies, wire) for wire in self.wires]
            self.deck += [(self.empty, "broker"), (self.repeat, "deliveries")]
            self.random.shuffle(self.deck)
        fault, victim = self.deck.pop()
        await self.eavesdrop()
        await fault(victim)
        self.made[f"{fault.__name__} {victim}"] += 1

    def some_of(self, victim):
        names = self.fleet.replicas.get(victim, [victim])
        return names if self.random.random() < 0.25 else [self.random.choice(names)]

    async def kill(self, victim):
        names = self.some_of(victim)
        for name in names:
            self.fleet.processes.kill(name)
        await asyncio.sleep(self.random.random())
        for name in names:
            await asyncio.to_thread(self.fleet.restart, name)

    async def freeze(self, victim):
        with self.fleet.processes.frozen(*self.some_of(victim)):
            await asyncio.sleep(0.2 + self.longest_freeze * self.random.random() ** 2)

    async def lose_replies(self, wire):
        for _ in range(5):
            self.wires[wire].replies_to_lose += 2
            await asyncio.sleep(0.1)

    async def empty(self, _):
        with self.fleet.servers.client("redis", db=1) as broker:
            for _ in range(50):
                broker.flushdb()
                await asyncio.sleep(0.01)

    async def eavesdrop(self):
        """Keep the alarms that are set now, to deliver them again when they are stale."""
        with suppress(Unavailable):
            for service in "table", "tournament":
                shards = (keys.alarm_bodies(shard, service) for shard in range(SHARDS))
                for bodies in await asyncio.gather(
                    *(self.node.redis.call("HVALS", k) for k in shards)
                ):
                    self.overheard |= dict.fromkeys(bodies, service)

    async def repeat(self, _):
        for body, service in list(self.overheard.items())[-60:]:
            if (alarm := Alarm.FromString(body)).name != COMPACT:  # which goes to no other process
                with suppress(Unavailable):
                    await self.deliver(service, alarm)

    async def deliver(self, service, alarm):
        peers, journal = self.node.peers, alarm.journal
        message = (table_records if service == "table" else records).MESSAGE.decode(alarm.message)
        if isinstance(message, Result):
            result = table_records.RESULT.pack(message)
            told = internal.RecordResultRequest(
                table_id=journal, result=result, position=alarm.position
            )
            await peers.call("tournament", ids.event_of(journal), told)
        elif isinstance(message, ToTable):
            table_id = ids.within(journal, message.table)
            instruction = table_records.INSTRUCTION.pack(message.message)
            told = internal.InstructRequest(table_id=table_id, instruction=instruction)
            await peers.call("table", table_id, told)
        elif service == "tournament":
            with celery_app(self.node) as app:
                app.send_task(FIRE, [base64.b64encode(alarm.SerializeToString()).decode()])
