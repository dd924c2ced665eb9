"""What the operator is told of memory, disk, backups and history, from a Valkey of its own."""

import asyncio
import shutil
from dataclasses import replace

import psutil
import pytest
from redis import Redis
from typer.testing import CliRunner

from handforhand.cli.main import app
from handforhand.engine.units import HOUR, MINUTE
from handforhand.gateway.monitoring.attention import Attention
from handforhand.gateway.monitoring.stores import Stores
from handforhand.gateway.security.tokens import Grant
from handforhand.kinds.tournament import TOURNAMENTS
from handforhand.runtime.monitoring.vitals import Vitals
from handforhand.runtime.process.running import connect
from handforhand.runtime.process.settings import Monitoring, ServiceSettings
from handforhand.runtime.redis import keys
from handforhand.runtime.redis.machine import describe_machine
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import monitor_service_pb2 as pb
from tests.e2e.cardroom import eventually
from tests.faults.processes import Processes, wait_for
from tests.faults.servers import Servers

MB = 1_000_000
WARNING, CRITICAL = pb.SEVERITY_WARNING, pb.SEVERITY_CRITICAL


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with Processes(tmp_path_factory.mktemp("storage")) as processes:
        yield Servers(processes).url


@pytest.fixture
def redis(url):
    with Redis.from_url(url) as client:
        client.config_set("maxmemory", 0)
        client.flushall()
        yield client


class Floor:
    def __init__(self, node):
        self.node, self.stores = node, Stores(node)
        self._attention = Attention(node, self.stores)

    async def says(self, kind, role=auth.ROLE_OPERATOR, event_id=""):
        grant = Grant.new(role, "someone", event_id)
        seen = await self._attention.get_attention(pb.GetAttentionRequest(), grant)
        return next((concern for concern in seen.concerns if concern.kind == kind), None)

    async def metric(self, name):
        found = {family.name: family.samples[0].value for family in await self.stores.readings()}
        return found.get(f"handforhand_{name}")

    def later(self, by):
        now = self.node.clock.now
        self.node.clock.now = lambda: now() + by


@pytest.fixture
def settings(url, redis):
    return ServiceSettings(url, url, "s" * 32)


@pytest.fixture
async def floor(settings):
    async with connect(settings) as node:
        yield Floor(node)


async def test_memory_is_told_of_before_it_is_full_and_when_it_is_and_only_to_the_operator(
    floor, redis
):
    await floor.node.replicas.join("gateway", "here")
    assert await floor.says(pb.CONCERN_KIND_MEMORY_LOW) is None
    assert await floor.metric("redis_memory_limit_bytes") == redis.info()["total_system_memory"]
    redis.setrange("ballast", 40 * MB, "x")
    used = await floor.metric("redis_memory_bytes")
    for share, severity in (0.7, None), (0.8, WARNING), (0.95, CRITICAL), (2, CRITICAL):
        redis.config_set("maxmemory", int(used / share))
        concern = await floor.says(pb.CONCERN_KIND_MEMORY_LOW)
        assert (concern and concern.severity) == severity
    assert "filled 100%" in concern.summary
    assert "Raise its maxmemory" in concern.advice
    for role in auth.ROLE_DIRECTOR, auth.ROLE_AUDIT:
        assert await floor.says(pb.CONCERN_KIND_MEMORY_LOW, role) is None
    assert await floor.says(pb.CONCERN_KIND_MEMORY_LOW, event_id="t" + "0" * 16) is None


async def test_no_replica_is_counted_as_gone_while_redis_takes_no_heartbeats(floor, redis):
    async def counted():
        return list(await Vitals(floor.node).replicas())

    async def not_counted():
        return not await counted()

    await floor.node.replicas.join("gateway", "here")
    await eventually(counted)
    redis.config_set("min-replicas-to-write", 1)
    try:
        await eventually(not_counted)
    finally:
        redis.config_set("min-replicas-to-write", 0)


async def test_the_disk_is_told_of_as_the_launcher_or_the_gateway_finds_it(
    floor, url, settings, tmp_path
):
    assert await floor.metric("disk_free_bytes") is None
    for free, severity in (700, None), (500, WARNING), (150, CRITICAL), (0, CRITICAL):
        await describe_machine(url, {"disk_free": free * MB, "disk_needed": 200 * MB})
        concern = await floor.says(pb.CONCERN_KIND_DISK_LOW)
        assert (concern and concern.severity) == severity
        assert await floor.metric("disk_free_bytes") == free * MB
    async with connect(replace(settings, monitoring=Monitoring(disk=tmp_path))) as node:
        assert 0 < await Floor(node).metric("disk_free_bytes") <= shutil.disk_usage(tmp_path).total


