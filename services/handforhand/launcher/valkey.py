"""The embedded Valkey: on loopback, behind a password, and on disk before it answers."""

import os
import secrets
from dataclasses import dataclass, field
from pathlib import Path

import redis

from handforhand.launcher.child import Program
from handforhand.launcher.data_dir import write_private
from handforhand.launcher.ports import LOOPBACK, available_port
from handforhand.launcher.supervisor import Report, Supervisor
from handforhand.launcher.valkey_binary import find_server

_LOAD_SECONDS = 600.0  # it reads all its data before it answers

_SETTINGS = """\
# Written anew at every start.
requirepass {password}
appendonly yes
appendfsync always
save ""
maxmemory-policy noeviction
"""


@dataclass(frozen=True, slots=True)
class Valkey:
    port: int
    password: str = field(repr=False)

    def url(self, database: int = 0) -> str:
        return f"redis://:{self.password}@{LOOPBACK}:{self.port}/{database}"

    def answers(self) -> bool:
        try:
            ping(self.url())
        except redis.RedisError:
            return False
        return True


def launch_valkey(supervisor: Supervisor, directory: Path, report: Report) -> Valkey:
    """Starts the server on the data in `directory`, and returns once it answers."""
    server = find_server(report)
    valkey = Valkey(available_port(LOOPBACK), secrets.token_hex(32))
    directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    settings = directory / "valkey.conf"
    write_private(settings, _SETTINGS.format(password=valkey.password))
    # The settings go in by standard input. Valkey reads a path with [, * or ? in it as a pattern,
    # and when that matches nothing it starts, in silence, with no password and no durability.
    command = [str(server), "-", "--bind", LOOPBACK, "--port", str(valkey.port)]
    environment = {**os.environ, "LC_ALL": "C"}  # it will not start in a locale that is missing
    program = Program("valkey", command, directory, environment, input_file=settings)
    supervisor.launch([program], until=valkey.answers, timeout=_LOAD_SECONDS)
    return valkey


def ping(url: str) -> None:
    with redis.Redis.from_url(url, socket_connect_timeout=3, socket_timeout=3) as client:
        client.ping()
