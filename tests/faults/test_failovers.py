"""The store and the broker find the primary again. `failovers.py` has the same during play."""

import asyncio
from contextlib import closing, suppress
from types import SimpleNamespace

import pytest

from handforhand.launcher.ports import LOOPBACK, available_port
from handforhand.runtime.journal.commits import START
from handforhand.runtime.journal.store import Changes, read_after
from handforhand.runtime.redis import keys
from handforhand.runtime.redis.client import probe
from handforhand.runtime.redis.location import UnusableStore
from handforhand.runtime.redis.pipeline import (
    NotReplicated,
    StoreReadOnly,
    StoreUnavailable,
    StoreUnfit,
)
from handforhand.runtime.rpc.failures import Unavailable
from handforhand.tournament.broker import Broker, BrokerUnavailable, celery_app, refuse_if_unusable
from tests.e2e.cardroom import eventually
from tests.faults.processes import Processes, wait_for
from tests.faults.servers import Cluster, OneAddress, Servers, node_with, store_at
from tests.runtime.contracts.writing import KIND, add, commits_after

JOURNAL = "t0123456789abcdef"


@pytest.fixture
def processes(tmp_path):
    with Processes(tmp_path) as running:
        yield running


async def at_last(attempt):
    async def worked():
        with suppress(Unavailable):
            await attempt()
            return True

    await eventually(worked)


async def test_behind_one_address_writes_news_and_tasks_follow_the_primary(processes):
    servers, news = OneAddress(processes), asyncio.Queue()
    listener = SimpleNamespace(heard=news.put_nowait, subscribed=lambda: news.put_nowait("on"))
    with closing(Broker(node_with(servers.url))) as broker:
        async with store_at(servers.url) as store:
            store.follow(JOURNAL, listener)
            assert await news.get() == "on"
            await broker.publish([], 0)
            servers.fail_over()
            await at_last(lambda: add(store, JOURNAL))
            assert await news.get() == "on"
            (commit,) = await add(store, JOURNAL)
            while (await news.get()).position != commit.position:
                pass
            with pytest.raises(BrokerUnavailable, match="read only replica"):
                await broker.publish([], 0)
            assert not broker.is_well()
            await broker.publish([], 0)
            assert broker.is_well()
    assert servers.ask("redis-b", "LLEN", "handforhand") == 2


async def test_by_default_a_commit_waits_for_a_replica_until_that_has_fallen_behind(processes):
    servers = Servers(processes)
    servers.launch("replica", f"replicaof {LOOPBACK} {servers.ports['redis']}")
    async with store_at(servers.url) as store:

        async def waits():
            return store.waits_for_replicas

        await eventually(waits)
        await at_last(lambda: add(store, JOURNAL))
        assert servers.ask("replica", "EXISTS", keys.of(JOURNAL).head)
        with processes.frozen("replica"):
            with pytest.raises(NotReplicated):
                await add(store, JOURNAL)
            await at_last(lambda: add(store, JOURNAL))
            assert not store.waits_for_replicas


async def test_a_primary_that_is_down_keeps_no_other_waiting_for_a_lost_replica(processes):
    """As when a machine of a cluster is lost, with one primary and another's replica."""
    servers = Cluster(processes)
    home = servers.home_of(keys.of(JOURNAL).head)
    other = next(name for name in servers.NODES if name != home)
    servers.launch("replica", "cluster-enabled yes", f"cluster-port {available_port(LOOPBACK)}")
    bus = servers.ask(home, "CONFIG", "GET", "cluster-port")[1]
    servers.ask("replica", "CLUSTER", "MEET", LOOPBACK, servers.ports[home], bus)
    its_id = servers.ask(home, "CLUSTER", "MYID")
    wait_for(lambda: servers.ask("replica", "CLUSTER", "REPLICATE", its_id), "the replica")
    async with store_at(servers.url) as store:

        async def waits():
            return store.waits_for_replicas

        await eventually(waits)
        with processes.frozen(other), processes.frozen("replica"):
            await at_last(lambda: add(store, JOURNAL))
            assert not store.waits_for_replicas


