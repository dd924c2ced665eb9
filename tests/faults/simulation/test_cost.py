"""A hand costs each service the same in any field. Lines run are counted, and not time."""

import asyncio
import sys
from collections import Counter

from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import director_service_pb2 as desk
from handforhand.v1 import table_pb2
from handforhand.v1 import tournament_service_pb2 as lobby
from handforhand.v1.play_service_pb2 import ActRequest
from handforhand.v1.table_service_pb2 import GetTableRequest
from tests.e2e.cardroom import level, seconds, to_act
from tests.engine.uncompiled import uncompiled
from tests.faults.simulation.clients import Client
from tests.faults.simulation.run import in_a_world
from tests.faults.simulation.world import World

FOLD = table_pb2.Action(kind=table_pb2.ACTION_KIND_FOLD)


def lines_for_three_hands(entries):
    lines = Counter()

    def count(frame, *_):
        if "/handforhand/" not in frame.f_code.co_filename:
            return None
        lines[asyncio.get_running_loop().name.partition("-")[0]] += 1
        return count

    async def story(timeline, luck, outcome):
        world = World(timeline, luck)
        operator, timing = Client(world, auth.ROLE_OPERATOR, "op"), {"hand_pause": seconds(0)}
        settings = {"name": "Big", "starting_stack": 1000, "steps": [level(10)], "timing": timing}
        created = await operator.call(lobby.CreateTournamentRequest(settings=settings))
        id, players = created.tournament.id, [{"player_id": f"p{n}"} for n in range(entries)]
        for first in range(0, entries, 100):
            some = players[first : first + 100]
            await operator.call(lobby.RegisterPlayersRequest(tournament_id=id, players=some))
        await operator.call(desk.StartTournamentRequest(tournament_id=id))
        await asyncio.sleep(3)
        before = sys.gettrace()
        sys.settrace(count)
        try:
            for _ in range(3):
                for turn in range(1, 9):
                    table = (await operator.call(GetTableRequest(table_id=f"{id}-1"))).table
                    fold = ActRequest(turn_id=f"{table.hand.id}-{turn}", action=FOLD)
                    await Client(world, auth.ROLE_PLAYER, to_act(table)).call(fold)
                await asyncio.sleep(0.3)
        finally:
            sys.settrace(before)

    outcome = in_a_world(1, story)
    assert not outcome.failure, outcome.failure
    return lines


def lines_in_both_fields():
    return lines_for_three_hands(9 * 6), lines_for_three_hands(9 * 72)


def test_a_hand_costs_the_same_in_a_field_twelve_times_the_size():
    small, large = uncompiled(lines_in_both_fields)  # compiled lines cannot be counted
    for service in "gateway", "table", "tournament", "worker":
        assert 0 < large[service] < 1.1 * small[service], service
