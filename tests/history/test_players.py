"""A player's results are the same wherever their events are, and an erasure reaches them there."""

import asyncio
import json
import re
import zlib
from collections import Counter
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest

from handforhand.engine.profile import Erasure
from handforhand.history import schema
from handforhand.history.address import SQLITE
from handforhand.history.adoption import renew
from handforhand.history.erasing.walk import erase
from handforhand.kinds import profiles
from handforhand.launcher import erasures
from handforhand.launcher.backups import verifying
from handforhand.records import audit_trail
from handforhand.records.erasing import Eraser
from handforhand.runtime.redis.pipeline import StoreUnavailable
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import player_service_pb2 as pb
from handforhand.v1 import table_service_pb2 as tables
from handforhand.v1 import tournament_service_pb2 as lobby
from handforhand.v1.chat_service_pb2 import SayRequest
from handforhand.v1.director_service_pb2 import CANCELLATION_SETTLE, CorrectStackRequest
from handforhand.v1.invitation_service_pb2 import ApproveGuestRequest
from tests.e2e.cardroom import eventually, feed_from, has, refused, seconds, until
from tests.e2e.seasons import evening
from tests.e2e.test_invitations import invite, joined
from tests.history import evenings
from tests.history.evenings import on_both, to_its_end
from tests.history.house import house_on
from tests.history.test_outages import copy_of, put_back
from tests.stored import dump, midway

ZOE, NAME = "zoe.quill", "Zoé Quillfeather"
TRACES = re.compile(b"quill|" + b"quill".hex().encode(), re.IGNORECASE)


@pytest.fixture
async def house(own_url, redis, history_url):
    async with house_on(own_url, history_url, public_url="http://127.0.0.1") as running:
        yield running


async def tournament(room):
    id = await room.create(name="Friday", table_size=2, buy_in=1000, fee=100)
    request = lobby.RegisterRequest(
        request_id=id, tournament_id=id, player_id=ZOE, display_name=NAME
    )
    await room.tournaments.Register(request)
    players = await room.enter(id, "ann", "bob", "cy") | {ZOE: await room.player(ZOE)}
    await room.start(id)
    await room.director.CorrectStack(
        CorrectStackRequest(tournament_id=id, player_id=ZOE, chips=100, reason="miscount")
    )
    await room.play_out(id, players)
    await evenings.until_closed(room, id)
    return id


async def table_that_she_has_left(room):
    """It goes on, with a hand under way."""
    settings = {"name": "Cash", "currency": "EUR", "blinds": {"big_blind": 2}}
    request = tables.CreateTableRequest(settings=settings | {"timing": {"hand_pause": seconds(0)}})
    id, zoe = (await room.tables.CreateTable(request)).table.id, await room.player(ZOE)
    for player in ZOE, "ann":
        await room.tables.SitDown(tables.SitDownRequest(table_id=id, player_id=player, chips=200))
    await zoe.chat.Say(SayRequest(table_id=id, text="Quillfeather here"))
    await evenings.fold_until(room, id, 2)
    await room.tables.SitDown(tables.SitDownRequest(table_id=id, player_id="bob", chips=200))
    await zoe.tables.LeaveTable(tables.LeaveTableRequest(table_id=id))
    while ZOE in str(table := await room.dealt(id)):
        await evenings.fold(room, table)
    return id


async def career(room, player):
    calls, request = room.players, pb.ListPlayerResultsRequest(player_id=player, page_size=1)
    pages = room.pages(calls.ListPlayerResults, request)
    results = [result async for page in pages for result in page.results]
    return await calls.GetPlayer(pb.GetPlayerRequest(player_id=player)), results


async def everyone(room):
    pages = room.pages(room.players.ListPlayers, pb.ListPlayersRequest(page_size=2))
    return sorted([(p.player_id, p.display_name) async for page in pages for p in page.profiles])


async def erased(room, player, **options):
    alias = (
        await room.players.ErasePlayer(pb.ErasePlayerRequest(player_id=player, **options))
    ).alias

    async def is_done():
        seen = await room.players.GetPlayer(pb.GetPlayerRequest(player_id=player))
        return not seen.profile.erasing

    await eventually(is_done)
    return alias


