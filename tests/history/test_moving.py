"""An event answers the same wherever it is, whatever happens during its move."""

import asyncio
import json
from pathlib import Path

import pytest

from handforhand.engine.orders import Recall
from handforhand.engine.refusals import EventOver, Missing
from handforhand.engine.table import play
from handforhand.engine.table.events import Recalled
from handforhand.history import backlog
from handforhand.history.writer import Writer
from handforhand.kinds import KINDS
from handforhand.kinds.table import TABLES
from handforhand.runtime.journal.keeping import Keeping
from handforhand.runtime.redis import keys
from handforhand.runtime.redis.pipeline import StoreUnavailable
from handforhand.v1 import tournament_service_pb2 as lobby
from handforhand.v1.archive_service_pb2 import DeleteEventRequest
from handforhand.v1.director_service_pb2 import CancelTournamentRequest
from handforhand.v1.play_service_pb2 import GetDealProofRequest
from tests.e2e.cardroom import eventually, feed_from, level, operator_token, refused
from tests.history import evenings
from tests.history.evenings import answers, bytes_in_redis, on_both, to_its_end
from tests.history.house import SECRET, house_on
from tests.stored import dump, midway


def let_markers_of_parts_expire(redis):
    for key in redis.scan_iter("hfh:*-*:head"):
        assert redis.ttl(key) > 0
        redis.delete(key)


async def rows_of(house, id):
    tables = "journals commits records receipts listings feed events ledger_rows hand_rows"
    counts = (f"SELECT count(*) FROM {table} WHERE event_id = :id" for table in tables.split())
    return [(await house.select(count, id=id))[0][0] for count in counts]


@on_both
async def test_every_answer_is_the_same_after_the_move(own_url, redis, history_url):
    async with house_on(own_url, history_url) as house:
        room = house.room
        older = await evenings.tournament(room)
        await room.create(name="Friday")
        cursor = (await feed_from(room))[1]
        id, players = await room.running(*evenings.PLAYERS, name="friday", table_size=2, buy_in=500)
        await room.dealt(f"{id}-1")
        opening = {
            "watch_tournament": (id, (await anext(room.watch_tournament(id))).cursor),
            "watch_table": (f"{id}-1", (await anext(room.watch_table(f"{id}-1"))).cursor),
        }
        await room.play_out(id, players)
        await evenings.until_closed(room, id)

        async def everything(room):
            streams = [await to_its_end(getattr(room, call)(*at)) for call, at in opening.items()]
            return (
                streams,
                await feed_from(room, cursor),
                await answers(room, id),
                await answers(room, older),
            )

        before = await everything(room)
        assert not before[0][0][0].snapshot.history_lost and bytes_in_redis(redis, id) > 10_000
        assert await backlog.size(house.worker.live, KINDS) == 2
        await house.move()
        assert await backlog.size(house.worker.live, KINDS) == 0
        assert await everything(room) == before
    let_markers_of_parts_expire(redis)
    async with house_on(own_url, history_url) as cold:
        assert await everything(cold.room) == before
        assert (await midway.audit(cold.room, id)).discrepancies == []


async def test_redis_keeps_only_a_marker_and_what_comes_later_is_moved_too(house, redis):
    id = await evenings.tournament(house.room)
    await house.move()
    assert [key for key in dump.dump_all(redis) if id in key and redis.ttl(key) < 0] == [
        keys.of(id).head
    ]
    assert bytes_in_redis(redis, id) < 400
    await midway.audit(house.room, id)
    directives = await house.room.directives(id)
    assert directives[-1].command == "read_all_cards" and await house.waiting()
    await house.move()
    assert await house.room.directives(id) == directives
    assert bytes_in_redis(redis, id) < 400


async def test_a_late_command_gets_its_first_reply_and_starts_nothing_afresh(house, redis):
    room, create = house.room, house.room.tournaments.CreateTournament
    request = lobby.CreateTournamentRequest(
        settings={"name": "Once", "steps": [level(100)]}, request_id="1"
    )
    first = await create(request)
    await room.cancel(first.tournament.id)
    id = await evenings.tournament(room)
    await house.move()
    let_markers_of_parts_expire(redis)
    before = dump.dump_all(redis)
    assert await create(request) == first
    with refused("TOURNAMENT_OVER"):
        await room.director.CancelTournament(
            CancelTournamentRequest(tournament_id=id, cancellation=1)
        )
    tables = Keeping(house.worker, KINDS).keep(TABLES)
    await tables.compact(f"{id}-1")
    with pytest.raises(EventOver):
        await tables.run(
            f"{id}-1", lambda table, _: table.record(Recalled(999, 0, True)), creates=True
        )
    with pytest.raises(Missing):
        await tables.run(f"{id}-9", lambda table, _: play.recall(table, Recall(1)), creates=True)
    assert dump.dump_all(redis) == before


@on_both
async def test_a_move_that_dies_at_any_step_is_finished_by_the_next(house, redis, monkeypatch):
    id = await evenings.tournament(house.room)
    before, saved = await answers(house.room, id), dump.dump_all(redis)
    steps = "leave_marker drop_part clear_alarms drop_receipts unlist drop_feed unlist_if_at"

    async def die(*_):
        raise StoreUnavailable("it died")

    for target, step in (Writer, "flush"), *((house.worker.live, step) for step in steps.split()):
        with monkeypatch.context() as dying:
            dying.setattr(target, step, die)
            await house.move_once()
        assert await house.waiting()
        assert await answers(house.room, id) == before, step
        assert target is not Writer or dump.dump_all(redis) == saved
    await house.move()
    assert await answers(house.room, id) == before
    assert bytes_in_redis(redis, id) < 400