async def test_a_rewrite_that_failed_is_critical_until_one_succeeds(floor, redis):
    def rewrite():
        redis.bgrewriteaof()
        return wait_for(lambda: redis.info()["aof_rewrite_in_progress"] == 0, "the rewrite")

    redis.set("game", "on")
    redis.config_set("rdb-key-save-delay", 600_000_000)
    redis.bgrewriteaof()
    (child,) = psutil.Process(redis.info()["process_id"]).children()
    child.kill()
    concern = await eventually(lambda: floor.says(pb.CONCERN_KIND_DISK_LOW))
    assert (concern.severity, await floor.metric("redis_writes_fail")) == (CRITICAL, 1)
    redis.config_set("rdb-key-save-delay", 0)
    rewrite()
    assert await floor.says(pb.CONCERN_KIND_DISK_LOW) is None


async def test_a_backup_is_overdue_only_after_the_server_has_had_time_for_two(floor, url):
    now = floor.node.clock.now() // 1000
    facts = {"backup_every": 3600, "backup_at": now - 7 * 86400, "started_at": now}
    await describe_machine(url, facts)
    assert await floor.says(pb.CONCERN_KIND_BACKUP_OVERDUE) is None
    assert await floor.metric("backup_age_seconds") >= 7 * 86400

    await describe_machine(url, {"backup_failed_at": now, "backup_failure": "/usb is full."})
    concern = await floor.says(pb.CONCERN_KIND_BACKUP_OVERDUE)
    assert concern.summary == "The last backup failed. The newest good backup is 7 days old."
    assert (concern.advice, await floor.metric("backup_overdue")) == ("/usb is full.", 1)

    await describe_machine(url, {"backup_failed_at": 0})
    assert await floor.metric("backup_overdue") == 0
    floor.later(2 * HOUR + MINUTE)
    assert await floor.says(pb.CONCERN_KIND_BACKUP_OVERDUE)


async def test_the_operators_own_backups_are_watched_from_the_first_that_is_noted(floor, url):
    async def note(hours):
        command = ["backed-up", "--redis-url", url, "--every-hours", str(hours)]
        assert (await asyncio.to_thread(CliRunner().invoke, app, command)).exit_code == 0

    assert await floor.metric("backup_overdue") is None
    await note(24)
    floor.later(30 * HOUR + MINUTE)
    assert await floor.says(pb.CONCERN_KIND_BACKUP_OVERDUE) is None
    floor.later(7 * HOUR)
    assert "37 hours old" in (await floor.says(pb.CONCERN_KIND_BACKUP_OVERDUE)).summary
    await note(0)
    assert await floor.metric("backup_overdue") is None


async def test_an_ended_event_that_stays_in_redis_is_told_of_after_ten_minutes(floor, redis):
    listed = keys.directory(0, TOURNAMENTS.directory)
    redis.zadd(listed, {"0000000000001 t0123456789abcdef": 0})
    await floor.stores.note_what_waits()
    assert await floor.metric("history_backlog") == 1
    assert await floor.says(pb.CONCERN_KIND_HISTORY_BEHIND) is None
    floor.later(11 * MINUTE)
    await floor.stores.note_what_waits()
    concern = await floor.says(pb.CONCERN_KIND_HISTORY_BEHIND)
    assert concern.count == 1 and "HANDFORHAND_HISTORY_URL" in concern.advice
    assert await floor.metric("history_wait_seconds") >= 660
    redis.delete(listed)
    await floor.stores.note_what_waits()
    assert await floor.says(pb.CONCERN_KIND_HISTORY_BEHIND) is None


async def test_a_database_that_does_not_answer_is_told_of_with_its_cause(settings, tmp_path):
    nowhere = f"postgresql://club:hunter2@/history?host={tmp_path}"
    async with connect(replace(settings, history_url=nowhere)) as node:
        floor = Floor(node)
        concern = await eventually(lambda: floor.says(pb.CONCERN_KIND_HISTORY_BEHIND))
        assert "No such file" in concern.advice and "hunter2" not in str(concern)
        assert await floor.metric("history_up") == 0
