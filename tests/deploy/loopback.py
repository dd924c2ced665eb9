"""Runs what a container would run as a plain process, at a loopback address of its own.

Its command, environment and health check are kept word for word, but for what the engine would
have provided: mounted paths become local ones, and listening and service addresses loopback ones.
"""

import ipaddress
import itertools
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import psutil
import pytest

from handforhand.launcher.valkey_binary import find_server
from tests.faults.processes import Processes, wait_for
from tests.tools import require

ROOT = Path(__file__).parents[2]
MANUAL = ROOT / "docs/operate/deploying.md"


@dataclass
class Container:
    service: str
    command: list[str]
    environment: dict[str, str]
    mounts: dict[str, Path]
    check: list[str] = field(default_factory=list)


@dataclass(eq=False)
class Replica:
    name: str
    host: str
    container: Container


class Loopback:
    def __init__(self, directory):
        if sys.platform != "linux":
            pytest.skip("only Linux answers at every address of 127.0.0.0/8")
        self.replicas = []
        self._directory = directory
        self._processes = Processes(directory)
        self._network = f"127.{random.randrange(1, 255)}.{random.randrange(256)}"
        self._numbers = itertools.count(2)
        self._path = _programs_in(directory / "bin")
        self._sockets = tempfile.TemporaryDirectory()  # whose path must be short

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._processes.__exit__()
        self._sockets.cleanup()

    def of(self, service):
        return [replica for replica in self.replicas if replica.container.service == service]

    def place(self, container):
        """PostgreSQL has a fixed address, since the services may start before it does."""
        number = 1 if container.service == "postgres" else next(self._numbers)
        return Replica(f"{container.service}-{number}", f"{self._network}.{number}", container)

    def start(self, replica):
        self._processes.add(replica.name, self.inside(replica, replica.container.command))
        self.replicas.append(replica)
        return replica

    def stop(self, replica):
        self.replicas.remove(replica)
        return self._processes.stop(replica.name)

    def kill(self, replica):
        self.replicas.remove(replica)
        self._processes.kill(replica.name)

    def execute(self, replica, command, **options):
        """As `docker exec` does."""
        words = self.inside(replica, command)
        return subprocess.run(words, capture_output=True, cwd=self._directory, **options)

    def output(self, replica, command, **options):
        ran = self.execute(replica, command, **options)
        assert ran.returncode == 0, ran.stderr.decode()
        return ran.stdout

    def is_healthy(self, replica):
        alive = self._process(replica).status() != psutil.STATUS_ZOMBIE
        assert alive, f"{replica.name} has exited:\n{self.log(replica)}"
        if not self.listens_at(replica):  # which spares a starting process the checks' CPU
            return False
        return self.execute(replica, replica.container.check).returncode == 0

    def wait_until_healthy(self, replicas):
        for replica in replicas:
            wait_for(lambda replica=replica: self.is_healthy(replica), replica.name)
            for host, port in self.listens_at(replica):
                assert ipaddress.ip_address(host).is_loopback, f"{replica.name} has {host}:{port}"

    def listens_at(self, replica):
        sockets = self._process(replica).net_connections("tcp")
        return {_plain(each.laddr) for each in sockets if each.status == psutil.CONN_LISTEN}

    def connected_to(self, replica):
        """The service and port at the far end of each connection that it has opened."""
        services = {each.host: each.container.service for each in self.replicas}
        own = self.listens_at(replica)
        sockets = self._process(replica).net_connections("tcp")
        ends = {_plain(s.raddr) for s in sockets if s.raddr and _plain(s.laddr) not in own}
        return {(services[host], port) for host, port in ends if host in services}

    def log(self, replica):
        return (self._directory / f"{replica.name}.log").read_text()

    def _process(self, replica):
        return psutil.Process(self._processes.pid(replica.name))

    def inside(self, replica, command):
        changes = {target: str(path) for target, path in replica.container.mounts.items()}
        changes |= dict.fromkeys(["0.0.0.0", "127.0.0.1"], replica.host)
        changes |= {"172.16.0.0/12": "127.0.0.0/8"}  # the containers' network
        changes |= {f"//{each.container.service}:": f"//{each.host}:" for each in self.replicas}
        changes |= {"//handforhand@postgres:": f"//handforhand@{self._network}.1:"}
        pattern = "|".join(map(re.escape, sorted(changes, key=len, reverse=True)))

        def local(text):
            return re.sub(rf"(?<![\w.])(?:{pattern})", lambda found: changes[found[0]], text)

        given = {"HANDFORHAND_SERVER": "127.0.0.1:50051"} | replica.container.environment
        if replica.container.service == "postgres":
            given = self._as_its_image(replica.container, local) | given
        variables = [f"{name}={local(value)}" for name, value in given.items()]
        alone = ["env", "-i", f"PATH={self._path}", f"HOME={self._directory}"]
        return [*alone, *variables, *map(local, command)]

    def _as_its_image(self, postgres, local):
        mounted = postgres.mounts.get("/docker-entrypoint-initdb.d")
        scripts = (
            {self._directory / each.name: each for each in mounted.iterdir()} if mounted else {}
        )
        for copy, script in scripts.items():
            copy.write_text(local(script.read_text()))
        return {
            "PATH": f"{Path(require('initdb')).resolve().parent}{os.pathsep}{self._path}",
            "PGHOST": self._sockets.name,
            "DEFAULT_PGDATA": "/var/lib/postgresql/data",
            "FIRST_SCRIPTS": " ".join(map(str, scripts)),
        }


def _programs_in(directory):
    """A PATH with what the images have on theirs."""
    directory.mkdir()
    server = find_server(print)
    for job in "server", "cli", "check-rdb":  # not links: a program may go by its name
        real = server.with_name(server.name.replace("server", job))
        (script := directory / f"valkey-{job}").write_text(f'#!/bin/sh\nexec "{real}" "$@"\n')
        script.chmod(0o755)
    entrypoint = Path(__file__).with_name("postgres-entrypoint.sh")
    shutil.copyfile(entrypoint, directory / "docker-entrypoint.sh").chmod(0o755)
    ours = [directory, ROOT / "deploy", Path(sys.executable).parent]
    return os.pathsep.join([*map(str, ours), *os.get_exec_path()])


def _plain(address):
    return address.ip.removeprefix("::ffff:"), address.port
