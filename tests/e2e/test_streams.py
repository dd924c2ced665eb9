"""A stream has no gap, repeat or reordering, and resumes where it was left or says it cannot."""

import asyncio
from contextlib import aclosing
from random import Random

from handforhand.client import bots
from handforhand.runtime.redis.keys import JournalKeys
from handforhand.v1 import director_service_pb2 as desk
from handforhand.v1 import tournament_pb2 as pb
from handforhand.v1.archive_service_pb2 import DeleteEventRequest
from tests.e2e.cardroom import level, refused

NAMES = [f"p{n}" for n in range(10)]


def story(messages):
    """What a stream told, apart from what happens on a clock of its own."""
    told = []
    for message in messages:
        told += [event for event in message.tournament.events if not event.milestone]
        told += [*message.table.events, message.hole_cards, message.prompt]
    return [part for part in told if part.ByteSize()]


async def test_players_get_every_event_of_their_hands_once_through_moves_and_reconnections(room):
    id = await room.create(table_size=3, steps=[level(60, 1)])
    players = await room.enter(id, *NAMES)
    heard = {name: [] for name in NAMES}

    async def play_on_a_bad_line(name, first):
        random, cursor, view = Random(name), first.cursor, None
        bot = bots.plausible(random)
        while True:
            with players[name].seat(id, cursor) as seat:
                seat.view = view or seat.view
                async for message in seat:
                    heard[name].append(message)
                    if message.HasField("prompt"):
                        await seat.act(
                            message.prompt, bot(bots.Spot(seat.view.table, message.prompt))
                        )
                    if random.random() < 0.1:
                        break
                else:
                    return
                cursor, view = seat.cursor, seat.view
            await asyncio.sleep(random.choice([0, 0, 0.05]))

    firsts = {}
    for name, player in players.items():
        with player.seat(id) as seat:
            firsts[name] = await anext(seat)
    await room.start(id)
    await asyncio.gather(*(play_on_a_bad_line(name, firsts[name]) for name in NAMES))

    hands, moves = await room.hands(id), 0
    for name, messages in heard.items():
        assert not any(message.HasField("snapshot") for message in messages)
        by_hand, seated_at = {}, ""
        for message in messages:
            for event in message.tournament.events:
                moves += bool(event.entry_changed.seat_change.from_table_id)
                seated_at = event.entry_changed.seat_change.to_table_id or seated_at
            for event in message.table.events:
                assert message.table.table_id == seated_at
                if event.HasField("hand_started"):
                    assert event.hand_started.hand.id not in by_hand
                    current = by_hand[event.hand_started.hand.id] = []
                if event.WhichOneof("kind") not in ("turn_started", "time_bank_used"):
                    current.append(event)
        for hand in hands:
            if any(s.player_id == name and s.dealt_in for s in hand.events[0].hand_started.seats):
                assert by_hand[hand.hand_id] == list(hand.events)
        assert messages[-1].progress.state == pb.TOURNAMENT_STATE_FINISHED
    assert moves >= 3


def three_at_most_go_all_in(spot):
    """For several hands, and yet fewer than a table's log keeps."""
    all_in = sum(not seat.stack for seat in spot.opponents)
    return spot.all_in() if all_in < 3 else spot.check_or_fold()


async def test_a_stream_read_long_afterwards_tells_the_same_story(room):
    id = await room.create(steps=[level(100)], starting_stack=500)
    players = await room.enter(id, *NAMES[:7])
    with players["p0"].seat(id) as live:
        cursor = (await anext(live)).cursor
        await room.start(id)
        await room.play_out(id, players, three_at_most_go_all_in)
        as_it_happened = [message async for message in live]
    with players["p0"].seat(id, cursor) as later:
        assert story([message async for message in later]) == story(as_it_happened)
    with players["p0"].seat(id, as_it_happened[-1].cursor) as after_the_end:
        assert [message async for message in after_the_end] == []


async def announce(room, id, text):
    await room.director.Announce(desk.AnnounceRequest(tournament_id=id, text=text))


def announcements(messages):
    return [e.announcement for m in messages for e in m.tournament.events if e.announcement]


async def test_a_watcher_resumes_across_more_than_a_page_of_the_log(room):
    id = await room.create()
    cursor = (await anext(room.watch_tournament(id))).cursor
    for start in range(0, 450, 50):
        await asyncio.gather(*(announce(room, id, str(n)) for n in range(start, start + 50)))
    await room.cancel(id)
    told = announcements([message async for message in room.watch_tournament(id, cursor)])
    assert told == [d.detail for d in await room.directives(id) if d.command == "announce"]
    assert len(told) == 450


async def test_what_pub_sub_drops_is_read_from_the_log(room, store):
    id = await room.create()
    watch = room.watch_tournament(id)
    await anext(watch)
    redis = store.new_connection(store.topology.home_of(JournalKeys(id).channel))
    for n in range(3):
        await redis.send_command("CLIENT", "KILL", "TYPE", "pubsub")
        await redis.read_response()
        await announce(room, id, str(n))
    await redis.disconnect()
    await room.cancel(id)
    assert announcements([message async for message in watch]) == ["0", "1", "2"]


async def test_a_cursor_whose_history_is_gone_gets_a_fresh_snapshot_that_says_so(room, store):
    id = await room.create()
    async with aclosing(room.watch_tournament(id)) as watch:
        first = await anext(watch)
    assert not first.snapshot.history_lost
    await room.enter(id, "ann", "bob", "cat")
    for n in range(20):
        await announce(room, id, str(n))
    await store.call("XTRIM", JournalKeys(id).log, "MAXLEN", 1)
    rolled_back = f"{id}.24-00000000.0."
    for cursor in first.cursor, rolled_back:
        fresh = await anext(room.watch_tournament(id, cursor))
        assert fresh.snapshot.history_lost and fresh.snapshot.tournament.progress.entries == 3
    await room.cancel(id)  # with no snapshot behind that trim, it could not be loaded again
    await room.archive.DeleteEvent(DeleteEventRequest(event_id=id))


async def test_a_cursor_from_elsewhere_is_refused(room):
    id, other = await room.create(), await room.create()
    for cursor in (await anext(room.watch_tournament(other))).cursor, "nonsense", f"{id}.x.0.":
        with refused("INVALID_FIELD"):
            await anext(room.watch_tournament(id, cursor))


async def test_an_idle_stream_has_heartbeats_and_a_player_gets_the_field_with_them(room):
    id = await room.create()
    ann = (await room.enter(id, "ann"))["ann"]
    with ann.seat(id) as seat:
        await anext(seat)
        await room.enter(id, "bob", "cat")
        message = await anext(seat)
        assert message.HasField("heartbeat"), "others' registrations are not sent one by one"
        assert message.progress.entries == 3
