"""What seeds have found, each brought about directly: a seed's story changes with the code."""

import asyncio

import pytest

from handforhand.gateway.security.auth import Auth
from handforhand.runtime.journal.commits import START
from handforhand.runtime.journal.copy import Copy, sealed
from handforhand.runtime.journal.history import shard_of
from handforhand.runtime.journal.store import Changes
from handforhand.runtime.process.replicas import BEAT_SECONDS
from handforhand.v1 import director_service_pb2 as desk
from handforhand.v1 import table_service_pb2 as tables
from handforhand.v1 import tournament_service_pb2 as lobby
from handforhand.v1.auth_service_pb2 import ROLE_OPERATOR
from handforhand.views.stages import id_of
from tests.faults.simulation.clients import Client
from tests.faults.simulation.luck import Luck
from tests.faults.simulation.run import in_a_world
from tests.faults.simulation.staged import Staged, played, until
from tests.faults.simulation.store import Connection, Server
from tests.faults.simulation.world import Network, World
from tests.runtime.contracts.writing import commits_after
from tests.runtime.tally import new_kind


def test_a_gateway_starts_though_the_store_fails_as_it_asks_what_is_revoked(monkeypatch):
    async def story(timeline, luck, outcome):
        world, refresh = World(timeline, luck), Auth.refresh

        async def as_the_store_stops(auth):
            if not world.store.life:
                world.store.stop()
            await refresh(auth)

        monkeypatch.setattr(Auth, "refresh", as_the_store_stops)
        await asyncio.sleep(1)
        assert not world.store.up
        world.store.start()
        await asyncio.sleep(1 + BEAT_SECONDS)
        assert len(world.store.memory.heartbeats("gateway")) == 2

    outcome = in_a_world(1, story)
    assert not outcome.failure, outcome.failure


def test_a_step_back_does_not_drop_the_log_of_an_event_that_has_just_ended():
    async def story(timeline, luck, outcome):
        world = World(timeline, luck)
        operator = Client(world, ROLE_OPERATOR, "operator")
        settings = {"name": "Brief", "blinds": {"big_blind": 2}, "min_buy_in": 40, "max_buy_in": 40}
        id = (await operator.call(tables.CreateTableRequest(settings=settings))).table.id
        for player in "ann", "bob":
            await operator.call(tables.SitDownRequest(table_id=id, player_id=player, chips=40))
        await operator.call(tables.CloseTableRequest(table_id=id))
        for step, log_is_whole in (-600, True), (600 + 3600, False):
            world.store.epoch += step
            await asyncio.sleep(3)
            assert (world.store.memory.commits(id, 1)[0].previous == START) == log_is_whole

    outcome = in_a_world(1, story)
    assert not outcome.failure, outcome.failure


async def test_a_failover_in_the_middle_of_a_load_is_not_damage():
    loop, kind = asyncio.get_running_loop(), new_kind()
    server = Server(loop, Luck(), 0)
    store = Connection(server, loop.time)
    kept, lost = (each._replace(events=sealed(b"[1]")) for each in commits_after(START, 2))
    await store.commit("j", START, Changes(kind.name, [kept]))
    server.replicated = len(server.writes)
    await store.commit("j", kept.position, Changes(kind.name, [lost]))
    read = store.commits

    async def and_fail_over(journal, first):
        page = await read(journal, first)
        server.lose_last(60)
        return page

    store.commits = and_fail_over
    copy = await Copy.load(store, "j", kind)
    assert (copy.position, copy.state.total) == (kept.position, 1)


