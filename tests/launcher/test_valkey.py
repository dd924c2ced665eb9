import socket
import stat

import psutil
import pytest
import redis

from handforhand.launcher.supervisor import Supervisor
from handforhand.launcher.valkey import launch_valkey
from tests.launcher.watching import eventually, kill_and_await_successor


@pytest.fixture
def supervisor(tmp_path):
    with Supervisor(tmp_path, print) as supervisor:
        yield supervisor


@pytest.fixture
def valkey(supervisor, tmp_path):
    """In a directory whose name Valkey would misread as a pattern."""
    return launch_valkey(supervisor, tmp_path / 'the "club" [1]', print)


def test_it_is_durable_and_evicts_nothing(valkey):
    with redis.Redis.from_url(valkey.url(), decode_responses=True) as client:
        settings = client.config_get("appendonly", "appendfsync", "maxmemory-policy")
    assert settings == {
        "appendonly": "yes",
        "appendfsync": "always",
        "maxmemory-policy": "noeviction",
    }


def test_it_listens_on_loopback_only(valkey, supervisor):
    sockets = psutil.Process(supervisor.pids()["valkey"]).net_connections()
    listening = [tuple(each.laddr) for each in sockets if each.status == psutil.CONN_LISTEN]
    assert listening == [("127.0.0.1", valkey.port)]


def test_it_wants_a_password_that_other_users_cannot_see(valkey, supervisor, tmp_path):
    with socket.create_connection(("127.0.0.1", valkey.port)) as stranger:
        stranger.sendall(b"GET deck\r\n")
        assert stranger.recv(100).startswith(b"-NOAUTH")
    assert valkey.password not in " ".join(psutil.Process(supervisor.pids()["valkey"]).cmdline())
    [settings] = tmp_path.glob("*/valkey.conf")
    assert stat.S_IMODE(settings.stat().st_mode) == 0o600
    assert stat.S_IMODE(settings.parent.stat().st_mode) == 0o700


def test_an_acknowledged_write_survives_a_kill(valkey, supervisor):
    with redis.Redis.from_url(valkey.url()) as client:
        client.set("pot", 300)
    kill_and_await_successor(supervisor, "valkey")
    eventually(valkey.answers)
    with redis.Redis.from_url(valkey.url()) as client:
        assert client.get("pot") == b"300"
