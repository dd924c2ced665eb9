"""One site with both profiles, and two gateways and table services: as in the manual."""

import asyncio
import json
import shutil
import ssl
from urllib.error import HTTPError
from urllib.request import HTTPSHandler, ProxyHandler, Request, build_opener

import pytest
import yaml

from handforhand.cli.local.ports import LOOPBACK, available_port
from tests.deploy.caddy import dns_for, start_caddy
from tests.deploy.compose import Compose
from tests.e2e.cardroom import Cardroom
from tests.faults.processes import wait_for
from tests.tools import require

SERVICES = ("gateway", "table", "tournament", "worker")
SCALE = {"gateway": 2, "table": 2}


class Site:
    def __init__(self, compose, domain, ca):
        self.compose, self.domain, self.ca = compose, domain, ca
        self.token = compose.exec("gateway", "handforhand", "token", "operator").decode().strip()

    def get(self, url, body=None, **headers):
        trusting = HTTPSHandler(context=ssl.create_default_context(cafile=self.ca))
        url = f"https://{self.domain}{url}" if url.startswith("/") else url
        with build_opener(ProxyHandler({}), trusting).open(Request(url, body, headers)) as response:
            return response.read().decode()

    def call(self, method, **request):
        headers = {"authorization": f"Bearer {self.token}", "content-type": "application/json"}
        body = json.dumps(request).encode()
        return json.loads(self.get(f"/handforhand.v1.{method}", body, **headers))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    domain = f"localhost:{available_port(LOOPBACK)}"
    with (
        Compose(tmp_path_factory.mktemp("site"), "https", "monitoring", DOMAIN=domain) as compose,
        dns_for(compose) as dns,
    ):
        compose.up(*SERVICES, **SCALE)
        compose.wait()
        yield Site(compose, domain, start_caddy(compose, dns))


@pytest.fixture
async def room(site):
    async with Cardroom(site.domain, site.token, ca=site.ca) as operator:
        yield operator


async def test_a_tournament_is_played_through_caddy_while_every_replica_is_replaced(site, room):
    compose, everyone_may_shove = site.compose, False

    def bot(spot):
        return spot.all_in() if everyone_may_shove else spot.check_or_fold()

    def replace(service):
        for old in compose.of(service):
            compose.wait_until_healthy([compose.start(compose.place(old.container))])
            assert compose.stop(old) == 0

    names = [f"player{number}" for number in range(8)]
    slowly = {"hand_pause": {"nanos": 300_000_000}}
    id, players = await room.running(*names, table_size=2, buy_in=100, timing=slowly)
    playing = asyncio.create_task(room.play_out(id, players, bot))
    for service in SERVICES:
        await asyncio.to_thread(replace, service)
    assert not playing.done()
    everyone_may_shove = True
    await playing
    assert (await room.standings(id))[0].stack == 8000
    assert sum(line.amount for line in await room.lines(id)) == 0


async def test_the_same_port_has_the_app_and_json_but_no_metrics(site, room):
    id = await room.create(name="Friday")
    shown = site.call("TournamentService/GetTournament", tournamentId=id)
    assert shown["tournament"]["settings"]["name"] == "Friday"
    assert site.get("/").lower().startswith("<!doctype html>")
    with pytest.raises(HTTPError, match="404"):
        site.get("/metrics")


def test_prometheus_scrapes_every_replica_and_loads_the_alerts(site, tmp_path):
    require("prometheus"), require("wget")
    compose, container = site.compose, site.compose.container("prometheus")

    # Prometheus can only ask the machine's own DNS, so it is given the answers.
    folder = shutil.copytree(container.mounts["/etc/prometheus"], tmp_path / "prometheus")
    config = yaml.safe_load((folder / "prometheus.yml").read_text())
    (job,) = config["scrape_configs"]
    (asked,) = job.pop("dns_sd_configs")
    targets = [f"{r.host}:{asked['port']}" for name in asked["names"] for r in compose.of(name)]
    job |= {"static_configs": [{"targets": targets}], "scrape_interval": "1s"}
    (folder / "prometheus.yml").write_text(yaml.safe_dump(config))
    container.mounts["/etc/prometheus"] = folder

    prometheus = compose.start(compose.place(container))
    compose.wait_until_healthy([prometheus])

    def ask(path):
        return json.loads(site.get(f"http://{prometheus.host}:9090/api/v1/{path}"))["data"]

    wait_for(lambda: len(ask("query?query=up==1")["result"]) == 6, "six replicas to be scraped")
    assert ask("rules")["groups"]
    assert compose.stop(prometheus) == 0
