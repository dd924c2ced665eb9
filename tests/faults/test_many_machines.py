"""Clusters, failovers, and replicas that come and go during play."""

import asyncio

import pytest

from handforhand.client import Client, Unavailable
from handforhand.runtime.journal.history import shard_of
from handforhand.runtime.process.replicas import SERVICES
from handforhand.runtime.redis import keys
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import table_pb2
from handforhand.v1.play_service_pb2 import ActRequest
from tests.e2e.cardroom import eventually, level, operator_token, prompt_of, to_act
from tests.faults.fleet import fleet_in
from tests.faults.servers import Cluster, Sentinels
from tests.faults.witness import check_books, check_everything, seat_witnesses

LONG_EVENT = {"starting_stack": 50_000, "steps": [level(100)], "table_size": 3, "buy_in": 997}


async def more_play(witnesses, actions=30):
    def count():
        return sum(len(witness.acted_at) for witness in witnesses)

    async def enough():
        return count() >= wanted

    wanted = count() + actions
    await eventually(enough)


def finish_quickly(witnesses):
    for witness in witnesses:
        witness.bot, witness.think = lambda spot: spot.all_in(), 0


def heads_of(id):
    """A key of the tournament's journal, and of each of its four tables'."""
    return [keys.JournalKeys(name).head for name in (id, *(f"{id}-{n}" for n in range(1, 5)))]


async def event_on_every_node(room, cluster):
    """Ids are random, and two in five leave a node without any of the event's journals."""
    while True:
        id = await room.create(**LONG_EVENT)
        if set(map(cluster.home_of, heads_of(id))) == set(cluster.NODES):
            return id


async def playing(room, group, id=None):
    id = id or await room.create(**LONG_EVENT)
    witnesses = await seat_witnesses(room, group, id, 12, think=0.02)
    for witness in witnesses:
        witness.bot = lambda spot: spot.check_or_call()
    await room.start(id)
    await more_play(witnesses)
    return id, witnesses


async def test_on_a_cluster_every_service_is_replaced_during_play(tmp_path):
    with fleet_in(tmp_path, Cluster) as fleet:
        for service in SERVICES:
            fleet.add(service)
        async with fleet.operator() as room:
            id = await event_on_every_node(room, fleet.servers)
            async with asyncio.TaskGroup() as group:
                _, witnesses = await playing(room, group, id)
                await asyncio.to_thread(fleet.wait_until_whole)
                for service in SERVICES:
                    assert await asyncio.to_thread(fleet.processes.stop, f"{service}-1") == 0
                    await more_play(witnesses)
                for service in "table", "tournament", "worker":
                    fleet.add(service)
                    await eventually(
                        lambda s=service: asyncio.to_thread(lambda: fleet.beating(s) == 2)
                    )
                    await more_play(witnesses)
                finish_quickly(witnesses)
            assert await check_everything(room, id, witnesses) > 240
        for head in heads_of(id):
            assert fleet.servers.ask(fleet.servers.home_of(head), "EXISTS", head) == 1
        assert "Traceback" not in fleet.logs()


async def test_waiting_for_a_replica_loses_nothing_in_a_failover(tmp_path):
    with fleet_in(tmp_path, Sentinels, WAIT_FOR_REPLICAS="1") as fleet:
        servers = fleet.servers
        async with fleet.operator() as room:
            async with asyncio.TaskGroup() as group:
                id, witnesses = await playing(room, group)
                fleet.processes.kill("redis-a")
                await asyncio.to_thread(servers.bring_back, "redis-a")
                await more_play(witnesses)
                finish_quickly(witnesses)
            await check_books(room, id)
            hands = {hand.hand_id: hand for hand in await room.hands(id)}
            for witness in witnesses:
                for turn_id, action in witness.acknowledged.items():
                    hand_id, _, turn = turn_id.rpartition("-")
                    moves = [e.acted.decision for e in hands[hand_id].events if e.HasField("acted")]
                    assert min(moves[int(turn) - 1], table_pb2.DECISION_BET) == action.kind

            id, players = await room.running("ann", "bob")
            name = to_act(await room.dealt(f"{id}-1"))
            fold = {"kind": table_pb2.ACTION_KIND_FOLD}
            act = ActRequest(turn_id=(await prompt_of(players[name], id)).turn_id, action=fold)
            token = await room.token(auth.ROLE_PLAYER, name)
            async with Client(fleet.address, token, patience=0) as impatient:
                with fleet.processes.frozen(servers.replica()):
                    for _ in "the action", "its repeat":
                        with pytest.raises(Unavailable, match="0 of 1 Redis replicas"):
                            await impatient.play.Act(act)
            async with Client(fleet.address, operator_token(fleet.secret), patience=0) as impatient:
                with (
                    fleet.processes.frozen(servers.replica()),
                    pytest.raises(Unavailable, match="0 of 1 Redis replicas"),
                ):
                    await impatient.auth.RevokeToken(auth.RevokeTokenRequest(token_id="0" * 24))


async def test_after_a_failover_that_loses_commits_everyone_agrees_again(tmp_path):
    with fleet_in(tmp_path, Sentinels) as fleet:
        servers = fleet.servers
        async with fleet.operator() as room:
            async with asyncio.TaskGroup() as group:
                id, witnesses = await playing(room, group)
                servers.ask("redis-b", "CONFIG", "SET", "masterauth", "cut off")
                servers.ask("redis-a", "CLIENT", "KILL", "TYPE", "replica")
                await more_play(witnesses, 60)
                fleet.processes.kill("redis-a")
                await eventually(lambda: asyncio.to_thread(told_of_the_loss, witnesses))
                await more_play(witnesses, 60)
                finish_quickly(witnesses)
            await check_books(room, id)
            for witness in witnesses:
                assert witness.seat.entry == await room.entry(id, witness.name)


def told_of_the_loss(witnesses):
    return all(any(m.snapshot.history_lost for m in witness.messages) for witness in witnesses)


@pytest.mark.parametrize("which", ["the tournament", "a table"])
async def test_one_shard_of_a_cluster_may_roll_back_alone(fleet, room, which):
    """Its journal and its alarms go back together, and every other journal stays ahead."""
    async with asyncio.TaskGroup() as group:
        id, witnesses = await playing(room, group)
        shards = {shard_of(f"{id}-{n}") for n in range(1, 5)} - {shard_of(id)}
        shard = shard_of(id) if which == "the tournament" else shards.pop()
        with fleet.servers.client("redis") as redis:
            save = "local all = {} for _, key in ipairs(redis.call('KEYS', ARGV[1])) do "
            save += "table.insert(all, {key, redis.call('DUMP', key)}) end return all"
            saved = redis.eval(save, 0, f"hfh:{{{shard}}}:*")
            await more_play(witnesses, 150)
            with redis.pipeline() as at_once:
                at_once.delete(*redis.keys(f"hfh:{{{shard}}}:*"))
                for key, dump in saved:
                    at_once.restore(key, 0, dump)
                at_once.execute()
        await more_play(witnesses, 60)
        finish_quickly(witnesses)
    await check_books(room, id)
    assert len(await room.hands(id)) == (await room.progress(id)).hands
