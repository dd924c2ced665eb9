"""All that is worked out from a result follows its amendment, wherever the event is kept."""

from handforhand.history.adoption import renew
from handforhand.v1 import director_service_pb2 as desk
from handforhand.v1.ledger_service_pb2 import MarkPaidRequest, SettleUpRequest
from handforhand.v1.player_service_pb2 import ListPlayerResultsRequest
from tests.e2e.cardroom import feed_from, refused
from tests.e2e.seasons import evening, leaderboard, series_of
from tests.history.house import house_on
from tests.history.test_outages import copy_of, put_back
from tests.stored import midway


async def adjust(room, id, player, amount):
    request = desk.AdjustLedgerRequest(
        tournament_id=id, player_id=player, amount=amount, reason="Charged twice"
    )
    return (await room.director.AdjustLedger(request)).effect.ledger_lines


async def result_of(room, player):
    request = ListPlayerResultsRequest(player_id=player)
    (result,) = (await room.players.ListPlayerResults(request)).results
    return result.place, result.won - result.paid


async def test_an_event_is_amended_after_it_has_moved_to_history(house):
    room = house.room
    id = await evening(room, "abc")
    season = await series_of(room, id)
    await house.move()
    first, (_, cursor) = await room.lines(id), await feed_from(room)
    assert (await leaderboard(room, season)).standings[0].player_id == "a"

    request = desk.AmendResultRequest(
        tournament_id=id, player_id="a", reason="Collusion", validate_only=True
    )
    preview = (await room.director.AmendResult(request)).effect
    assert await room.lines(id) == first
    request.validate_only, request.precondition = False, preview.precondition
    request.request_id = "once"
    done = await room.director.AmendResult(request)
    assert await room.director.AmendResult(request) == done
    request.request_id = "again"
    with refused("PREVIEW_OUTDATED"):
        await room.director.AmendResult(request)
    await adjust(room, id, "c", 7)

    standings = await room.standings(id)
    assert [(e.player_id, e.first_result.place) for e in standings] == [
        *zip("bca", (2, 3, 1), strict=True)
    ]
    nets = {e.player_id: (e.place, e.prize + e.adjustment - 1000) for e in standings}
    settled = await room.ledger.SettleUp(SettleUpRequest(event_ids=[id]))
    balances = {each.player_id: each.amount for each in settled.balances}
    assert balances == {player: net for player, (_, net) in nets.items()} | {"": -7}
    assert (await leaderboard(room, season)).standings[0].player_id == "b"
    assert {player: await result_of(room, player) for player in nets} == nets
    assert (await room.lines(id))[: len(first)] == first
    items, _ = await feed_from(room, cursor)
    kinds = [item.WhichOneof("kind") for item in items]
    assert kinds == ["result_amended", *["result"] * 3, *["ledger_line"] * 5]

    await house.move()
    rows = await house.select("SELECT player_id, place, net FROM results")
    assert {player: (place, net) for player, place, net in rows} == nets
    lines = await house.select("SELECT count(*), sum(amount) FROM ledger_lines")
    assert lines == [(len(await room.lines(id)), 0)]
    assert {player: await result_of(room, player) for player in nets} == nets
    assert (await midway.audit(room, id)).discrepancies == []


async def test_what_has_been_paid_stays_paid_in_history(house):
    room = house.room
    id = await evening(room, "abc")
    await house.move()
    await room.ledger.MarkPaid(MarkPaidRequest(event_ids=[id]))
    await adjust(room, id, "c", 7)
    await house.move()
    (due,) = (await room.ledger.SettleUp(SettleUpRequest(event_ids=[id]))).payments
    assert (due.from_player_id, due.to_player_id, due.amount) == ("", "c", 7)
    assert (await midway.audit(room, id)).discrepancies == []


async def test_a_restored_store_gives_no_line_the_id_of_one_that_it_lost(
    own_url, redis, history_url
):
    async with house_on(own_url, history_url) as house:
        id = await evening(house.room, "ab")
        await house.move()
        backup = copy_of(redis)
        lost = await adjust(house.room, id, "a", 5)
    put_back(redis, backup)
    await renew(own_url, history_url)
    async with house_on(own_url, history_url) as house:
        booked = await adjust(house.room, id, "b", 9)
        assert {line.id for line in booked}.isdisjoint(line.id for line in lost)
        await house.move()
        assert (await midway.audit(house.room, id)).discrepancies == []
