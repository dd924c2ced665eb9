"""Series and their standings, through the SDK."""

import io
import uuid
from dataclasses import replace

from handforhand.engine.tournament.events.entries import Disqualified
from handforhand.gateway.security.tokens import Grant, Signer
from handforhand.kinds import KINDS
from handforhand.kinds.audits import ArchiveAudit
from handforhand.kinds.tournament import TOURNAMENTS
from handforhand.records import archives
from handforhand.runtime.journal.keeping import Keeping
from handforhand.runtime.process.running import connect
from handforhand.runtime.process.settings import ServiceSettings
from handforhand.v1 import archive_service_pb2 as archive
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import series_service_pb2 as pb
from handforhand.v1.ledger_service_pb2 import SettleUpRequest
from handforhand.v1.player_service_pb2 import ErasePlayerRequest, RenamePlayerRequest
from tests.e2e.cardroom import eventually, refused
from tests.e2e.seasons import evening, leaderboard, points, series_of


async def listed(client, **filter):
    return [s.id for s in (await client.series.ListSeries(pb.ListSeriesRequest(**filter))).series]


async def test_the_standings_count_what_has_places_and_follow_every_change(room, stack):
    first, second = await evening(room, "abc"), await evening(room, "bca")
    refunded, _ = await room.running("a", "d")
    await room.cancel(refunded)
    coming = await room.create()
    id = await series_of(room, coming, second, first, refunded, first)
    board = await leaderboard(await room.player("c"), id, page_size=1)
    rounds = [(each.tournament_id, each.players) for each in board.rounds]
    assert rounds == [(first, 3), (second, 3), (refunded, 0), (coming, 0)]
    assert (len(board.standings), board.total_size, board.own.rank) == (1, 3, 3)
    assert await points(room, id) == {"b": 5, "a": 4, "c": 3}

    change = pb.UpdateSeriesRequest(series_id=id, settings={"place_points": [10, 1]})
    await room.series.UpdateSeries(change)
    assert await points(room, id) == {"b": 11, "a": 10, "c": 1}

    async with connect(ServiceSettings(stack.redis_url, stack.redis_url, stack.secret)) as node:
        journals = Keeping(node, KINDS).keep(TOURNAMENTS)
        await journals.run(first, lambda t, now: t.record(Disqualified(t.latest("a").id)))
    assert await points(room, id) == {"b": 11, "c": 1, "a": 0}

    await room.archive.DeleteEvent(archive.DeleteEventRequest(event_id=second))
    assert await points(room, id) == {"b": 1, "a": 0, "c": 0}
    assert (await leaderboard(room, id)).rounds[-1] == pb.Round(tournament_id=second, deleted=True)
    removal = pb.RemoveFromSeriesRequest(series_id=id, tournament_ids=[first, second])
    assert (await room.series.RemoveFromSeries(removal)).series.tournament_ids == [coming, refunded]
    assert (await points(room, id), await listed(room, tournament_id=first)) == ({}, [])


async def test_a_late_repeat_or_a_bad_request_changes_nothing(room):
    id, tournament = await series_of(room, best_results=3), await room.create()
    adding = pb.AddToSeriesRequest(request_id=id, series_id=id, tournament_ids=[tournament])
    first_reply = await room.series.AddToSeries(adding)
    removal = pb.RemoveFromSeriesRequest(series_id=id, tournament_ids=[tournament])
    before = (await room.series.RemoveFromSeries(removal)).series
    assert await room.series.AddToSeries(adding) == first_reply
    for other in "t0000000000000000", id, "junk":
        with refused("TOURNAMENT_NOT_FOUND"):
            request = pb.AddToSeriesRequest(series_id=id, tournament_ids=[tournament, other])
            await room.series.AddToSeries(request)
    for paths in [], ["name"], ["id"]:
        with refused("INVALID_FIELD"):
            request = pb.UpdateSeriesRequest(series_id=id, update_mask={"paths": paths})
            await room.series.UpdateSeries(request)
    assert (await room.series.GetSeries(pb.GetSeriesRequest(series_id=id))).series == before


async def test_a_token_for_one_tournament_reads_only_the_series_that_have_it(room):
    played, coming = await evening(room, "ab"), await room.create()
    theirs, other = await series_of(room, played, coming), await series_of(room, played)
    guest = await room.acting_as(auth.ROLE_PLAYER, "z", event_id=coming)
    assert (await listed(guest), await points(guest, theirs)) == ([theirs], {"a": 2, "b": 1})
    with refused("WRONG_EVENT"):
        await leaderboard(guest, other)
    director = await room.acting_as(auth.ROLE_DIRECTOR, "dee", event_id=coming)
    with refused("WRONG_EVENT"):
        await director.series.DeleteSeries(pb.DeleteSeriesRequest(series_id=theirs))


async def test_a_guest_lists_only_the_series_that_they_have_entered(room, stack):
    player = uuid.uuid4().hex
    theirs, _ = await series_of(room, await evening(room, [player, "b"])), await series_of(room)
    grant = replace(Grant.new(auth.ROLE_PLAYER, player), is_guest=True)
    assert await listed(room.with_token(Signer(stack.secret).sign(grant))) == [theirs]


async def test_a_series_is_exported_audited_and_deleted_and_its_tournaments_stay(room):
    tournament = await room.create()
    id, check, file = await series_of(room, tournament), ArchiveAudit(), io.BytesIO()
    assert [each.command for each in await room.directives(id)] == ["add_to_series"]
    auditor = await room.acting_as(auth.ROLE_AUDIT, "aud")
    async for page in room.pages(
        auditor.archive.ExportEvent, archive.ExportEventRequest(event_id=id)
    ):
        file.write(page.data)
    for page in archives.pages(io.BytesIO(file.getvalue())):
        check.read(page)
    assert check.close().discrepancies == []

    await room.series.DeleteSeries(pb.DeleteSeriesRequest(series_id=id))
    with refused("SERIES_NOT_FOUND"):
        await leaderboard(room, id)
    assert id not in await listed(room)
    assert await listed(room, tournament_id=tournament) == []
    assert (await room.tournament(tournament)).id == tournament


async def test_names_follow_a_rename_and_an_erasure(room):
    ann, bob = (f"{name}-{uuid.uuid4().hex}" for name in ("ann", "bob"))
    id = await series_of(room, await evening(room, [ann, bob], {ann: "Ann", bob: "Bob"}))

    async def names():
        (payment,) = (await room.ledger.SettleUp(SettleUpRequest(event_ids=[id]))).payments
        ranked = [each.display_name for each in (await leaderboard(room, id)).standings]
        return ranked if ranked == [payment.to_display_name, payment.from_display_name] else []

    assert await names() == ["Ann", "Bob"]
    await room.players.RenamePlayer(RenamePlayerRequest(player_id=ann, display_name=ann.title()))
    assert await names() == [ann.title(), "Bob"]
    alias = (await room.players.ErasePlayer(ErasePlayerRequest(player_id=bob))).alias

    async def is_erased():
        return await points(room, id) == {ann: 2, alias: 1}

    await eventually(is_erased)
    assert await names() == [ann.title(), alias]
