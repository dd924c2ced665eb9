"""Searches and the broadcast, in Redis and after the move."""

from contextlib import suppress
from dataclasses import replace
from random import Random
from types import SimpleNamespace

from handforhand.client import ServerError
from handforhand.gateway.hands import histories
from handforhand.gateway.hands.broadcasts import Broadcasts
from handforhand.gateway.routing import Router
from handforhand.gateway.security.tokens import Grant
from handforhand.runtime.process.clock import Clock
from handforhand.runtime.process.registry import TimeMarks
from handforhand.v1.broadcast_service_pb2 import GetBroadcastRequest
from handforhand.v1.director_service_pb2 import DisqualifyPlayerRequest, VoidHandRequest
from handforhand.v1.play_service_pb2 import FollowRequest
from handforhand.v1.player_service_pb2 import ErasePlayerRequest
from handforhand.v1.table_service_pb2 import ListHandsRequest, ListTablesRequest
from tests.e2e.cardroom import eventually, level, refused, seconds
from tests.e2e.test_review import fold_a_hand


def facts_of(hand):
    table = hand.events[0].hand_started
    pots = [event.pot_awarded for event in hand.events if event.HasField("pot_awarded")]
    return SimpleNamespace(
        id=hand.hand_id,
        table=table.id,
        players={seat.player_id for seat in table.seats if seat.dealt_in},
        pot=sum(share.amount for pot in pots for share in pot.shares),
        showdown=any(event.HasField("shown") for event in hand.events),
    )


async def test_a_search_finds_the_same_hands_by_any_pages_wherever_they_are(house, monkeypatch):
    monkeypatch.setattr(histories, "_MOST_SEARCHED", 5)
    room, random = house.room, Random(1)
    id, players = await room.running("ann", "bob", "cat", "dan", table_size=2, steps=[level(200)])
    folds = iter([True] * 6)
    await room.play_out(
        id,
        players,
        lambda spot: spot.check_or_fold() if next(folds, random.random() < 0.3) else spot.all_in(),
    )
    every = [facts_of(hand) for hand in await room.hands(id)]
    one, other = sorted(every[0].players)
    searches = [
        ({"player_id": "ann"}, lambda hand: "ann" in hand.players),
        ({"player_id": "an"}, lambda hand: False),
        ({"player_id": one, "other_player_id": other}, lambda hand: {one, other} <= hand.players),
        ({"table_id": f"{id}-2"}, lambda hand: hand.table == f"{id}-2"),
        ({"level": 1}, lambda hand: True),
        ({"level": 2}, lambda hand: False),
        ({"min_pot": 500}, lambda hand: hand.pot >= 500),
        ({"max_pot": 200, "player_id": one}, lambda hand: hand.pot <= 200 and one in hand.players),
        ({"showdown": True}, lambda hand: hand.showdown),
        ({"showdown": False}, lambda hand: not hand.showdown),
    ]

    async def found(**asked):
        pages = room.pages(room.tables.ListHands, ListHandsRequest(event_id=id, **asked))
        return [hand.hand_id async for page in pages for hand in page.hands]

    for _ in "in Redis", "in history":
        for filters, wanted in searches:
            expected = [hand.id for hand in every if wanted(hand)]
            assert await found(page_size=2, **filters) == expected
            assert await found(page_size=3, newest_first=True, **filters) == expected[::-1]
        await house.move()
    for wrong in {"table_id": f"t{'0' * 16}-1"}, {"min_pot": 2, "max_pot": 1}, {"level": -1}:
        with refused("INVALID_FIELD"):
            await found(**wrong)


async def test_the_browsers_of_a_player_are_few_unreadable_and_erased_with_them(house, redis):
    room = house.room
    id, ann = await room.create(), await room.player("ann")
    for number in range(7):
        stream = ann.play.Follow(FollowRequest(event_id=id, browser_id=f"browser {number}"))
        await stream.read()
        stream.cancel()
    (key,) = redis.keys("hfh:browsers:*")
    kept = redis.zrange(key, 0, -1)
    assert len(kept) == 5 and b"browser" not in b"".join(kept) and redis.ttl(key) > 0
    await room.players.ErasePlayer(ErasePlayerRequest(player_id="ann"))

    async def is_gone():
        return not redis.exists(key)

    await eventually(is_gone)


