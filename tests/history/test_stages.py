"""An event in stages counts each cent and each result once, wherever it is kept."""

import asyncio
import json
from collections import Counter

from handforhand.client import bots
from handforhand.v1 import director_service_pb2 as desk
from handforhand.v1.ledger_service_pb2 import SettleUpRequest
from handforhand.v1.player_service_pb2 import ListPlayerResultsRequest
from handforhand.v1.receipt_service_pb2 import GetReceiptRequest
from handforhand.v1.tournament_service_pb2 import RegisterRequest
from handforhand.views import receipts
from tests.e2e.cardroom import PATIENCE, shove
from tests.e2e.seasons import points, series_of
from tests.e2e.test_stages import FLIGHTS, audited, handed_over, ids_of
from tests.history.evenings import on_both
from tests.history.test_amending import adjust

FIELDS = ["ann", "bob"], ["ann", "cy", "dee"]


async def played(room):
    """Ann enters both flights, and may qualify twice."""
    terms = {"buy_in": 100, "fee": 10, "guarantee": 1000, "bounty": {"amount": 50}}
    *flights, event = stages = await ids_of(room, await room.create(stages=FLIGHTS, **terms))
    for flight, names in zip(flights, FIELDS, strict=True):
        for name in names:
            await room.tournaments.Register(
                RegisterRequest(tournament_id=flight, player_id=name, metadata={"wallet": name})
            )
        await room.start(flight)
    playing = [
        bots.play(await room.player(name), flight, shove)
        for flight, names in zip(flights, FIELDS, strict=True)
        for name in names
    ]
    async with asyncio.timeout(3 * PATIENCE):
        await asyncio.gather(*playing)
    await handed_over(room, event)
    return stages


async def answers(room, stages, season):
    """Each is first held to the ledgers."""
    event, net = stages[-1], Counter()
    lines = [line for id in stages for line in await room.lines(id)]
    for line in lines:
        net[line.player_id] += line.amount
        assert line.metadata.get("wallet", "") == line.player_id
    standings = await room.standings(event)
    assert (len(standings), sum(e.prize for e in standings), net.total()) == (5, 1000, 0)

    settled = await room.ledger.SettleUp(SettleUpRequest(event_ids=[stages[0], season]))
    assert {each.player_id: each.amount for each in settled.balances} == dict(net)
    results = {}
    for player in net.keys() - {""}:
        listed = await room.players.ListPlayerResults(ListPlayerResultsRequest(player_id=player))
        (result,) = results[player] = listed.results
        best = next(e for e in standings if e.player_id == player)
        assert (result.event_id, result.place, result.net) == (event, best.place, net[player])
        assert result.paid == 160 * sum(player in names for names in FIELDS)
    signed = await room.receipts.GetReceipt(GetReceiptRequest(event_id=event))
    statement = receipts.read(json.loads(signed.receipt)).statement
    assert [line.id for line in statement.lines] == [line.id for line in lines]
    assert [each.place for each in statement.results] == [e.place for e in standings]
    found = await audited(room, event)
    assert (found.discrepancies, found.entries) == ([], 5)
    return standings, lines, results, await points(room, season), found.hands


async def assert_the_views_agree(house, event, standings, lines, results, scores, hands):
    assert await house.select("SELECT id, amount FROM ledger_lines ORDER BY id") == sorted(
        (line.id, line.amount) for line in lines
    )
    assert await house.select("SELECT count(DISTINCT id) FROM hands") == [(hands,)]
    query = "SELECT event_id, entry_id, place, paid, prize, adjustment FROM results ORDER BY 2"
    assert await house.select(query) == sorted(
        (event, e.id, e.place, 160, e.prize, e.adjustment) for e in standings
    )
    nets = await house.select("SELECT player_id, sum(net) FROM results GROUP BY player_id")
    assert dict(nets) == {player: result.net for player, (result,) in results.items()}


@on_both
async def test_flights_and_day_2_move_to_history_and_are_amended_there(house):
    room = house.room
    *_, event = stages = await played(room)
    season = await series_of(room, event)
    first = await answers(room, stages, season)
    await house.move()
    assert await answers(room, stages, season) == first
    await assert_the_views_agree(house, event, *first)

    winner = first[0][0].player_id
    await room.director.AmendResult(
        desk.AmendResultRequest(tournament_id=event, player_id=winner, reason="Collusion")
    )
    await adjust(room, event, "dee", 500)
    standings, _, _, scores, _ = amended = await answers(room, stages, season)
    assert (standings[-1].player_id, scores[winner]) == (winner, 0)
    assert scores[standings[0].player_id] == max(scores.values()) > 0
    await house.move()
    assert await answers(room, stages, season) == amended
    await assert_the_views_agree(house, event, *amended)
