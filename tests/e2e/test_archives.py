"""An event's life after its end, through the API alone."""

import asyncio

from handforhand.v1 import archive_service_pb2 as archive
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import tournament_service_pb2 as lobby
from tests.e2e.cardroom import refused
from tests.stored.midway import audit


async def test_a_finished_tournament_is_audited_and_then_deleted(room):
    id, players = await room.running("ann", "bob", "cat", "dan", "eve", table_size=2, buy_in=100)
    await room.play_out(id, players)
    found = await audit(room, id)
    assert (found.discrepancies, found.hands) == ([], (await room.progress(id)).hands)

    await room.archive.DeleteEvent(archive.DeleteEventRequest(event_id=id))
    with refused("TOURNAMENT_NOT_FOUND"):
        await room.hands(id)
    request = lobby.ListTournamentsRequest(entered_by="eve")
    listed = await room.tournaments.ListTournaments(request)
    assert id not in [each.id for each in listed.tournaments]


async def test_a_record_of_many_pages_is_exported_whole(room):
    id = await room.create(buy_in=100, fee=1)
    entries = [lobby.RegisterRequest(tournament_id=id, player_id=f"n{n}") for n in range(510)]
    for start in range(0, len(entries), 51):
        await asyncio.gather(*map(room.tournaments.Register, entries[start : start + 51]))
    await room.cancel(id)
    found = await audit(room, id)
    assert (found.discrepancies, found.entries, found.ledger_lines) == ([], 510, 4 * 510)

    auditor = await room.acting_as(auth.ROLE_AUDIT)
    with refused("INVALID_FIELD"):
        await auditor.archive.ExportEvent(archive.ExportEventRequest(event_id=id, page_token="4-0"))