class Times:
    """A store's time of day and a process's own, as a test moves them."""

    def __init__(self, start):
        self.passed, self.of_day, self.marks, self.history = 0, start, TimeMarks(0, 0), b""

    async def time(self):
        return self.of_day + self.passed

    async def time_marks(self):
        return self.marks

    async def clock_history(self):
        return self.history

    async def raise_time_marks(self, marks, history):
        self.marks, self.history = TimeMarks(*map(max, self.marks, marks)), history


async def test_the_final_table_is_broadcast_after_a_delay_that_no_step_shortens(house):
    room, node = house.room, house.worker
    with refused("INVALID_FIELD"):
        await room.create(broadcast_delay=seconds(599))
    with refused("NO_BROADCAST"):
        await room.broadcasts.GetBroadcast(GetBroadcastRequest(tournament_id=await room.create()))
    id, players = await room.running(
        "ann", "bob", "cat", "dan", table_size=2, broadcast_delay=seconds(600)
    )
    await fold_a_hand(room, f"{id}-1", players)
    for player in "cat", "dan":
        await room.director.DisqualifyPlayer(
            DisqualifyPlayerRequest(tournament_id=id, player_id=player)
        )

    async def the_final_table():
        listed = (await room.tables.ListTables(ListTablesRequest(tournament_id=id))).tables
        if len(listed) == 1 and (await room.progress(id)).players_left == 2:
            return listed[0].id
        for table in listed:
            if table.hand.id:
                with suppress(ServerError):
                    await room.director.VoidHand(VoidHandRequest(hand_id=table.hand.id))
        return None

    final = await eventually(the_final_table)
    played = [(await fold_a_hand(room, final, players))[0] for _ in range(2)]

    times = Times(node.clock.now() / 1000 + 1)
    clock = Clock(times, lambda: times.passed)

    async def shown(passed=0, step=0, number=0, restart=False):
        nonlocal clock
        times.passed, times.of_day = times.passed + passed, times.of_day + step
        clock = Clock(times, lambda: times.passed - 1e5) if restart else clock
        broadcasts = Broadcasts(Router(replace(node, clock=clock)))
        await clock.sync()
        request = GetBroadcastRequest(tournament_id=id, number=number)
        return await broadcasts.get_broadcast(request, Grant.public("here"))

    await shown(passed=-3600)  # the gateway has run for an hour
    assert not (await shown(passed=3600)).total_size
    assert not (await shown(step=86_400)).total_size
    assert not (await shown(passed=500, number=1)).HasField("hand")
    assert not (await shown(step=86_400, restart=True)).total_size
    latest = await shown(passed=102)
    assert (latest.total_size, latest.hand.hand_id, latest.complete) == (2, played[1], False)
    first = (await shown(number=1)).hand
    assert first.hand_id == played[0]
    assert [len(seat.cards) for seat in first.events[0].hand_started.seats] == [2, 2]
    assert not (await shown(number=3)).HasField("hand")

    assert (await shown(restart=True)).total_size == 2
    await room.cancel(id)
    await house.move()
    assert (await shown()).complete and (await shown(number=1)).hand == first


async def test_a_clock_that_was_set_back_and_put_right_unseen_makes_no_hand_seem_older():
    times = Times(1_900_000_000)
    frozen, awake = (Clock(times, lambda: times.passed) for _ in range(2))
    for clock in frozen, awake:
        await clock.sync()
    times.passed, times.of_day = 0.5, times.of_day - 3600
    await awake.sync()
    ended_at = awake.now()
    times.of_day += 3600
    for clock in frozen, Clock(times, lambda: times.passed):
        await clock.sync()
        assert clock.earliest_within(600_000) <= ended_at - 599_000