def pieces(stored):
    """Each key and value, and what a hand inflates to."""
    if isinstance(stored, dict):
        stored = [*stored.items()]
    if isinstance(stored, list | tuple):
        yield from (piece for each in stored for piece in pieces(each))
    elif isinstance(stored, bytes):
        yield stored
        with suppress(zlib.error):
            yield audit_trail.inflated(stored)
    else:
        yield str(stored).encode()


async def traces_in(house, redis, history_url, traces=TRACES):
    read = {
        b"hash": redis.hgetall,
        b"string": redis.get,
        b"list": lambda key: redis.lrange(key, 0, -1),
        b"zset": lambda key: redis.zrange(key, 0, -1),
        b"stream": redis.xrange,
    }
    places = {key: [key, read.get(redis.type(key), bytes)(key)] for key in redis.scan_iter()}
    for table in schema.METADATA.tables if history_url else ():
        places[table] = await house.select(f"SELECT * FROM {table}")
    if history_url.startswith(SQLITE):
        files = Path(history_url.removeprefix(SQLITE)).parent.iterdir()
        # A process that closes a database's file loses its locks on it, so another reads it.
        for file in files:
            cat = await asyncio.create_subprocess_exec("cat", file, stdout=asyncio.subprocess.PIPE)
            places[file.name] = (await cat.communicate())[0]
    return [place for place, held in places.items() if any(map(traces.search, pieces(held)))]


@on_both
async def test_results_survive_the_move_and_an_erasure_leaves_no_trace(house, redis, history_url):
    room = house.room
    moved = await tournament(room)
    closed = await table_that_she_has_left(room)
    await evenings.close(room, closed)
    await room.players.RenamePlayer(pb.RenamePlayerRequest(player_id=ZOE, display_name=NAME))
    refunded = await room.create()
    await room.enter(refunded, ZOE)
    await room.cancel(refunded)
    await room.auth.IssueJoinLinks(auth.IssueJoinLinksRequest(players=[{"player_id": "dee"}]))

    before = await career(room, ZOE), await everyone(room)
    (player, results), listed = before
    assert [result.event_id for result in results] == [refunded, closed, moved]
    assert listed == [*((id, id) for id in ("ann", "bob", "cy", "dee")), (ZOE, NAME)]
    assert (results[2].place, results[2].field_size) == ((await room.entry(moved, ZOE)).place, 4)
    booked = Counter()
    for line in [*await room.lines(moved), *await room.lines(closed)]:
        booked[line.currency] += line.amount * (line.player_id == ZOE)
    assert {each.currency: each.net for each in player.winnings} == booked
    await house.move()
    assert (await career(room, ZOE), await everyone(room)) == before
    await midway.audit(room, moved)
    await house.move()  # again, which keeps its first snapshot too

    live, open_table = await tournament(room), await table_that_she_has_left(room)
    next_week, zoe = await room.create(), await room.player(ZOE)
    issued = await room.auth.IssueJoinLinks(
        auth.IssueJoinLinksRequest(players=[{"player_id": ZOE}])
    )
    await zoe.tournaments.Register(lobby.RegisterRequest(tournament_id=next_week))
    with refused("PLAYER_IN_EVENT"):
        await erased(room, ZOE)
    await zoe.tournaments.Unregister(lobby.UnregisterRequest(tournament_id=next_week))

    async def answers():
        ended = moved, live
        return [
            [await room.lines(id) for id in (*ended, closed, open_table, refunded)],
            [[await room.standings(id), await room.directives(id)] for id in ended],
            [await room.hands(id) for id in (*ended, closed, open_table)],
            [
                await room.tournaments.ListLogLines(lobby.ListLogLinesRequest(tournament_id=id))
                for id in ended
            ],
            [await room.table(f"{id}-{number}") for id in ended for number in (1, 2)],
            (await feed_from(room))[0],
        ]

    was, winnings = repr(await answers()), (await career(room, ZOE))[0].winnings
    watching = room.watch_table(open_table)
    await anext(watching)
    assert len(await traces_in(house, redis, history_url)) > 20
    alias = await erased(room, ZOE)

    assert await traces_in(house, redis, history_url) == []
    assert repr(await answers()) == was.replace(ZOE, alias).replace(NAME, alias)
    assert (await until(watching, has("snapshot"))).snapshot.history_lost
    await evenings.fold(room, await room.dealt(open_table))
    await evenings.close(room, open_table)
    await to_its_end(watching)
    await house.move()
    for id in moved, live, closed, open_table:
        assert (await midway.audit(room, id)).discrepancies == []
    assert len(await to_its_end(room.watch_tournament(moved))) == 1
    assert len(await to_its_end(room.watch_table(f"{moved}-1"))) == 1
    assert (await career(room, alias))[0].winnings == winnings
    assert (await career(room, ZOE))[1] == []
    theirs = await room.tournaments.ListTournaments(lobby.ListTournamentsRequest(entered_by=alias))
    assert [each.id for each in theirs.tournaments] == [live, refunded, moved]
    assert await traces_in(house, redis, history_url) == []
    assert issued.links[0].token_id in await house.worker.registry.revoked()


