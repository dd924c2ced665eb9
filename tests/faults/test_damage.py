"""A journal that fails its checks stops its own table, until a director voids the hand."""

import asyncio
from contextlib import aclosing

from handforhand.runtime.redis.keys import JournalKeys
from handforhand.v1 import table_pb2 as pb
from handforhand.v1 import table_service_pb2 as tables
from handforhand.v1.director_service_pb2 import VoidHandRequest
from handforhand.v1.play_service_pb2 import ActRequest
from tests.e2e.cardroom import eventually, has, prompt_of, refused, to_act, until
from tests.e2e.test_standalone import open_table, sit

FOLD = pb.Action(kind=pb.ACTION_KIND_FOLD)
STOPPED = pb.TableEvent(state_changed=pb.TABLE_STATE_STOPPED)


def change_one_bit(fleet, *table_ids):
    """Of the last commit. The table service is restarted, or its warm copy would hide that."""
    fleet.processes.kill("table-1")
    with fleet.servers.client("redis") as redis:
        for table_id in table_ids:
            key = JournalKeys(table_id).log
            *entries, (last, fields) = redis.xrange(key)
            fields[b"events"] = fields[b"events"][:-1] + bytes([fields[b"events"][-1] ^ 1])
            redis.delete(key)
            for entry_id, entry in [*entries, (last, fields)]:
                redis.xadd(key, entry, entry_id)
    fleet.restart("table-1")


async def cursor_at(room, table_id):
    async with aclosing(room.watch_table(table_id)) as watching:
        return (await anext(watching)).cursor


async def told_next(stream):
    return list((await until(stream, has("table"))).table.events)


def voided(table):
    """The event that gives back the blinds."""
    stacks = [{"seat": seat.seat, "stack": seat.stack + seat.bet} for seat in table.seats]
    return pb.TableEvent(hand_voided={"hand_id": table.hand.id, "stacks": stacks})


async def test_a_tournaments_other_tables_play_on(fleet, room):
    id, players = await room.running(*"abcdef", table_size=3)
    broken, sound = await asyncio.gather(room.dealt(f"{id}-1"), room.dealt(f"{id}-2"))
    with players[to_act(broken)].seat(id) as seat:
        cursors = (await anext(seat)).cursor, await cursor_at(room, broken.id)
    change_one_bit(fleet, broken.id)
    with refused("JOURNAL_DAMAGED"):
        await players[to_act(broken)].play.Act(
            ActRequest(turn_id=f"{broken.hand.id}-1", action=FOLD)
        )

    async def alerted():
        return (await room.progress(id)).stopped_tables == 1

    await eventually(alerted)
    assert "table stopped: a director must void its hand" in fleet.logs()
    stopped = await room.table(broken.id)
    assert (stopped.state, stopped.hand.id) == (pb.TABLE_STATE_STOPPED, broken.hand.id)
    turn_id = (await prompt_of(players[to_act(sound)], id)).turn_id
    await players[to_act(sound)].play.Act(ActRequest(turn_id=turn_id, action=FOLD))

    with players[to_act(broken)].seat(id, cursors[0]) as seat:
        for stream in seat, room.watch_table(broken.id, cursors[1]):
            assert await told_next(stream) == [STOPPED]

        await room.director.VoidHand(VoidHandRequest(hand_id=stopped.hand.id))
        first, *rest = await told_next(seat)
        assert first == voided(broken)
        assert not rest or rest[0].HasField("hand_started")  # if its order came before the recall
    again = await room.dealt(broken.id, after=broken.hand.number)
    assert again.seats == broken.seats
    await room.play_out(id, players)
    assert (await room.standings(id))[0].stack == 6000


async def test_a_standalone_table_keeps_its_seats_and_its_ledger(fleet, room):
    id = await open_table(room)
    for name in "ann", "bob":
        ann_or_bob = await sit(room, id, name)
    dealt = await room.dealt(id)
    hand_id = dealt.hand.id
    await ann_or_bob.tables.TopUp(tables.TopUpRequest(table_id=id, chips=70))
    watching = room.watch_table(id, await cursor_at(room, id))
    change_one_bit(fleet, id)
    stopped = await room.table(id)
    assert (stopped.state, stopped.hand.id) == (pb.TABLE_STATE_STOPPED, hand_id)
    assert (stopped.settings, len(stopped.seats)) == (dealt.settings, 2)
    assert await told_next(watching) == [STOPPED]
    preview = await room.director.VoidHand(VoidHandRequest(hand_id=hand_id, validate_only=True))
    assert (await room.table(id)).state == pb.TABLE_STATE_STOPPED
    void = VoidHandRequest(hand_id=hand_id, precondition=preview.effect.precondition)
    preview.effect.ClearField("precondition")
    assert void.precondition and await room.director.VoidHand(void) == preview
    assert (await told_next(watching))[0] == voided(dealt)
    assert [seat.stack + seat.bet for seat in (await room.dealt(id)).seats] == [500, 570]
    assert [line.amount for line in await room.lines(id)] == [-500, -500, -70]


async def test_a_standalone_table_that_stops_between_hands_waits_again_once_it_is_mended(
    fleet, room
):
    id = await open_table(room)
    await sit(room, id, "ann")
    watching = room.watch_table(id, await cursor_at(room, id))
    change_one_bit(fleet, id)
    (concern,) = await eventually(lambda: room.concerns(id))
    assert await told_next(watching) == [STOPPED]
    await room.director.VoidHand(VoidHandRequest(hand_id=concern.hand_id))
    assert await told_next(watching) == [pb.TableEvent(state_changed=pb.TABLE_STATE_WAITING)]
