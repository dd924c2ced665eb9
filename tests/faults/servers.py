"""Valkey on loopback in each of its shapes, durable and behind a password."""

import re
import secrets
import shutil
import tempfile
import weakref
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot
from redis.retry import Retry

from handforhand.launcher.ports import LOOPBACK, available_port
from handforhand.launcher.valkey_binary import find_server
from handforhand.runtime.process.identity import Lineage
from handforhand.runtime.process.settings import ServiceSettings
from handforhand.runtime.process.tasks import Tasks
from handforhand.runtime.redis import client as ours
from handforhand.runtime.redis.journals import RedisJournalStore
from tests.faults.processes import wait_for
from tests.faults.wire import Wire

# The services insist on a sync for every commit, and here one is free.
IN_MEMORY = "/dev/shm" if Path("/dev/shm").is_dir() else None


class Servers:
    """One server, which is the broker too. Subclasses have the other shapes."""

    def __init__(self, processes):
        self.processes, self.password, self.ports = processes, secrets.token_hex(16), {}
        self.data = Path(tempfile.mkdtemp(prefix="handforhand-", dir=IN_MEMORY))
        weakref.finalize(processes, shutil.rmtree, self.data, ignore_errors=True)
        self.set_up()

    def set_up(self):
        self.launch("redis")
        self.url, self.broker_url = self.url_of("redis"), self.url_of("redis") + "/1"

    def launch(self, name, *settings, sentinel=False):
        port = self.ports[name] = available_port(LOOPBACK)
        directory = self.processes.log_dir / name
        directory.mkdir()
        (self.data / name).mkdir()
        lines = [f'dir "{self.data / name}"', f"requirepass {self.password}"]
        if not sentinel:
            lines += [f"masterauth {self.password}", "appendonly yes", "appendfsync always"]
            lines += ['save ""', "repl-diskless-sync-delay 0"]
        (directory / "valkey.conf").write_text("\n".join([*lines, *settings]) + "\n")
        command = [
            find_server(print),
            f"{name}/valkey.conf",
            "--bind",
            LOOPBACK,
            "--port",
            str(port),
        ]
        self.processes.add(name, command + ["--sentinel"] * sentinel, LC_ALL="C")
        self.wait_until_up(name)

    def wait_until_up(self, name):
        wait_for(lambda: self.ask(name, "PING"), name)

    def url_of(self, *names):
        return f"redis://:{self.password}@" + ",".join(f"{LOOPBACK}:{self.ports[n]}" for n in names)

    def client(self, name, db=0):
        once = Retry(NoBackoff(), 0)
        return Redis(LOOPBACK, self.ports[name], db, self.password, protocol=2, retry=once)

    def ask(self, name, *command):
        """None if it does not answer."""
        with suppress(RedisError), self.client(name) as client:
            return client.execute_command(*command)
        return None

    def linked(self, name):
        return (self.ask(name, "INFO") or {}).get("master_link_status") == "up"

    def primaries(self):
        return ["redis"]

    def home_of(self, key):
        return self.primaries()[0]


