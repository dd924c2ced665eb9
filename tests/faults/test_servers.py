"""Less usual ways in which a Redis may be set up."""

import pytest

from handforhand.cli.local.ports import LOOPBACK, available_port
from handforhand.runtime.store import probe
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
