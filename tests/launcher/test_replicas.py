"""One stack with several gateways behind its two ports."""

import socket
import sys
from contextlib import AsyncExitStack

import pytest

from handforhand.launcher.ports import LOOPBACK, available_port
from handforhand.launcher.sharing import SharedPorts
from handforhand.launcher.stack import LaunchFailed, LocalStack
from handforhand.runtime.rpc.addresses import bind
from handforhand.v1.auth_service_pb2 import GetCallerRequest
from tests.e2e.cardroom import Cardroom, operator_token
from tests.gateway.http.curl import Curl
from tests.launcher.watching import eventually
from tests.runtime.monitoring.scrapes import Scrape

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux shares out a port")

GATEWAYS = "gateway", "gateway-2"
TRIES = 40  # so that both are reached, but for one time in 2**39


@pytest.fixture(scope="module")
def reports():
    return []


@pytest.fixture(scope="module")
def several(tmp_path_factory, reports):
    directory, replicas = tmp_path_factory.mktemp("several"), {"gateway": 2, "table": 2}
    with LocalStack(
        directory, replicas=replicas, health_port=available_port(LOOPBACK), report=reports.append
    ) as stack:
        yield stack


def port_of(stack):
    return int(stack.address.rpartition(":")[2])


def test_it_is_one_target_with_every_process_ready_and_its_own_log(several):
    names = {*GATEWAYS, "table", "table-2", "tournament", "worker"}
    assert {log.stem for log in several.log_dir.iterdir()} == {*names, "valkey"}
    samples = Scrape(several.http_url).samples
    ready = [s for s in samples if s.name == "handforhand_ready" and s.value]
    assert {s.labels.get("process", s.labels["component"]) for s in ready} == names
    assert len({(s.name, *sorted(s.labels.items())) for s in samples}) == len(samples)


async def test_both_gateways_take_callers_on_both_ports_and_serve_one_game(several):
    def both_had(method):
        scrape = Scrape(several.http_url)
        return all(scrape("calls_total", process=name, method=method) for name in GATEWAYS)

    token = operator_token(several.secret)
    async with AsyncExitStack() as rooms:
        for _ in range(TRIES):
            room = await rooms.enter_async_context(Cardroom(several.address, token))
            await room.auth.GetCaller(GetCallerRequest())
            Curl(several.http_url, token).call("MonitorService/GetVersion")
        await room.play_out(*await room.running("ann", "bob"))
    eventually(lambda: both_had("GetCaller") and both_had("GetVersion"))


def test_another_stack_cannot_share_its_port(several, tmp_path, redis_url):
    other = LocalStack(
        tmp_path, grpc_port=port_of(several), redis_url=redis_url, replicas={"gateway": 2}
    )
    with pytest.raises(LaunchFailed, match="already in use"), other:
        pass


def test_a_program_that_joins_its_port_is_reported(several, reports):
    assert not [report for report in reports if "Another program" in report]
    with bind(LOOPBACK, port_of(several), shared=True):
        eventually(lambda: f"listen on port {port_of(several)}" in "".join(reports))


def test_of_two_that_start_at_once_whichever_sees_the_other_gives_up(several):
    port = port_of(several)
    alone = SharedPorts({port}, lambda: [several.pids()[name] for name in GATEWAYS])
    with socket.create_server(("127.0.0.2", port)), alone.watched(print):
        pass  # the same number at another address is another port
    rival = SharedPorts({port}, lambda: [several.pids()["gateway"]])
    with pytest.raises(LaunchFailed, match="another program does too"), rival.watched(print):
        pass
