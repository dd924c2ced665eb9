"""One site with both profiles, and two gateways and table services: as in the manual."""

import asyncio
import re
import shutil

import pytest
import yaml

from handforhand.launcher.ports import LOOPBACK, available_port
from tests.deploy.caddy import dns_for, start_caddy
from tests.deploy.compose import Compose
from tests.deploy.loopback import MANUAL, ROOT
from tests.docs.commands import commands_in
from tests.e2e.cardroom import Cardroom
from tests.faults.processes import wait_for
from tests.gateway.http.curl import Curl, first
from tests.tools import require

SERVICES = ("gateway", "table", "tournament", "worker")
SCALE = {"gateway": 2, "table": 2}


class Site:
    def __init__(self, compose, domain, ca):
        self.compose, self.domain, self.ca = compose, domain, ca
        self.token = compose.exec("gateway", "handforhand", "token", "operator").decode().strip()
        self.curl = Curl(f"https://{domain}", self.token, ca)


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


def test_the_manual_leads_from_the_server_to_a_players_first_action(site):
    printed = site.compose.shell(commands_in(MANUAL, "A phone at the table"))
    (operator,) = re.findall(r"https://poker.example.com/#/join/(\S+)", printed)
    links = re.findall(rf"https://{site.domain}/#/join/(\S+)", printed)
    players = dict(zip(["ann", "bob"], map(site.curl.with_token, links), strict=True))
    listed = site.curl.with_token(operator).call("TournamentService/ListTournaments")
    (id,) = (each["id"] for each in listed["tournaments"] if each["settings"]["name"] == "Friday")

    def to_act():
        table = site.curl.post("TableService/GetTable", {"tableId": f"{id}-1"}).json.get(
            "table", {}
        )
        seat = table.get("hand", {}).get("turn", {}).get("seat")
        return [each["playerId"] for each in table.get("seats", ()) if each["seat"] == seat]

    (name,) = wait_for(to_act, "the first hand")
    with players[name].stream("PlayService/Follow", {"eventId": id}) as messages:
        turn = first(messages, "prompt")["turnId"]
        players[name].call("PlayService/Act", turnId=turn, action={"kind": "ACTION_KIND_FOLD"})
        assert "DECISION_FOLD" in str(first(messages, "table"))  # so Caddy holds nothing back
    page = players[name].with_headers({"origin": f"https://{site.domain}"})
    with page.websocket("PlayService/Play", {"join": {"eventId": id}}) as socket:
        assert first(socket, "snapshot")["entry"]["playerId"] == name


def test_the_same_port_has_the_app_but_no_metrics(site):
    assert site.curl.get("/").body.lower().startswith(b"<!doctype html>")
    assert site.curl.get("/metrics").status == 404


def test_the_workflows_load_runs_in_a_gateway(site):
    jobs = yaml.safe_load((ROOT / ".github/workflows/ci.yml").read_text())["jobs"]
    runs = [step.get("run", "") for step in jobs["containers"]["steps"]]
    (load,) = (run.split("exec -T gateway")[1].split() for run in runs if " load " in run)
    printed = site.compose.exec("gateway", *load, "--seconds", "1").decode()
    assert re.search(r"Errors +0\b", printed), printed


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
        return Curl(f"http://{prometheus.host}:9090").get(f"/api/v1/{path}").json["data"]

    wait_for(lambda: len(ask("query?query=up==1")["result"]) == 6, "six replicas to be scraped")
    assert ask("rules")["groups"]
    assert compose.stop(prometheus) == 0