@on_both
async def test_a_tie_is_the_same_after_the_move(house):
    room = house.room
    id, _ = await room.running("ann", "bob", "cy", buy_in=100)
    await room.cancel(id, CANCELLATION_SETTLE)
    before = await career(room, "ann")
    assert [(each.place, each.tied_with, each.won) for each in before[1]] == [(1, 2, 100)]
    await house.move()
    assert await career(room, "ann") == before


async def test_an_erasure_that_dies_at_each_write_is_finished_by_the_next(
    house, redis, history_url, monkeypatch
):
    room, node = house.room, house.worker
    await room.enter_roster(moved := await room.create(buy_in=5), {ZOE: NAME, "ann": "Ann"})
    await room.start(moved)
    await room.play_out(moved, {id: await room.player(id) for id in (ZOE, "ann")})
    await house.move()
    await room.enter_roster(live := await room.create(buy_in=5), {ZOE: NAME})
    await room.cancel(live)
    allowed = deaths = 0

    def dying(write):
        async def write_or_die(*arguments):
            nonlocal allowed
            if (allowed := allowed - 1) < 0:
                raise StoreUnavailable("killed")
            return await write(*arguments)

        return write_or_die

    for name in "commit", "rewrite_numbered", "rewrite_appended", "rewrite_feed":
        monkeypatch.setattr(node.live, name, dying(getattr(node.live, name)))
    monkeypatch.setattr(node.database, "run", dying(node.database.run))
    while True:
        with suppress(StoreUnavailable):
            allowed = deaths = deaths + 1
            await erase(node, Eraser(ZOE, Erasure("erased-1", keeps_id=False)))
            break
    monkeypatch.undo()

    assert deaths > 10 and await traces_in(house, redis, history_url) == []
    for id in moved, live:
        assert (await room.entry(id, "erased-1")).display_name == "erased-1"
        assert (await midway.audit(room, id)).discrepancies == []


async def test_a_backup_is_whole_while_a_moved_event_waits_to_move_again(
    house, own_url, history_url
):
    room, file = house.room, Path(history_url.removeprefix(SQLITE))
    await room.enter_roster(id := await room.create(), {ZOE: NAME})
    await room.cancel(id)
    for change in partial(midway.audit, room, id), partial(erased, room, ZOE):
        await house.move()
        await change()
        assert await house.waiting()
        assert (await asyncio.to_thread(verifying.read, own_url, file)).flaws == []
    await house.select("DELETE FROM journals")
    assert len((await asyncio.to_thread(verifying.read, own_url, file)).flaws) == 1


async def test_a_guest_and_an_applicant_are_erased_from_invitations(house, redis, history_url):
    room, id = house.room, await house.room.create()
    code = (await invite(room, id, approval_required=True)).code
    stranger = room.with_token("")
    guest, applicant = [await joined(stranger, code, f"{NAME} {n}") for n in (1, 2)]
    await room.invitations.ApproveGuest(ApproveGuestRequest(event_id=id, player_id=guest.id))
    await guest.accept(code)
    await guest.unregister(id)
    for each in guest, applicant:
        await erased(room, each.id)
    assert await traces_in(house, redis, history_url) == []


