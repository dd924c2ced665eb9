"""A standalone table that was stored mid-hand in format 1 plays on by today's rules."""

import json
from pathlib import Path

from redis import Redis

from handforhand.launcher.stack import LocalStack
from handforhand.v1 import table_pb2
from handforhand.v1 import table_service_pb2 as pb
from tests.e2e.cardroom import Cardroom, eventually, operator_token, refused
from tests.e2e.test_standalone import sit
from tests.e2e.test_standalone_rules import close, fold
from tests.stored import dump, midway

SAVED = Path(__file__).parent / "format-1" / "store.json"


async def test_it_has_the_default_times_charges_a_newcomer_and_passes_the_audit(tmp_path):
    saved = json.loads(SAVED.read_text())
    id = saved["made"]["table"]
    with LocalStack(tmp_path) as stack:
        with Redis.from_url(stack.redis_url) as redis:
            dump.load(redis, {key: value for key, value in saved["keys"].items() if id in key})
        async with Cardroom(stack.address, operator_token(stack.secret)) as room:
            terms = (await room.table(id)).settings
            assert (terms.return_time.seconds, terms.absence_limit.seconds) == (3600, 900)
            players = {name: await room.player(name) for name in ("hal", "ivy")}
            await sit(room, id, "jo", 600)
            assert [seat.owes_blind for seat in (await room.table(id)).seats] == [0, 0, 1]
            await room.tables.LeaveTable(pb.LeaveTableRequest(table_id=id, player_id="jo"))
            with refused("STACK_OUT_OF_LIMITS"):
                await sit(room, id, "jo", 599)
            await fold(room, id, players)
            await room.dealt(id, after=1)
            await close(room, id)
            await fold(room, id, players)

            async def closed():
                return (await room.table(id)).state == table_pb2.TABLE_STATE_CLOSED

            await eventually(closed)
            found = await midway.audit(room, id)
    assert (found.hands, found.entries, found.discrepancies) == (2, 3, [])