class Cluster(Servers):
    NODES = ("redis-a", "redis-b", "redis-c")
    SLOTS_EACH = -(-REDIS_CLUSTER_HASH_SLOTS // 3)

    def set_up(self):
        for index, name in enumerate(self.NODES):
            bus = available_port(LOOPBACK)
            self.launch(name, "cluster-enabled yes", f"cluster-port {bus}")
            first = index * self.SLOTS_EACH
            last = min(first + self.SLOTS_EACH, REDIS_CLUSTER_HASH_SLOTS) - 1
            self.ask(name, "CLUSTER", "ADDSLOTSRANGE", first, last)
            self.ask(self.NODES[0], "CLUSTER", "MEET", LOOPBACK, self.ports[name], bus)
        for name in self.NODES:
            wait_for(lambda n=name: b"cluster_state:ok" in self.ask(n, "CLUSTER", "INFO"), name)
        self.launch("broker")
        self.url, self.broker_url = self.url_of(*self.NODES[:2]), self.url_of("broker")

    def primaries(self):
        return list(self.NODES)

    @contextmanager
    def migrating(self, key, keys_at_once=100):
        """Its slot goes to the next node. Gives a function that moves some keys there early."""
        slot, source = key_slot(key.encode()), self.home_of(key)
        target = self.NODES[self.NODES.index(source) - 1]
        ids = {name: self.ask(name, "CLUSTER", "MYID") for name in (source, target)}

        def move(*keys):
            where = LOOPBACK, self.ports[target], "", 0, 60_000, "AUTH", self.password
            assert self.ask(source, "MIGRATE", *where, "KEYS", *keys)

        assert self.ask(target, "CLUSTER", "SETSLOT", slot, "IMPORTING", ids[source])
        assert self.ask(source, "CLUSTER", "SETSLOT", slot, "MIGRATING", ids[target])
        yield move
        while keys := self.ask(source, "CLUSTER", "GETKEYSINSLOT", slot, keys_at_once):
            move(*keys)
        for name in target, source:
            self.ask(name, "CLUSTER", "SETSLOT", slot, "NODE", ids[target])

    def home_of(self, key):
        return self.NODES[key_slot(key.encode()) // self.SLOTS_EACH]


class Switch(Wire):
    """New connections go to `port`. Those that are open stay where they are."""

    port = 0

    def _relay(self, from_client, to_client, _):
        return super()._relay(from_client, to_client, self.port)


class OneAddress(Servers):
    """A primary and a replica behind an address that is moved, as a managed Redis's is."""

    def set_up(self):
        self.launch("redis-a")
        self.launch("redis-b", f"replicaof {LOOPBACK} {self.ports['redis-a']}")
        wait_for(lambda: self.linked("redis-b"), "the replica")
        self.switch = Switch()
        self.switch.port, self.primary = self.ports["redis-a"], "redis-a"
        self.url = self.broker_url = f"redis://:{self.password}@{LOOPBACK}:{self.switch.to(0)}"

    def primaries(self):
        return [self.primary]

    def fail_over(self):
        """Nothing is lost. The old primary keeps its connections, and hears of nothing more."""
        self.ask("redis-a", "FAILOVER")
        wait_for(lambda: self.linked("redis-a"), "the failover")
        self.ask("redis-a", "CONFIG", "SET", "masterauth", "cut off")
        self.ask("redis-b", "CLIENT", "KILL", "TYPE", "replica")
        self.switch.port, self.primary = self.ports["redis-b"], "redis-b"


class Sentinels(Servers):
    """A primary, a replica and one sentinel. The broker is on the primary too."""

    PAIR = ("redis-a", "redis-b")

    def set_up(self):
        self.launch("redis-a")
        self.launch("redis-b", f"replicaof {LOOPBACK} {self.ports['redis-a']}")
        wait_for(lambda: self.linked("redis-b"), "the replica")
        watch = [
            f"sentinel monitor poker {LOOPBACK} {self.ports['redis-a']} 1",
            f"sentinel auth-pass poker {self.password}",
            "sentinel down-after-milliseconds poker 2000",
            "sentinel failover-timeout poker 3000",
        ]
        self.launch("sentinel", *watch, sentinel=True)
        address = self.url_of("sentinel").replace("redis://", "redis+sentinel://")
        self.url = self.broker_url = f"{address}/poker?sentinel_password={self.password}"
        self.wait_until_safe()

    def primaries(self):
        _, port = self.ask("sentinel", "SENTINEL", "GET-MASTER-ADDR-BY-NAME", "poker")
        return [name for name in self.PAIR if self.ports[name] == int(port)]

    def replica(self):
        return next(name for name in self.PAIR if name not in self.primaries())

    def wait_until_safe(self):
        """Until the sentinel knows of a replica that it could promote."""

        def healthy():
            known = self.ask("sentinel", "SENTINEL", "REPLICAS", "poker") or []
            each = [dict(zip(flat[::2], flat[1::2], strict=True)) for flat in known]
            return any((r[b"flags"], r[b"master-link-status"]) == (b"slave", b"ok") for r in each)

        wait_for(healthy, "a replica")

    def bring_back(self, old_primary):
        """Once the sentinel has promoted the other."""
        wait_for(lambda: self.primaries() != [old_primary], "the failover")
        settings = self.processes.log_dir / old_primary / "valkey.conf"
        with settings.open("a") as file:
            print("replicaof", LOOPBACK, self.ports[self.primaries()[0]], file=file)
        self.processes.start(old_primary)
        wait_for(lambda: self.linked(old_primary), "the old primary to follow")


def documented_user(servers, name, *changes):
    """Gives the URL of a user who has the manual's ACL, with those changes."""
    manual = (Path(__file__).parents[2] / "docs/operate/README.md").read_text()
    rules = re.search(r"^ACL SETUSER poker (.*)", manual, re.M)[1].split()
    assert servers.ask(name, "ACL", "SETUSER", "poker", "reset", *rules, *changes)
    return f"redis://poker:PASSWORD@{LOOPBACK}:{servers.ports[name]}"


def node_with(broker_url, lineage=None):
    """As much of one as Celery is set up from."""
    settings = ServiceSettings("", broker_url, "")
    return SimpleNamespace(settings=settings, lineage=lineage or Lineage("first"))


@asynccontextmanager
async def store_at(url):
    redis = ours.Redis(url, tasks := Tasks())
    try:
        await redis.open()
        yield RedisJournalStore(redis, tasks)
    finally:
        await tasks.close()
        await redis.close()
