"""The alerts, the dashboard and the manual, against what a real stack reports."""

import json
import re
import subprocess
from pathlib import Path

import yaml

from handforhand.runtime.redis.capacity import note_backup
from tests.e2e.cardroom import refused
from tests.faults.processes import wait_for
from tests.runtime.monitoring.scrapes import Scrape
from tests.tools import require

ROOT = Path(__file__).parents[3]
(GROUP,) = yaml.safe_load((ROOT / "deploy/prometheus/alerts.yml").read_text())["groups"]
ALERTS = {rule["alert"]: rule for rule in GROUP["rules"]}
DASHBOARD = json.loads((ROOT / "deploy/grafana/dashboards/handforhand.json").read_text())
QUERIES = [target["expr"] for panel in DASHBOARD["panels"] for target in panel.get("targets", ())]
MANUAL = (ROOT / "docs/operate/monitoring.md").read_text()
METRIC = r"\b(?:handforhand|process)_\w+"


def pass_promtools_tests(file):
    command = [require("promtool"), "test", "rules", file]
    ran = subprocess.run(command, capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stdout + ran.stderr


async def scrape_after_play(stack, room):
    def whole():
        found = Scrape(stack.http_url)
        has_storage = found("backup_overdue") == 0 and found("disk_needed_bytes")
        has_play = found("ready") == 4 and found("calls_total", method="Register")
        return has_storage and has_play and found

    await note_backup(stack.redis_url, every_seconds=3600)
    await room.play_out(*await room.running("ann", "bob"))
    return wait_for(whole, "every service's metrics")


def test_each_alert_fires_when_it_should_and_not_before():
    pass_promtools_tests(file := ROOT / "deploy/prometheus/alerts_test.yml")
    checks = [
        c for test in yaml.safe_load(file.read_text())["tests"] for c in test["alert_rule_test"]
    ]
    assert {check["alertname"] for check in checks if "exp_alerts" in check} == ALERTS.keys()
    assert {check["alertname"] for check in checks if "exp_alerts" not in check} == ALERTS.keys()


def test_the_manual_says_what_to_do_for_each_alert():
    rows = dict(re.findall(r"^\| `(Handforhand\w+)` \|.*\| (.*) \|$", MANUAL, re.M))
    assert rows == {name: rule["annotations"]["action"] for name, rule in ALERTS.items()}


async def test_every_metric_that_is_named_exists_and_the_manual_names_them_all(own_stack, room):
    samples = (await scrape_after_play(own_stack, room)).samples
    for query in QUERIES + [rule["expr"] for rule in ALERTS.values()]:
        named = set(re.findall(METRIC, query))
        assert named and named <= {sample.name for sample in samples}, query
        labels = {
            pair for sample in samples if sample.name in named for pair in sample.labels.items()
        }
        for label, values in re.findall(r'(\w+)=~?"([^"]*)"', query):
            assert {(label, value) for value in values.split("|")} <= labels, query
        for grouping in re.findall(r"\bby \(([^)]*)\)", query):
            assert set(grouping.split(", ")) <= {label for label, _ in labels}, query
    ours = {re.sub("_(bucket|count|sum)$", "", s.name) for s in samples if "handforhand" in s.name}
    assert set(re.findall(r"^\| `(handforhand_\w+)`", MANUAL, re.M)) == ours


async def test_every_query_of_the_dashboard_gives_something_to_draw(own_stack, room, tmp_path):
    def series(sample):
        labels = ",".join(f'{name}="{value}"' for name, value in sample.labels.items())
        step = sample.value if re.search("_(total|bucket|count|sum)$", sample.name) else 0
        return {"series": f"{sample.name}{{{labels}}}", "values": f"{sample.value}+{step}x5"}

    def draws(query):
        expr = f"count({query.replace('$__rate_interval', '5m')}) > bool 0"
        return {"expr": expr, "eval_time": "5m", "exp_samples": [{"labels": "{}", "value": 1}]}

    with refused("TABLE_NOT_FOUND"):
        await room.table("absent")
    await scrape_after_play(own_stack, room)
    refusal = {"component": "gateway", "reason": "TABLE_NOT_FOUND"}
    wait_for(lambda: Scrape(own_stack.http_url)("refusals_total", **refusal), "the refusal")
    test = {
        "interval": "1m",
        "input_series": list(map(series, Scrape(own_stack.http_url).samples)),
        "promql_expr_test": list(map(draws, QUERIES)),
    }
    (tmp_path / "dashboard.yml").write_text(yaml.safe_dump({"tests": [test]}))
    pass_promtools_tests(tmp_path / "dashboard.yml")