async def test_a_primary_that_takes_over_is_held_to_the_same_terms(processes):
    servers = OneAddress(processes)
    servers.ask("redis-b", "CONFIG", "SET", "appendonly", "no")
    async with store_at(servers.url) as store:
        servers.fail_over()
        with pytest.raises(StoreReadOnly):
            await add(store, JOURNAL)
        with pytest.raises(StoreUnfit, match="set appendonly yes"):
            await add(store, JOURNAL)
        servers.ask("redis-b", "CONFIG", "SET", "appendonly", "yes")
        await add(store, JOURNAL)


async def test_sentinels_are_asked_as_a_user_and_none_is_believed_about_a_replica(processes):
    servers = Servers(processes)
    servers.launch("replica", f"replicaof {LOOPBACK} {servers.ports['redis']}")
    rights = "+ping +sentinel|get-master-addr-by-name +sentinel|masters"
    for name, named in ("behind", "replica"), ("right", "redis"):
        watch = f"sentinel monitor poker {LOOPBACK} {servers.ports[named]} 2"
        login = f"sentinel auth-pass poker {servers.password}"
        servers.launch(name, watch, login, f"user asker on >word {rights}", sentinel=True)
    servers.ports["dead"] = available_port(LOOPBACK)

    def url(*sentinels):
        where = servers.url_of(*sentinels).replace("redis:", "redis+sentinel:")
        return f"{where}/poker?sentinel_username=asker&sentinel_password=word"

    with pytest.raises(StoreUnavailable, match="which is a replica"):
        await probe(url("behind"))
    topology = await probe(url("dead", "behind", "right"))
    assert topology.primaries == {(LOOPBACK, servers.ports["redis"])}
    with closing(Broker(node_with(url("dead", "right")))) as broker:
        await broker.publish([], 0)
    assert servers.ask("redis", "LLEN", "handforhand") == 1
    with pytest.raises(UnusableStore, match=r"must begin redis\+sentinel://"):
        await probe(servers.url_of("right"))

    wait_for(lambda: servers.linked("replica"), "the replica")
    servers.ask("replica", "CONFIG", "SET", "appendonly", "no")
    with pytest.raises(UnusableStore, match=f"replica at {LOOPBACK}:{servers.ports['replica']}"):
        await probe(url("right"))
    servers.ask("replica", "CONFIG", "SET", "replica-priority", 0)
    await probe(url("right"))


async def test_a_cluster_is_checked_at_every_node_and_a_slot_may_move_under_a_journal(processes):
    cluster, its = Cluster(processes), keys.of(JOURNAL)
    cluster.ask("redis-c", "CONFIG", "SET", "appendfsync", "everysec")
    with pytest.raises(UnusableStore, match=f":{cluster.ports['redis-c']} could lose"):
        await probe(cluster.url)
    cluster.ask("redis-c", "CONFIG", "SET", "appendfsync", "always")
    with pytest.raises(UnusableStore, match="cannot be a Redis Cluster"):
        refuse_if_unusable(celery_app(node_with(cluster.url_of("redis-a"))))

    async with store_at(cluster.url) as store:
        (first,) = await add(store, JOURNAL)
        source = cluster.home_of(its.head)
        with cluster.migrating(its.head) as move:
            move(its.head)
            assert await read_after(store, JOURNAL, START) == [first]
            (second,) = commits_after(first.position)
            changes = Changes(KIND, [second])
            waiting = asyncio.create_task(store.commit(JOURNAL, first.position, changes))

            async def is_put_off():
                return "errorstat_TRYAGAIN" in cluster.ask(source, "INFO", "errorstats")

            await eventually(is_put_off)
        assert await waiting
        assert await read_after(store, JOURNAL, START) == [first, second]
        assert cluster.ask(source, "DBSIZE") == 0
