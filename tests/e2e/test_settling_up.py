"""Who pays whom, through the SDK."""

from collections import Counter

from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import director_service_pb2 as desk
from handforhand.v1 import table_service_pb2 as tables
from handforhand.v1.ledger_service_pb2 import MarkPaidRequest, SettleUpRequest
from tests.e2e.cardroom import eventually, refused
from tests.e2e.seasons import evening, series_of


async def settled(client, *events, **more):
    return await client.ledger.SettleUp(SettleUpRequest(event_ids=events, **more))


def paid(response):
    return [(each.from_player_id, each.to_player_id, each.amount) for each in response.payments]


async def won_by_default(room, winner, *others, **settings):
    id, _ = await room.running(winner, *others, **settings)
    for player in others:
        request = desk.DisqualifyPlayerRequest(tournament_id=id, player_id=player)
        await room.director.DisqualifyPlayer(request)

    async def has_ended():
        return (await room.tournament(id)).HasField("end_time")

    await eventually(has_ended)
    return id


async def test_the_house_is_a_party_of_its_own_for_its_fees_and_its_overlay(room):
    fees = await won_by_default(room, "ann", "house", buy_in=1000, fee=101)
    assert paid(await settled(room, fees)) == [("house", "ann", 899), ("house", "", 202)]
    overlay = await won_by_default(room, "ann", "house", buy_in=1000, guarantee=5000)
    assert paid(await settled(room, overlay)) == [("", "ann", 3000), ("house", "ann", 1000)]


async def test_events_and_a_series_settle_together_each_once_and_in_any_order(room):
    first, second = await evening(room, "abcd"), await evening(room, "dbea", buy_in=777)
    coming, refunded = await room.create(), await room.create(buy_in=500, currency="JPY")
    await room.enter(refunded, "a")
    await room.cancel(refunded)
    settings = {"name": "Side", "blinds": {"big_blind": 10}, "currency": "eur"}
    table = (await room.tables.CreateTable(tables.CreateTableRequest(settings=settings))).table.id
    await room.tables.SitDown(tables.SitDownRequest(table_id=table, player_id="f", chips=500))
    with refused("NOT_ENDED"):
        await settled(room, first, table)
    await room.tables.CloseTable(tables.CloseTableRequest(table_id=table))
    series = await series_of(room, first, second, refunded, coming)

    whole = await settled(room, series, first, table, table)
    assert (whole.currency, whole.left_out_event_ids) == ("EUR", [coming])
    assert paid(whole) == paid(await settled(room, second, first))
    await room.ledger.MarkPaid(MarkPaidRequest(event_ids=[table]))
    assert (await settled(room, table)).paid_event_ids == [table]
    left = Counter()
    for line in await room.lines(first) + await room.lines(second) + await room.lines(table):
        left[line.player_id] += line.amount
    assert {each.player_id: each.amount for each in whole.balances} == dict(left)
    for payer, payee, amount in paid(whole):
        left.update({payer: amount, payee: -amount})
    assert not any(left.values())
    pages = room.pages(room.ledger.SettleUp, SettleUpRequest(event_ids=[series], page_size=2))
    assert [payment async for page in pages for payment in paid(page)] == paid(whole)

    guest = await room.acting_as(auth.ROLE_PLAYER, "c", event_id=first)
    own = await settled(guest, series)
    assert paid(own) == [payment for payment in paid(whole) if "c" in payment] != []
    assert [each.player_id for each in own.balances] == ["c"]
    with refused("WRONG_PLAYER"):
        await settled(guest, first, player_id="a")
    with refused("WRONG_EVENT"):
        await settled(guest, first, second)
    with refused("WRONG_EVENT"):
        await settled(await room.acting_as(auth.ROLE_DIRECTOR, "dee", event_id=first), series)


async def test_an_evening_that_is_paid_is_not_paid_again_with_its_series(room):
    first, second = await evening(room, "abc"), await evening(room, "cba", buy_in=777)
    series, seen = await series_of(room, first, second), await settled(room, first)
    whole = await settled(room, series)
    await room.ledger.MarkPaid(MarkPaidRequest(event_ids=[first], precondition=seen.precondition))
    rest = await settled(room, series)
    assert (paid(rest), rest.paid_event_ids) == (paid(await settled(room, second)), [first])

    late = desk.AdjustLedgerRequest(
        tournament_id=first, player_id="c", from_player_id="b", amount=5, reason="A bounty"
    )
    await room.director.AdjustLedger(late)
    assert paid(await settled(room, first)) == [("b", "c", 5)]
    stale = MarkPaidRequest(event_ids=[series], precondition=rest.precondition)
    with refused("PREVIEW_OUTDATED"):
        await room.ledger.MarkPaid(stale)
    with refused("WRONG_EVENT"):
        director = await room.acting_as(auth.ROLE_DIRECTOR, event_id=second)
        await director.ledger.MarkPaid(MarkPaidRequest(event_ids=[second, first]))
    preview = await room.ledger.MarkPaid(MarkPaidRequest(event_ids=[series], validate_only=True))
    assert set(preview.event_ids) == {first, second}
    mark = MarkPaidRequest(event_ids=[series], precondition=preview.precondition)
    assert (await room.ledger.MarkPaid(mark)).event_ids == preview.event_ids
    assert (await room.ledger.MarkPaid(mark)).event_ids == []
    assert paid(await settled(room, series)) == []
    assert [each.command for each in await room.directives(second)].count("mark_paid") == 1

    await room.ledger.MarkPaid(MarkPaidRequest(event_ids=[series], unpaid=True))
    due = {each.player_id: each.amount for each in (await settled(room, series)).balances}
    moved = {"a": 0, "b": -5, "c": 5}
    assert due == {each.player_id: each.amount + moved[each.player_id] for each in whole.balances}


async def test_what_cannot_be_settled_is_refused(room):
    euros, dollars = await evening(room, "ab"), await evening(room, "ab", currency="USD")
    for events, reason in [
        ((euros, dollars), "MIXED_CURRENCIES"),
        ((euros, await room.create()), "NOT_ENDED"),
        ((euros, "t0000000000000000"), "EVENT_NOT_FOUND"),
        ((f"{euros}-1",), "EVENT_NOT_FOUND"),
        (("l0000000000000000",), "SERIES_NOT_FOUND"),
        ((), "INVALID_FIELD"),
    ]:
        with refused(reason):
            await settled(room, *events)


async def test_a_seat_is_paid_to_its_winner_who_owes_it_in_the_target(room):
    target = await room.create(buy_in=1000)
    terms = {"buy_in": 500, "satellite": {"target_tournament_id": target}}
    satellite = await won_by_default(room, "ann", "bob", **terms)

    async def is_booked():
        return sum(line.amount for line in await room.lines(satellite)) == 0

    await eventually(is_booked)
    alone = await settled(room, satellite)
    assert (paid(alone), alone.balances[0].seats) == ([("bob", "ann", 500)], 1000)
    await room.cancel(target)
    assert [each.seats for each in (await settled(room, satellite, target)).balances] == [0, 0]
