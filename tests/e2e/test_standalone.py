"""Standalone tables."""

import asyncio
import tomllib

from handforhand.client import bots
from handforhand.gateway.streams.cursor import Cursor
from handforhand.runtime.redis.keys import JournalKeys
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import ledger_service_pb2 as ledger
from handforhand.v1 import table_pb2
from handforhand.v1 import table_service_pb2 as pb
from handforhand.v1.director_service_pb2 import VoidHandRequest
from handforhand.v1.play_service_pb2 import ActRequest
from tests.e2e.cardroom import eventually, has, prompt_of, refused, seconds, to_act, until


async def open_table(room, **timing):
    timing = {"hand_pause": seconds(0), "action_time": seconds(600)} | timing
    settings = {"name": "Cash", "table_size": 3, "blinds": {"big_blind": 10}, "timing": timing}
    return (await room.tables.CreateTable(pb.CreateTableRequest(settings=settings))).table.id


async def sit(room, id, name, chips=500, seat=0):
    player = await room.player(name)
    await player.tables.SitDown(pb.SitDownRequest(table_id=id, chips=chips, seat=seat))
    return player


async def test_a_buy_in_must_be_within_the_limits_and_find_a_seat(room):
    id = await open_table(room)
    for chips in 199, 1001:
        with refused("STACK_OUT_OF_LIMITS"):
            await sit(room, id, "ann", chips)
    ann = await sit(room, id, "ann", 200, seat=2)
    with refused("ALREADY_SEATED"):
        await sit(room, id, "ann")
    with refused("SEAT_TAKEN"):
        await sit(room, id, "bob", seat=2)
    assert (await ann.tables.TopUp(pb.TopUpRequest(table_id=id, chips=800))).seat.stack == 1000
    with refused("STACK_OUT_OF_LIMITS"):
        await ann.tables.TopUp(pb.TopUpRequest(table_id=id, chips=1))
    assert (await ann.tables.LeaveTable(pb.LeaveTableRequest(table_id=id))).cashed_out == 1000
    assert [line.amount for line in await room.lines(id)] == [-200, -800, 1000]


async def test_during_a_hand_a_top_up_and_a_departure_wait_for_its_end(room):
    id = await open_table(room)
    players = {name: await sit(room, id, name) for name in ("ann", "bob")}
    table = await room.dealt(id)
    await room.director.VoidHand(VoidHandRequest(hand_id=table.hand.id))
    table = await room.dealt(id, after=table.hand.number)
    first = players.pop(to_act(table))
    (second,) = players.values()
    seat = (await first.tables.TopUp(pb.TopUpRequest(table_id=id, chips=100))).seat
    assert (seat.stack, seat.pending_chips) == (495, 100)
    leaving = await second.tables.LeaveTable(pb.LeaveTableRequest(table_id=id))
    assert not leaving.HasField("cashed_out")
    turn_id = (await prompt_of(first, id)).turn_id
    raised = table_pb2.Action(kind=table_pb2.ACTION_KIND_RAISE, raise_to=20)
    await first.play.Act(ActRequest(turn_id=turn_id, action=raised))
    assert [seat.stack for seat in (await room.table(id)).seats] == [610]
    assert (await room.lines(id))[-1].amount == 490


async def test_closing_cashes_everyone_out_with_the_stacks_of_the_last_hand(room):
    id = await open_table(room)
    players = [await sit(room, id, name, 1000) for name in ("ann", "bob", "cat")]

    async def five_hands():
        return len(await room.hands(id)) >= 5

    async with asyncio.TaskGroup() as playing:
        for player in players:
            playing.create_task(bots.play(player, id, bots.Spot.check_or_call))
        await eventually(five_hands)
        await room.tables.CloseTable(pb.CloseTableRequest(table_id=id, reason="last orders"))
    assert (await room.table(id)).state == table_pb2.TABLE_STATE_CLOSED
    with refused("TABLE_CLOSED"):
        await sit(room, id, "dan")
    lines = await room.lines(id)
    assert (len(lines), sum(line.amount for line in lines)) == (6, 0)
    auditor = await room.acting_as(auth.ROLE_AUDIT)
    last = tomllib.loads((await auditor.hands(id, pb.HISTORY_FORMAT_PHH))[-1].phh)
    assert "????" not in str(last["actions"])
    cashed_out = {line.player_id: line.amount for line in lines[3:]}
    assert dict(zip(last["players"], last["finishing_stacks"], strict=True)) == cashed_out
    for open_only in False, True:
        pages = room.pages(room.tables.ListTables, pb.ListTablesRequest(open_only=open_only))
        assert (id in [table.id async for page in pages for table in page.tables]) != open_only


async def test_a_buy_in_can_wait_for_approval(room):
    id = await open_table(room, approval_time=seconds(600))
    await sit(room, id, "ann")
    assert not (await room.table(id)).seats
    approval = ledger.ApprovePurchaseRequest(event_id=id, purchase_id=1, reference="card")
    await room.ledger.ApprovePurchase(approval)
    assert [seat.stack for seat in (await room.table(id)).seats] == [500]
    assert [(line.amount, line.reference) for line in await room.lines(id)] == [(-500, "card")]


async def test_a_tournaments_table_sells_no_seats(room):
    id, _ = await room.running("ann", "bob")
    await room.dealt(f"{id}-1")
    with refused("NOT_STANDALONE"):
        await sit(room, f"{id}-1", "cat")
    await room.cancel(id)


async def test_the_player_to_act_may_leave_when_the_next_hand_is_due_at_once(room):
    id = await open_table(room)
    players = {name: await sit(room, id, name) for name in ("ann", "bob")}
    first = await room.dealt(id)
    await sit(room, id, "cat")
    left = await players[to_act(first)].tables.LeaveTable(pb.LeaveTableRequest(table_id=id))
    assert left.cashed_out == 495
    second = await room.dealt(id, after=first.hand.number)
    assert {seat.player_id for seat in second.seats} == {"ann", "bob", "cat"} - {to_act(first)}


async def test_a_table_resumes_streams_from_128_commits_back_and_keeps_few_more(room, store):
    id = await open_table(room)
    ann, bob = [await sit(room, id, name, 1000) for name in ("ann", "bob")]
    cursors, length, trims = {}, 0, 0
    with ann.seat(id) as anns, bob.seat(id) as bobs:
        for _ in range(400):
            seat = {"ann": anns, "bob": bobs}[to_act(await room.dealt(id))]
            asked = await until(seat, has("prompt"))
            head = Cursor.parse(asked.cursor, id).position.number
            cursors[head] = asked.cursor
            before, length = length, await store.call("XLEN", JournalKeys(id).log)
            assert min(128, head) <= length <= 220
            if length < before:
                trims += 1
                with ann.seat(id, cursors[min(n for n in cursors if n >= head - 128)]) as resumed:
                    assert not (await anext(resumed)).HasField("snapshot")
            await seat.act(asked.prompt, bots.Spot(seat.view.table, asked.prompt).check_or_call())
    assert trims >= 3
    with ann.seat(id, cursors[min(cursors)]) as too_late:
        assert (await anext(too_late)).snapshot.history_lost
    await room.tables.CloseTable(pb.CloseTableRequest(table_id=id))
