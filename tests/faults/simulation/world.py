"""Two replicas of each service, running their real code, and all that lies between them."""

import asyncio
import itertools
from random import Random

from handforhand.gateway.service import Gateway
from handforhand.history.backlog import Sweep
from handforhand.history.connecting import Pool
from handforhand.history.moving import move_all
from handforhand.history.records import WholeHistory
from handforhand.history.store import WholeStore
from handforhand.kinds import KINDS
from handforhand.runtime.process.clock import Clock
from handforhand.runtime.process.identity import Lineage
from handforhand.runtime.process.keyring import Keyring
from handforhand.runtime.process.node import Node
from handforhand.runtime.process.replicas import SERVICES, Replicas
from handforhand.runtime.process.settings import ServiceSettings
from handforhand.runtime.process.tasks import Tasks
from handforhand.runtime.rpc.gathering import Gathering
from handforhand.runtime.rpc.peers import NoAnswer, Peers
from handforhand.runtime.rpc.relay import Answerer
from handforhand.table.service import keeping_tables
from handforhand.tournament.scheduling import fire_all
from handforhand.tournament.service import keeping_tournaments
from tests.faults.simulation.database import IN_MEMORY, DistantDatabase
from tests.faults.simulation.machines import Machine
from tests.faults.simulation.store import Connection, Server

SECRET = "s" * 32
EPOCH = 1_900_000_000
NAMES = [f"{service}-{number}" for service in SERVICES for number in (1, 2)]

_CALL_SECONDS = 10
_HOUR, _BREAK = 3600, 300  # seconds
# The relay never sends a call twice. These come of alarms, which any replica may fire again.
_FROM_ALARMS = ("Instruct", "RecordResult", "Fire", "Admit")


class Process:
    def __init__(self, world, name, address):
        self.address, self.service = address, name.partition("-")[0]
        self.machine = Machine(world.timeline, address)
        self.serving = None  # a Gateway, an Answerer, or a worker's Node
        self._world = world
        self.machine.spawn(self._live())

    async def _live(self):
        node = await self._connect()
        if self.service == "gateway":
            await self._serve(node, await Gateway.start(node))
        elif self.service == "worker":
            await self._serve(node, node)
        elif self.service == "table":
            with keeping_tables(node) as keeping:
                await self._serve(node, Answerer(keeping.handlers))
        else:
            with keeping_tournaments(node, self._world.publish) as keeping:
                Sweep(node, KINDS, self._world.have_moved)
                await self._serve(node, Answerer(keeping.handlers))

    async def _connect(self):
        world, timeline = self._world, self._world.timeline
        booted_at = world.luck.uniform(-1e5, 0)

        def elapsed():
            return timeline.now - booted_at

        settings, tasks = ServiceSettings("", "", SECRET, service=self.service), Tasks()
        connection = Connection(world.store, elapsed)
        self.machine.at_death[lambda: world.store.connections.remove(connection)] = None
        clock = Clock(connection, elapsed)
        replicas = Replicas(connection, clock)
        await clock.start(tasks)
        await replicas.start(tasks)
        database = DistantDatabase(world.database, connection, world.luck)
        return Node(
            settings=settings,
            tasks=tasks,
            clock=clock,
            chance=Random(world.luck.random()),
            live=connection,
            database=database,
            store=WholeStore(connection, database),
            history=WholeHistory(connection, database),
            registry=connection,
            replicas=replicas,
            peers=Peers(replicas, Network(world, replicas)),
            keyring=Keyring(settings),
            lineage=Lineage("simulated"),
        )

    async def _serve(self, node, serving):
        self.serving = serving
        await node.replicas.join(self.service, self.address)
        await asyncio.Event().wait()


