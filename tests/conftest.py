"""Fixtures that the whole suite shares."""

import os
import secrets
import signal
from contextlib import contextmanager

import pytest

from handforhand.launcher.stack import LocalStack
from handforhand.launcher.supervisor import Supervisor
from handforhand.launcher.valkey import launch_valkey

VALKEY_IMAGE = "valkey/valkey:8"

# A shell's background job ignores Ctrl-C, and so would the commands that tests send it to.
signal.signal(signal.SIGINT, signal.default_int_handler)
os.environ.setdefault("HANDFORHAND_CORES", "2")  # or `serve` would fill a big machine with replicas


@contextmanager
def redis_server(tmp_path_factory):
    """In a container where Docker answers, else embedded."""
    password = secrets.token_hex(16)
    if container := valkey_container(password):
        with container:
            host, port = container.get_container_host_ip(), container.get_exposed_port(6379)
            yield f"redis://:{password}@{host}:{port}/0"
    else:
        directory = tmp_path_factory.mktemp("valkey")
        with Supervisor(directory, print) as supervisor:
            yield launch_valkey(supervisor, directory, print).url()


@pytest.fixture(scope="session")
def redis_url(tmp_path_factory):
    """A real server for the whole run."""
    with redis_server(tmp_path_factory) as url:
        yield url


@pytest.fixture(scope="session")
def stack(tmp_path_factory):
    """The four services, each a process of its own. Tests must not stop them.

    Their server is their own too, since it takes no other history once an event has moved.
    """
    with (
        redis_server(tmp_path_factory) as url,
        LocalStack(tmp_path_factory.mktemp("stack"), redis_url=url, log_level="debug") as up,
    ):
        yield up


@pytest.fixture(scope="session")
def postgres_url():
    """A real server for the whole run. `postgres.new_database` makes a database on it."""
    from tests import postgres

    with postgres.server() as url:
        yield url


def valkey_container(password):
    from docker.errors import DockerException
    from testcontainers.community.redis import RedisContainer

    try:
        container = RedisContainer(VALKEY_IMAGE, password=password)
    except DockerException:
        return None
    container.ports["6379"] = ("127.0.0.1", None)  # any free port, on loopback only
    return container.with_command(
        f"valkey-server --requirepass {password} --appendonly yes --appendfsync always"
    )
