"""Formats that cross journals or wait for the operator."""

from handforhand.client.bots import Spot
from handforhand.v1 import ledger_pb2 as ledger
from handforhand.v1 import ledger_service_pb2
from handforhand.v1 import tournament_pb2 as pb
from handforhand.v1 import tournament_service_pb2 as lobby
from handforhand.v1.director_service_pb2 import SetClockRequest
from handforhand.v1.play_service_pb2 import ActRequest
from tests.e2e.cardroom import (
    eventually,
    has,
    level,
    no_small_blind,
    prompt_of,
    refused,
    rest,
    seconds,
    shove,
    to_act,
    until,
)


async def test_a_satellites_winners_are_registered_in_the_target_or_paid_its_value(room):
    target = await room.create(buy_in=900, fee=100, max_entries=2)
    await room.enter(target, "direct")
    id = await room.create(
        steps=[no_small_blind(2)], buy_in=450, satellite={"target_tournament_id": target}
    )
    assert (await room.tournament(id)).settings.satellite.seat_value == 1000
    players = await room.enter(id, *"abcde")
    await room.start(id)

    def one_duel_at_a_time(spot):
        """Ties on the bubble share the seats in cash, and this test is about the seats."""
        return spot.all_in() if len(spot.opponents) == 1 else spot.check_or_fold()

    await room.play_out(id, players, one_duel_at_a_time)

    async def settled():
        winners = (await room.standings(id))[:2]
        return all(entry.seat_prize != pb.SEAT_PRIZE_CLAIMED for entry in winners) and winners

    winners = await eventually(settled)
    assert [(entry.place, entry.prize) for entry in winners] == [(1, 1000), (1, 1000)]
    assert {e.seat_prize for e in winners} == {pb.SEAT_PRIZE_TAKEN, pb.SEAT_PRIZE_PAID_IN_CASH}
    seated = next(e.player_id for e in winners if e.seat_prize == pb.SEAT_PRIZE_TAKEN)
    assert [entry.player_id for entry in await room.standings(target)] == ["direct", seated]
    lines = await room.lines(id)
    assert sum(line.amount for line in lines) == 0
    both = [line for line in lines + await room.lines(target) if line.player_id == seated]
    assert sum(line.amount for line in both) == -450


async def test_a_satellite_needs_a_target_that_sells_seats(room):
    for target, reason in ("t0000000000000000", "TOURNAMENT_NOT_FOUND"), ("", "INVALID_FIELD"):
        with refused(reason):
            await room.create(satellite={"target_tournament_id": target})
    for settings in {"buy_in": 5, "currency": "EUR"}, {"buy_in": 0}:
        with refused("INVALID_FIELD"):
            await room.create(satellite={"target_tournament_id": await room.create(**settings)})


async def test_a_purchase_waits_for_the_operator_and_only_approval_changes_anything(room):
    id = await room.create(buy_in=900, fee=100, timing={"approval_time": seconds(600)})
    players = await room.enter(id, "ann", "bob")
    waiting = (
        await room.ledger.ListPurchases(ledger_service_pb2.ListPurchasesRequest(event_id=id))
    ).purchases
    assert [(p.player_id, p.cost) for p in waiting] == [("ann", 1000), ("bob", 1000)]
    assert (await room.progress(id)).entries == 0
    with refused("PURCHASE_WAITING"):
        await room.enter(id, "ann")
    with players["bob"].seat(id) as bob:
        await anext(bob)
        refusal = ledger_service_pb2.RefusePurchaseRequest(
            event_id=id, purchase_id=2, reason="no funds"
        )
        await room.ledger.RefusePurchase(refusal)
        told = (await until(bob, has("purchase"))).purchase
    assert (told.state, told.note) == (ledger.PURCHASE_STATE_REFUSED, "no funds")
    approval = ledger_service_pb2.ApprovePurchaseRequest(
        event_id=id, purchase_id=1, reference="pay-77"
    )
    await room.ledger.ApprovePurchase(approval)
    with refused("PURCHASE_CLOSED"):
        await room.ledger.ApprovePurchase(approval)
    assert [(line.player_id, line.amount, line.reference) for line in await room.lines(id)] == [
        ("ann", -900, "pay-77"),
        ("ann", -100, "pay-77"),
    ]


async def test_a_purchase_that_nobody_decides_lapses(room):
    id = await room.create(buy_in=900, timing={"approval_time": seconds(0.2)})
    with (await room.player("ann")).seat(id) as ann:
        await anext(ann)
        await room.enter(id, "ann")
        await until(ann, lambda message: message.purchase.state == ledger.PURCHASE_STATE_LAPSED)
    assert await room.lines(id) == []


async def test_the_ledger_is_followed_by_its_cursor(room):
    id = await room.create(buy_in=5)
    request = ledger_service_pb2.ListLedgerLinesRequest(event_id=id)
    for newcomers in [], ["ann", "bob"], [], ["cat"]:
        await room.enter(id, *newcomers)
        page = await room.ledger.ListLedgerLines(request)
        assert [line.player_id for line in page.lines] == newcomers
        request.page_token = page.cursor


async def test_a_busted_player_rebuys_and_adds_on_at_the_break(room):
    steps = [level(100), rest(600), level(200)]
    terms = {"rebuy": {"level": 1, "fee": 10}, "add_on": {"chips": 3000, "price": 700}}
    id, players = await room.running("ann", "bob", steps=steps, buy_in=500, **terms)

    async def busted():
        table = await room.table(f"{id}-1")
        if table.hand.HasField("turn"):
            player = players[to_act(table)]
            prompt = await prompt_of(player, id)
            await player.play.Act(
                ActRequest(turn_id=prompt.turn_id, action=shove(Spot(table, prompt)))
            )
        return next((e for e in await room.standings(id) if e.state == pb.ENTRY_STATE_BUSTED), None)

    loser = await eventually(busted)
    assert loser.HasField("rebuy_deadline") and (loser.place, bool(loser.seat)) == (0, True)
    player = players[loser.player_id]
    with refused("CANNOT_ADD_ON"):
        await player.tournaments.BuyAddOn(lobby.BuyAddOnRequest(tournament_id=id))
    await room.director.SetClock(SetClockRequest(tournament_id=id, time_left=seconds(0)))
    offers = await player.tournaments.GetEntry(lobby.GetEntryRequest(tournament_id=id))
    assert (offers.rebuy_cost, offers.add_on_cost) == (510, 700)
    await player.tournaments.BuyRebuy(lobby.BuyRebuyRequest(tournament_id=id))
    entry = (await player.tournaments.BuyAddOn(lobby.BuyAddOnRequest(tournament_id=id))).entry
    assert (entry.state, entry.stack, entry.rebuys) == (pb.ENTRY_STATE_PLAYING, 4000, 1)
    assert (await room.progress(id)).prize_pool == 2200
    await room.cancel(id)
    assert sum(line.amount for line in await room.lines(id)) == 0
