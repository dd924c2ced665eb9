"""The back office's feed."""

import asyncio
import base64
from contextlib import aclosing

import pytest

from handforhand.runtime.journal.history import shard_of
from handforhand.runtime.redis import keys
from handforhand.v1 import archive_service_pb2 as archive
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import ledger_pb2 as ledger
from handforhand.v1 import ledger_service_pb2, tournament_pb2
from handforhand.v1 import table_service_pb2 as tables
from handforhand.v1 import tournament_service_pb2 as lobby
from tests.e2e.cardroom import feed_from, has, refused, seconds, until
from tests.e2e.test_standalone import open_table, sit


@pytest.fixture
async def start(room):
    """A cursor past what other tests have left."""
    return (await feed_from(room))[1]


def of(items, event, kind=None):
    theirs = [item for item in items if item.event_id == event]
    if kind:
        return [getattr(item, kind) for item in theirs if item.HasField(kind)]
    return [item.WhichOneof("kind") for item in theirs]


async def test_a_tournament_is_told_from_its_creation_to_its_last_line(room, start):
    id = await room.create(name="Friday", buy_in=100, fee=10)
    players = await room.enter(id, "ann", "bob", "cat", "dan")
    await players.pop("dan").tournaments.Unregister(lobby.UnregisterRequest(tournament_id=id))
    await room.start(id)
    await room.play_out(id, players)
    items, _ = await feed_from(room, start)

    assert of(items, id)[:4] == ["event_opened", "registered", "ledger_line", "ledger_line"]
    assert of(items, id)[-1] == "event_ended"
    assert [entry.player_id for entry in of(items, id, "registered")] == [*players, "dan"]
    assert [entry.player_id for entry in of(items, id, "unregistered")] == ["dan"]
    assert of(items, id, "ledger_line") == await room.lines(id)
    results = {(r.entry.player_id, r.entry.place, r.entry.prize) for r in of(items, id, "result")}
    assert results == {(e.player_id, e.place, e.prize) for e in await room.standings(id)}
    (ended,) = of(items, id, "event_ended")
    finished = tournament_pb2.TOURNAMENT_STATE_FINISHED
    assert (ended.name, ended.state, ended.entries) == ("Friday", finished, 3)


async def test_a_standalone_tables_purchases_and_cash_outs_are_told(room, start):
    id = await open_table(room, approval_time=seconds(600))
    for name in "ann", "bob":
        await sit(room, id, name)
    await room.ledger.ApprovePurchase(
        ledger_service_pb2.ApprovePurchaseRequest(event_id=id, purchase_id=1)
    )
    await room.ledger.RefusePurchase(
        ledger_service_pb2.RefusePurchaseRequest(event_id=id, purchase_id=2)
    )
    await room.tables.CloseTable(tables.CloseTableRequest(table_id=id))
    items, _ = await feed_from(room, start)
    assert of(items, id) == [
        *("event_opened", "purchase", "purchase", "purchase", "ledger_line"),
        *("purchase", "ledger_line", "event_ended"),
    ]
    states = [ledger.PurchaseState.Name(p.state)[15:] for p in of(items, id, "purchase")]
    assert states == ["WAITING", "WAITING", "APPROVED", "REFUSED"]
    assert [line.amount for line in of(items, id, "ledger_line")] == [-500, 500]


async def test_a_reader_that_resumes_after_every_message_has_no_gap_or_repeat(room, start):
    async def event(entries):
        id = await room.create(buy_in=100, fee=10)
        await room.enter_roster(id, {f"n{n}": "" for n in range(entries)})
        await room.cancel(id)  # one commit, with more lines than a message holds
        return id

    busy = asyncio.gather(*map(event, [600, *[5] * 12]))
    read, cursor = [], start
    while True:
        done = busy.done()
        async with aclosing(room.watch_feed(cursor)) as feed:
            message = await anext(feed)
        read, cursor = [*read, *message.items], message.cursor
        assert len(message.items) <= 1000 and len(cursor) <= 400
        if done and message.caught_up:
            break

    at_once, _ = await feed_from(room, start)
    assert len({item.id for item in read}) == len(read)
    assert len({shard_of(id) for id in await busy}) > 1
    for id in await busy:
        assert [i for i in read if i.event_id == id] == [i for i in at_once if i.event_id == id]
        numbers = [int(line.id.partition("/")[2]) for line in of(read, id, "ledger_line")]
        assert numbers == list(range(1, 4 * len(of(read, id, "registered")) + 1)) != []


async def test_an_open_feed_tells_news_has_heartbeats_and_ends_with_its_token(room, start):
    minted = await room.auth.CreateToken(auth.CreateTokenRequest(role=auth.ROLE_AUDIT))
    feed = room.with_token(minted.token).watch_feed(start)
    await until(feed, lambda message: message.caught_up)
    id = await room.create()
    await until(feed, lambda message: of(message.items, id) == ["event_opened"])
    assert (await until(feed, has("heartbeat"))).heartbeat.HasField("outage_time")
    await room.auth.RevokeToken(auth.RevokeTokenRequest(token_id=minted.token_id))
    with refused("TOKEN_REVOKED"):
        await until(feed, lambda _: False)


async def test_a_deleted_event_leaves_only_word_of_that_and_no_cursor_breaks(room, store, start):
    id = await room.create(buy_in=100)
    await room.enter(id, "a name to be forgotten")
    _, midway = await feed_from(room, start)
    await room.cancel(id)
    await room.archive.DeleteEvent(archive.DeleteEventRequest(event_id=id))
    for cursor in start, midway:
        assert of((await feed_from(room, cursor))[0], id) == ["event_deleted"]
    assert b"forgotten" not in b"".join(await store.call("LRANGE", keys.feed(shard_of(id)), 0, -1))


async def test_a_cursor_past_what_redis_has_lost_is_refused(room, store, start):
    id = await room.create()
    _, before = await feed_from(room, start)
    await room.enter(id, "ann")
    _, after = await feed_from(room, before)
    open_feed = room.watch_feed(after)
    await anext(open_feed)
    await store.call("RPOP", keys.feed(shard_of(id)))  # as a failover may
    with refused("FEED_ROLLED_BACK"):
        await feed_from(room, after)
    with refused("FEED_ROLLED_BACK"):
        await until(open_feed, lambda _: False)
    await room.enter(id, "bob", "cat")  # and still, once the feed is longer than it was
    with refused("FEED_ROLLED_BACK"):
        await feed_from(room, after)
    items, _ = await feed_from(room, before)
    assert [entry.player_id for entry in of(items, id, "registered")] == ["bob", "cat"]


@pytest.mark.parametrize("cursor", ["after-1", "é", base64.b64encode(b"short").decode()])
async def test_a_cursor_from_elsewhere_is_refused(room, cursor):
    with refused("INVALID_FIELD"):
        await feed_from(room, cursor)