async def test_nothing_leaves_redis_unless_it_is_read_back(house, redis):
    id = await evenings.tournament(house.room)
    saved = dump.dump_all(redis)
    await house.select(
        "CREATE TRIGGER rot AFTER INSERT ON records BEGIN UPDATE records SET data = x'00' "
        "WHERE collection = 'hands'; END"
    )
    await house.move_once()
    assert dump.dump_all(redis) == saved and await house.waiting()
    await house.select("DROP TRIGGER rot")
    await house.move()
    assert (await midway.audit(house.room, id)).discrepancies == []


async def test_a_commit_during_a_move_is_not_lost(house, monkeypatch):
    id, live = await evenings.tournament(house.room), house.worker.live

    def after_an_audit(step):
        async def late(*arguments):
            await midway.audit(house.room, id)
            return await step(*arguments)

        return late

    for count, step in enumerate(("leave_marker", "unlist_if_at"), start=1):
        with monkeypatch.context() as racing:
            racing.setattr(live, step, after_an_audit(getattr(live, step)))
            await house.move_once()
        assert await house.waiting()
        assert [each.command for each in await house.room.directives(id)].count(
            "read_all_cards"
        ) == count
    await house.move()


@on_both
async def test_deleting_leaves_nothing_in_either_store_even_during_a_move(
    house, redis, monkeypatch
):
    room = house.room
    moved = await evenings.tournament(room)
    await house.move()
    assert all(await rows_of(house, moved))
    moving, flush = await evenings.tournament(room), Writer.flush

    async def deleted_first(writer):
        monkeypatch.undo()
        await room.archive.DeleteEvent(DeleteEventRequest(event_id=moving))
        await flush(writer)

    monkeypatch.setattr(Writer, "flush", deleted_first)
    await house.move_once()
    await room.archive.DeleteEvent(DeleteEventRequest(event_id=moved))
    await house.move()
    for id in moved, moving:
        assert not any(await rows_of(house, id))
        with refused("TOURNAMENT_NOT_FOUND"):
            await room.tournament(id)
    assert await house.select("SELECT * FROM result_rows") == []
    assert [item.WhichOneof("kind") for item in (await feed_from(room))[0]] == 2 * ["event_deleted"]


@on_both
async def test_an_open_table_moves_its_old_hands_and_plays_on(house, redis, monkeypatch):
    monkeypatch.setattr(backlog, "KEPT_LIVE", 4)
    room = house.room
    id = await evenings.open_table(room)
    hands = keys.of(id).collection("hands")
    for last in 12, 24:
        await evenings.fold_until(room, id, last)
        before = await answers(room, id)
        await house.move()
        assert await answers(room, id) == before and len(before["hands"]) == last - 1
        assert redis.hlen(hands) == 4
    await evenings.close(room, id)
    await house.move()
    assert bytes_in_redis(redis, id) < 400
    found = await midway.audit(room, id)
    assert (found.hands, found.discrepancies) == (24, [])
    assert await house.select("SELECT count(*), max(number) FROM hands") == [(24, 24)]
    assert await house.select("SELECT count(*), sum(amount) FROM ledger_lines") == [(4, 0)]


async def test_a_raked_table_keeps_few_lines_in_redis_and_old_hands_keep_their_proofs(
    house, redis, monkeypatch
):
    monkeypatch.setattr(backlog, "KEPT_LIVE", 2)
    room, rake = house.room, {"basis_points": 1000, "no_flop_no_drop": False}
    id = await evenings.open_table(room, blinds={"big_blind": 10}, rake=rake)
    await evenings.fold_until(room, id, 6)
    player, request = await room.player(evenings.PLAYERS[0]), GetDealProofRequest(hand_id=f"{id}-2")
    proof = await player.play.GetDealProof(request)
    await house.move()
    assert redis.hlen(keys.of(id).collection("ledger")) == 2
    await evenings.close(room, id)
    await house.move()
    assert await player.play.GetDealProof(request) == proof and len(proof.openings) == 2
    raked = "SELECT count(*), sum(amount) FROM ledger_lines WHERE kind = 'rake'"
    assert await house.select(raked) == [(6, 6)]


async def test_a_full_store_can_export_delete_and_move(house, redis):
    room = house.room
    kept, deleted = await evenings.tournament(room), await evenings.tournament(room)
    abandoned = await room.create()
    redis.config_set("maxmemory", 1)
    with refused("STORE_FULL"):
        await room.with_token(operator_token(SECRET), patience=1).create()
    beats = await house.worker.registry.heartbeats("tournament")

    async def beats_go_on():
        return await house.worker.registry.heartbeats("tournament") != beats

    await eventually(beats_go_on)
    assert (await midway.audit(room, kept)).discrepancies == []
    await room.cancel(abandoned)
    await room.archive.DeleteEvent(DeleteEventRequest(event_id=deleted))
    await house.move()
    assert (await midway.audit(room, kept)).discrepancies == []


async def test_the_first_formats_store_moves_over_whole(own_url, redis, history_url):
    saved = json.loads((Path(dump.__file__).parent / "format-1" / "store.json").read_text())
    dump.load(redis, saved["keys"])
    async with house_on(own_url, history_url) as house:
        await midway.play_to_the_end(house.room, saved["tournament"])
        await eventually(house.waiting)
        ended = [line.partition(".")[2] for line in await house.waiting()]
        before = await asyncio.gather(*(house.room.lines(id) for id in ended))
        await house.move()
    async with house_on(own_url, history_url) as cold:
        assert await asyncio.gather(*(cold.room.lines(id) for id in ended)) == before
        for id in ended:
            assert (await midway.audit(cold.room, id)).discrepancies == []
