"""Less usual ways in which a Redis may be set up."""

import tempfile
from types import SimpleNamespace

import pytest

from handforhand.launcher.ports import LOOPBACK, available_port
from handforhand.runtime.process.settings import ServiceSettings
from handforhand.runtime.redis.client import probe
from handforhand.tournament.broker import FIRE, celery_app
from tests.faults.processes import Processes
from tests.faults.servers import Servers


@pytest.fixture
def servers(tmp_path):
    with Processes(tmp_path) as processes:
        yield Servers(processes)


async def test_a_cluster_that_does_not_know_its_address_is_reached_where_it_was_asked(servers):
    cluster = "cluster-enabled yes", f"cluster-port {available_port(LOOPBACK)}"
    servers.launch("node", *cluster, "cluster-preferred-endpoint-type unknown-endpoint")
    servers.ask("node", "CLUSTER", "ADDSLOTSRANGE", 0, 16383)
    topology = await probe(servers.url_of("node"))
    assert (topology.is_cluster, topology.primaries) == (True, {(LOOPBACK, servers.ports["node"])})


async def test_a_unix_socket_serves_the_store_and_the_broker(servers):
    with tempfile.TemporaryDirectory() as directory:  # a socket's path must be short
        servers.launch("local", f"unixsocket {directory}/redis")
        url = f"unix://:{servers.password}@{directory}/redis?db=2"
        await probe(url)
        node = SimpleNamespace(settings=ServiceSettings(redis_url="", broker_url=url, secret=""))
        with celery_app(node) as app:
            app.send_task(FIRE)
        with servers.client("local", db=2) as redis:
            assert redis.llen("handforhand") == 1
