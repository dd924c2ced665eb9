"""Events that were made in format 1 keep their terms, where those have since changed."""

import json
from pathlib import Path

from redis import Redis

from handforhand.kinds.audits import ArchiveAudit
from handforhand.records import archives
from handforhand.v1 import tournament_service_pb2 as lobby
from tests.e2e.cardroom import Cardroom, operator_token, refused
from tests.stored import dump, midway

SAVED = Path(__file__).parent / "format-1"


def test_an_archive_in_which_the_winner_of_six_took_all_passes_the_audit():
    audit = ArchiveAudit()
    with (SAVED / "six-entries.hfh").open("rb") as file:
        for page in archives.pages(file):
            audit.read(page)
    found = audit.close()
    assert (found.entries, found.ledger_lines, found.discrepancies) == (6, 7, [])


async def test_a_satellites_target_keeps_its_prizes_its_look_alikes_and_its_seat(stack):
    saved = json.loads((SAVED / "target.json").read_text())
    id, winner = saved["tournament"], saved["seat_winner"]
    with Redis.from_url(stack.redis_url) as redis:
        dump.load(redis, saved["keys"])
    async with Cardroom(stack.address, operator_token(stack.secret)) as room:
        with refused("SEAT_NOT_REFUNDABLE"):
            await room.tournaments.Unregister(
                lobby.UnregisterRequest(tournament_id=id, player_id=winner)
            )
        await room.tournaments.Unregister(
            lobby.UnregisterRequest(tournament_id=id, player_id="eve")
        )
        await room.start(id)
        names = "milo", "Milo", "cat", "dan", winner
        await room.play_out(id, {name: await room.player(name) for name in names})
        assert [entry.prize for entry in await room.standings(id)] == [5000, 0, 0, 0, 0]
        assert (await midway.audit(room, id)).discrepancies == []
