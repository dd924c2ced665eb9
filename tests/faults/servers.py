"""Valkey on loopback in each of its shapes, durable and behind a password."""

import secrets
from contextlib import suppress

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot
from redis.retry import Retry

from handforhand.launcher.ports import LOOPBACK, available_port
from handforhand.launcher.valkey_binary import find_server
from tests.faults.processes import wait_for


class Servers:
    """One server, which is the broker too. Subclasses have the other shapes."""

    def __init__(self, processes):
        self.processes, self.password, self.ports = processes, secrets.token_hex(16), {}
        self.set_up()

    def set_up(self):
        self.launch("redis")
        self.url, self.broker_url = self.url_of("redis"), self.url_of("redis") + "/1"

    def launch(self, name, *settings, sentinel=False):
        port = self.ports[name] = available_port(LOOPBACK)
        directory = self.processes.log_dir / name
        directory.mkdir()
        lines = [f'dir "{directory}"', f"requirepass {self.password}", *settings]
        if not sentinel:
            lines += [f"masterauth {self.password}", "appendonly yes", "appendfsync always"]
            lines += ['save ""', "repl-diskless-sync-delay 0"]
        (directory / "valkey.conf").write_text("\n".join(lines) + "\n")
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

    def home_of(self, key):
        return self.NODES[key_slot(key.encode()) // self.SLOTS_EACH]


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

    def linked(self, name):
        return (self.ask(name, "INFO") or {}).get("master_link_status") == "up"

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