@pytest.mark.parametrize("trouble", ["none", "streams are cut", "the tournament is not heard"])
def test_a_player_who_is_moved_away_and_back_is_told_of_no_hand_twice(trouble, monkeypatch):
    async def story(world):
        event = await (await Staged(world).create(table_size=5)).start(6)
        table, direct = await event.table(1), event.director.call
        whom = {"tournament_id": event.id, "player_id": table.seats[0].player_id}
        if trouble == "streams are cut":
            world.luck.odds = {"stream cut": 0.5}
        elif trouble == "the tournament is not heard":
            publish = Connection.publish
            monkeypatch.setattr(
                Connection, "publish", lambda it, id, c: id == event.id or publish(it, id, c)
            )
        await direct(desk.MovePlayerRequest(**whom, table_id=f"{event.id}-2"))
        await direct(desk.VoidHandRequest(hand_id=table.hand.id))
        await direct(desk.VoidHandRequest(hand_id=(await event.table(2)).hand.id))
        await direct(desk.MovePlayerRequest(**whom, table_id=table.id))
        await asyncio.sleep(8)
        assert whom["player_id"] in [seat.player_id for seat in (await event.table(1)).seats]
        world.luck.odds = {}
        await event.play_out_and_check()

    played(story)


def outliving_a_failover(monkeypatch, world, method, on_its_way_back=False):
    """The first such call, or its answer, arrives after the loss of all that led up to it."""
    send, held = Network.send, []

    def fail_over():
        held.append(method)
        log = world.store.writes
        last = max(n for n, write in enumerate(log) if write.name == "commit")
        world.store.replicated = last
        assert world.store.lose_last(60) == 1

    async def held_up(network, address, call):
        is_the_one = call.method == method and not held
        if is_the_one and not on_its_way_back:
            fail_over()
        answer = await send(network, address, call)
        if is_the_one and on_its_way_back:
            fail_over()
        return answer

    monkeypatch.setattr(Network, "send", held_up)
    return held


def test_a_result_does_not_count_if_a_failover_has_lost_the_end_of_its_hand(monkeypatch):
    async def story(world):
        event = await (await Staged(world).create()).start(3)
        held = outliving_a_failover(monkeypatch, world, "RecordResult")
        await event.play_out_and_check()
        assert held

    played(story)


@pytest.mark.parametrize("lost", ["the seat's hand", "the target's answer"])
def test_a_satellites_seat_is_in_one_place_whatever_a_failover_loses(lost, monkeypatch):
    async def story(world):
        target = await Staged(world, "target").create()
        event = await Staged(world).create(
            buy_in=450, satellite={"target_tournament_id": target.id}
        )
        await event.start(2)
        held = outliving_a_failover(monkeypatch, world, "Admit", lost == "the target's answer")
        event.hurried = True
        await until(lambda: held)
        if lost == "the seat's hand":  # so that nobody wins it again
            how = desk.CANCELLATION_REFUND
            await event.director.call(
                desk.CancelTournamentRequest(tournament_id=event.id, cancellation=how)
            )
        await asyncio.sleep(5)
        standings = lobby.ListStandingsRequest(tournament_id=target.id)
        assert len((await target.director.call(standings)).entries) == (lost != "the seat's hand")

    played(story)


def test_a_flight_is_handed_over_again_if_the_node_of_its_day_2_has_lost_that():
    async def story(world):
        world.store.is_cluster = True
        stages = [{"name": "1A", "end_level": 1}, {"name": "1B", "end_level": 1}, {"name": "2"}]
        day_2, flight = await Staged(world).create(stages=stages), Staged(world, "flight")
        flight.id = id_of(day_2.id, 1)
        await flight.start(2)
        world.store.replicated = len(world.store.writes)

        async def stacks_sent():
            asked = lobby.ListStagesRequest(tournament_id=day_2.id)
            first, _, last = (await day_2.director.call(asked)).stages
            return last.entries if first.handed_over else None

        flight.hurried = True
        while not await stacks_sent():  # noqa: ASYNC110
            await asyncio.sleep(0.5)
        assert world.store.lose_last(60, shard_of(day_2.id))
        assert await stacks_sent() == 0
        await asyncio.sleep(40)
        assert await stacks_sent() == 1

    played(story)