class Network:
    gathering = Gathering()

    def __init__(self, world, replicas):
        self._world, self._replicas = world, replicas

    async def send(self, address, call):
        async def answer(answerer):
            answers = []
            await answerer.answer(call, answers.append)
            return answers[0]

        def give_up(_):
            if not reply.done():
                reply.set_result(None)

        process, silence = self._world.by_address[address], self._replicas.outlived(address)
        reply = self._world.exchange(process, "call", call.method, answer)
        if call.method in _FROM_ALARMS:
            self._world.perhaps_again(process.service, "call", call.method, answer)
        silence.add_done_callback(give_up)
        try:
            if (answered := await reply) is None:
                raise NoAnswer
            return answered
        finally:
            silence.remove_done_callback(give_up)


class World:
    def __init__(self, timeline, luck, waits_for_replicas=False):
        self.timeline, self.luck = timeline, luck
        self.store = Server(Machine(timeline, "store"), luck, EPOCH, waits_for_replicas)
        self.is_near_a_break = False
        self.database = Pool(IN_MEMORY)
        self.processes, self.by_address, self._lives = {}, {}, itertools.count(1)
        for name in NAMES:
            self.start(name)

    def start(self, name):
        if name not in self.processes or not self.processes[name].machine.alive:
            process = Process(self, name, f"{name}#{next(self._lives)}")
            self.processes[name] = self.by_address[process.address] = process

    def come_near_a_break(self):
        """Some seconds before a synchronised one begins, or ends. Before anything has run."""
        self.is_near_a_break = True
        self.store.epoch += -EPOCH % _HOUR - self.luck.choice((0, _BREAK)) - 8

    def skip_the_break(self):
        if self.is_near_a_break and (left := -self.store.time() % _HOUR) < 2 * _BREAK:
            self.store.epoch += left
            self.store.set_forward += left

    def any_of(self, service):
        return self.processes[f"{service}-{self.luck.choice((1, 2))}"]

    def exchange(self, process, kind, what, work):
        """What `work` gives in that process, or None if no answer comes."""
        luck, caller, there = self.luck, asyncio.get_running_loop(), process.machine
        reply = caller.create_future()

        def settle(answer):
            there.at_death.pop(broken, None)
            patience.cancel()
            if not reply.done():
                reply.set_result(answer)

        def broken():
            caller.call_later(luck.uniform(0.001, 0.1), settle, None)

        async def serve():
            answer = await work(process.serving)
            if luck.strikes(f"{kind}'s reply lost", what):
                broken()
            else:
                caller.call_later(luck.latency(f"{kind}'s reply delayed", 0.5), settle, answer)

        patience = caller.call_later(_CALL_SECONDS, settle, None)
        if not (there.alive and process.serving) or luck.strikes(f"{kind} lost", what):
            broken()
        elif luck.strikes(f"{kind} overtaken by its retry", what):
            broken()
            there.call_later(luck.uniform(0.2, 4), lambda: there.spawn(serve()))
        else:
            there.at_death[broken] = None
            there.call_later(luck.latency(f"{kind} delayed", 0.5), lambda: there.spawn(serve()))
        return reply

    def perhaps_again(self, service, kind, what, work):
        if self.luck.strikes(f"{kind} duplicated", what):
            self._later(5 * self.luck.random() ** 2, service, work)

    async def publish(self, alarms, wait):
        """Celery. A task is lost with the worker that holds it."""

        def task(node):
            return fire_all(node, alarms)

        if not self.luck.strikes("task lost"):
            self._later(max(0, wait) / 1000 + self.luck.latency("task delayed", 2), "worker", task)
        self.perhaps_again("worker", "task", "", task)

    async def have_moved(self, lines):
        def task(node):
            return move_all(node, lines)

        if not self.luck.strikes("task lost"):
            self._later(self.luck.latency("task delayed", 2), "worker", task)
        self.perhaps_again("worker", "task", "", task)

    def _later(self, seconds, service, work):
        up = [p for p in self.processes.values() if p.service == service and p.machine.alive]
        if up and (process := self.luck.choice(up)).serving:
            there = process.machine
            there.call_later(seconds, lambda: there.spawn(work(process.serving)))
