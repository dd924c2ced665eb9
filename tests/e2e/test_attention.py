"""What needs attention while every service is well. tests/faults has the rest."""

import asyncio

from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import monitor_service_pb2 as pb
from handforhand.v1.director_service_pb2 import MovePlayerRequest
from handforhand.v1.play_service_pb2 import ActRequest
from tests.e2e.cardroom import eventually, prompt_of, to_act


async def fold(room, id, players, table):
    player = players[to_act(table)]
    turn_id = (await prompt_of(player, id)).turn_id
    await player.play.Act(ActRequest(turn_id=turn_id, action={"kind": "ACTION_KIND_FOLD"}))


async def test_the_table_that_holds_up_the_round_is_named_to_those_who_may_know(room):
    id, players = await room.running(
        *"abcd", name="Bubble", table_size=2, hand_for_hand_eliminations=3
    )
    quick, slow = await asyncio.gather(room.dealt(f"{id}-1"), room.dealt(f"{id}-2"))
    await fold(room, id, players, quick)
    (concern,) = await eventually(lambda: room.concerns(id))
    assert (concern.kind, concern.event_name) == (pb.CONCERN_KIND_HOLDING_UP_ROUND, "Bubble")
    assert (concern.table_number, concern.hand_id) == (2, slow.hand.id)
    assert concern.summary == "Hand-for-hand: 1 table waits for table 2."

    outsider = await room.acting_as(auth.ROLE_DIRECTOR, event_id=await room.create())
    seen = await outsider.monitor.GetAttention(pb.GetAttentionRequest())
    assert not any(concern.event_id for concern in seen.concerns)
    assert [each.name for each in seen.services] == ["gateway", "table", "tournament", "worker"]
    insider = await room.acting_as(auth.ROLE_DIRECTOR, event_id=id)
    assert await eventually(lambda: insider.concerns(id)) == [concern]

    await fold(room, id, players, slow)

    async def all_is_well():
        return not await room.concerns(id)

    await eventually(all_is_well)


async def test_tables_are_unbalanced_while_the_fuller_is_in_a_hand(room):
    id, players = await room.running(*"abcde", table_size=4, hand_for_hand_eliminations=0)
    dealt = await asyncio.gather(room.dealt(f"{id}-1"), room.dealt(f"{id}-2"))
    short, full = sorted(dealt, key=lambda table: len(table.seats))
    mover = short.seats[0].player_id
    await room.director.MovePlayer(
        MovePlayerRequest(tournament_id=id, player_id=mover, table_id=full.id)
    )
    await fold(room, id, players, short)
    (concern,) = await eventually(lambda: room.concerns(id))
    assert (concern.kind, concern.severity) == (
        pb.CONCERN_KIND_UNBALANCED_TABLES,
        pb.SEVERITY_WARNING,
    )
    assert (concern.table_id, concern.count) == (short.id, 3)