async def test_with_no_database_it_waits_for_play_and_may_keep_the_id(own_url, redis, monkeypatch):
    monkeypatch.setattr("handforhand.tournament.profiles._ERASED_AGAIN_AFTER", 100)
    async with house_on(own_url, "") as house:
        room, ended = house.room, await tournament(house.room)
        running = await room.create()
        zoe = (await room.enter(running, ZOE, "ann", "bob"))[ZOE]
        await zoe.tournaments.Unregister(lobby.UnregisterRequest(tournament_id=running))
        await room.start(running)
        lines = await room.lines(ended)

        await room.players.ErasePlayer(pb.ErasePlayerRequest(player_id=ZOE, keep_id=True))
        with refused("PLAYER_BEING_ERASED"):
            await room.enter(await room.create(), ZOE)
        assert (await room.entry(ended, ZOE)).display_name == NAME
        await room.cancel(running)
        alias = await erased(room, ZOE, keep_id=True)

        assert await traces_in(house, redis, "", re.compile(b"Quillfeather")) == []
        assert (await room.entry(ended, ZOE)).display_name == alias
        assert await room.lines(ended) == lines


async def test_a_player_of_the_first_format_has_results_and_is_erased(own_url, redis, history_url):
    saved = json.loads((Path(dump.__file__).parent / "format-1" / "store.json").read_text())
    dump.load(redis, saved["keys"])
    async with house_on(own_url, history_url) as house:
        room, id = house.room, saved["tournament"]
        await midway.play_to_the_end(room, id)
        await evenings.until_closed(room, id)
        before = await career(room, "cat")
        net = sum(line.amount for line in await room.lines(id) if line.player_id == "cat")
        assert [result.net for result in before[1] if result.event_id == id] == [net]
        await house.move()
        assert await career(room, "cat") == before

        await erased(room, "cat")
        left = await traces_in(house, redis, history_url, re.compile(b"\x03cat|:636174"))
        # That format kept no list of its receipts, which expire in a day.
        assert set(left) <= {key.encode() for key in saved["keys"] if ":receipt:" in key}
        assert (await midway.audit(room, id)).discrepancies == []


@pytest.mark.parametrize("has_moved", [False, True])
async def test_an_erasure_is_made_again_in_a_store_that_is_restored_from_before_it(
    own_url, redis, history_url, tmp_path, has_moved
):
    database = Path(history_url.removeprefix(SQLITE))
    async with house_on(own_url, history_url) as house:
        id = await evening(house.room, [ZOE, "ann"], {ZOE: NAME})
        if has_moved:
            await house.move()
        backup = copy_of(redis)
        await house.select("VACUUM INTO :copy", copy=str(tmp_path / "copy"))
        await evening(house.room, ["newcomer", "ann"])
        for player in ZOE, "newcomer":
            await erased(house.room, player)
    made = await erasures.compare(own_url, [])
    erasures.add(tmp_path, made | {erasures.Erased("another", profiles.id_of("ann"), 1, False)})
    assert not TRACES.search((tmp_path / erasures.FILE).read_bytes())

    put_back(redis, backup)
    for file in database.parent.iterdir():
        file.unlink()
    (tmp_path / "copy").rename(database)
    await renew(own_url, history_url)
    async with house_on(own_url, history_url) as house:
        assert await traces_in(house, redis, history_url)
        await erasures.compare(own_url, erasures.read(tmp_path))

        async def are_erased():
            return all([(await profiles.stored(house.worker, e.profile)).erased_at for e in made])

        await eventually(are_erased)
        assert await traces_in(house, redis, history_url) == []
        assert [e.player_id[:7] for e in await house.room.standings(id)] == ["erased-", "ann"]
        again = await erasures.compare(own_url, erasures.read(tmp_path))
        assert await erasures.compare(own_url, again | made) == again and len(again) == 2


async def test_of_two_erasures_that_a_store_has_missed_the_one_that_keeps_no_id_is_made(
    own_url, history_url
):
    async with house_on(own_url, history_url) as house:
        await evening(house.room, [ZOE, "ann"])
        store, id = house.worker.lineage.first, profiles.id_of(ZOE)
        missed = [erasures.Erased(store, id, 1, True), erasures.Erased(store, id, 2, False)]
        await erasures.compare(own_url, missed)
        assert False in {each.keeps_id for each in await erasures.compare(own_url, [])}
