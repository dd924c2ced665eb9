"""What keeps a standalone table fair, and its staff to their word."""

from handforhand.runtime.redis.keys import JournalKeys
from handforhand.v1 import ledger_service_pb2 as ledger
from handforhand.v1 import play_service_pb2 as play
from handforhand.v1 import table_pb2
from handforhand.v1 import table_service_pb2 as pb
from handforhand.v1.director_service_pb2 import VoidHandRequest
from tests.e2e.cardroom import eventually, prompt_of, refused, seconds, to_act, until
from tests.e2e.test_standalone import open_table, sit
from tests.stored.midway import audit


async def table_with(room, **terms):
    timing = {"hand_pause": seconds(0), "action_time": seconds(600)}
    settings = {"name": "Cash", "blinds": {"big_blind": 10}, "timing": timing} | terms
    return (await room.tables.CreateTable(pb.CreateTableRequest(settings=settings))).table


async def fold(room, id, players):
    player = players[to_act(await room.dealt(id))]
    action = table_pb2.Action(kind=table_pb2.ACTION_KIND_FOLD)
    turn_id = (await prompt_of(player, id)).turn_id
    await player.play.Act(play.ActRequest(turn_id=turn_id, action=action))


async def close(room, id, **request):
    return await room.tables.CloseTable(pb.CloseTableRequest(table_id=id, **request))


async def test_a_winner_who_sits_again_brings_it_all_and_the_closed_table_keeps_its_hands(room):
    table = await table_with(room)
    id, terms = table.id, table.settings
    assert (terms.return_time.seconds, terms.absence_limit.seconds) == (3600, 900)
    players = {name: await sit(room, id, name, 1000) for name in ("ann", "bob")}
    (name,) = players.keys() - {to_act(await room.dealt(id))}
    winner = players[name]
    await winner.tables.LeaveTable(pb.LeaveTableRequest(table_id=id))
    await fold(room, id, players)

    told = await winner.tables.GetBuyIn(pb.GetBuyInRequest(table_id=id))
    assert (told.chips.min, told.chips.max, told.departure.stack) == (1005, 1005, 1005)
    with refused("STACK_OUT_OF_LIMITS"):
        await sit(room, id, name, 200)
    with refused("SIMILAR_PLAYER_ID"):
        await sit(room, id, name.upper(), 200)
    request = pb.SitDownRequest(table_id=id, chips=1005, post_blind=True)
    seat = (await winner.tables.SitDown(request)).seat
    assert (seat.stack, seat.HasField("top_up")) == (1005, False)

    await room.dealt(id, after=1)
    await close(room, id)
    await fold(room, id, players)

    async def closed():
        return (await room.table(id)).state == table_pb2.TABLE_STATE_CLOSED

    await eventually(closed)
    assert (await audit(room, id)).discrepancies == []
    pages = winner.pages(winner.tables.ListTables, pb.ListTablesRequest())
    assert "Cash" in [t.settings.name async for page in pages for t in page.tables if t.id == id]
    hands = [hand.events[0].hand_started for hand in await winner.hands(id)]
    assert [[s.player_id for s in hand.seats if s.cards] for hand in hands] == [[name]] * 2


async def test_a_newcomer_s_seat_says_what_it_owes(room):
    id = (await table_with(room, blinds={"big_blind": 10, "ante": 3})).id
    for name in "ann", "bob":
        await sit(room, id, name)
    await room.dealt(id)
    request = pb.SitDownRequest(table_id=id, player_id="cat", chips=300, post_blind=True)
    seat = (await room.tables.SitDown(request)).seat
    assert (seat.owes_blind, seat.owed_live, seat.owed_dead, seat.will_post) == (True, 10, 3, True)
    assert (seat.top_up.min, seat.top_up.max) == (1, 700)


async def test_an_absent_player_is_cashed_out_and_told_why(room):
    id = (await table_with(room, absence_limit=seconds(0.05))).id
    ann = await sit(room, id, "ann")
    with ann.seat(id) as seat:
        await anext(seat)
        await ann.play.SitOut(play.SitOutRequest(event_id=id))
        gone = await until(seat, lambda m: any(e.HasField("seat_left") for e in m.table.events))
    assert gone.table.events[0].seat_left.leave_cause == table_pb2.LEAVE_CAUSE_ABSENT
    assert [line.amount for line in await room.lines(id)] == [-500, 500]


async def test_all_that_staff_do_to_a_player_is_recorded_and_nothing_that_players_do(room):
    id = await open_table(room, approval_time=seconds(600))
    at_table, in_event = {"table_id": id, "player_id": "ann"}, {"event_id": id, "player_id": "ann"}
    await room.tables.SitDown(pb.SitDownRequest(chips=500, **at_table))
    await room.ledger.ApprovePurchase(ledger.ApprovePurchaseRequest(event_id=id, purchase_id=1))
    with refused("STACK_OUT_OF_LIMITS"):
        await room.tables.TopUp(pb.TopUpRequest(chips=501, **at_table))
    await room.tables.TopUp(pb.TopUpRequest(chips=100, **at_table))
    await room.ledger.RefusePurchase(ledger.RefusePurchaseRequest(event_id=id, purchase_id=2))
    for caller in room, await room.player("ann"):
        await caller.play.SitOut(play.SitOutRequest(**in_event))
        await caller.play.SitIn(play.SitInRequest(**in_event))
    await room.tables.LeaveTable(pb.LeaveTableRequest(**at_table))
    listed = await room.ledger.ListDirectives(ledger.ListDirectivesRequest(event_id=id))
    assert [(each.command, each.detail) for each in listed.directives] == [
        ("sit_down", "ann"),
        ("approve_purchase", "purchase 1, for ann"),
        ("top_up", "ann"),
        ("refuse_purchase", "purchase 2, for ann"),
        ("sit_out", "ann"),
        ("sit_in", "ann"),
        ("leave_table", "ann"),
    ]


async def test_closing_is_refused_if_its_cash_outs_or_lapses_are_not_those_previewed(room):
    id = await open_table(room, approval_time=seconds(600))
    ann = await sit(room, id, "ann")
    approval = ledger.ApprovePurchaseRequest(event_id=id, purchase_id=1)
    for change in (
        lambda: room.ledger.ApprovePurchase(approval),
        lambda: ann.tables.TopUp(pb.TopUpRequest(table_id=id, chips=100)),
    ):
        preview = await close(room, id, validate_only=True)
        await change()
        with refused("PREVIEW_OUTDATED"):
            await close(room, id, precondition=preview.precondition)
    preview = await close(room, id, validate_only=True)
    done = await close(room, id, precondition=preview.precondition, reason="late")
    for told in preview, done:
        assert [line.amount for line in told.ledger_lines] == [500]
        assert [purchase.cost for purchase in told.lapsed_purchases] == [100]


async def test_a_preview_of_closing_that_gave_no_amounts_outlasts_its_hand(room):
    id = await open_table(room)
    players = {name: await sit(room, id, name) for name in ("ann", "bob")}
    first = await room.dealt(id)
    preview = await close(room, id, validate_only=True)
    assert not preview.ledger_lines
    await players[to_act(first)].play.SitOut(play.SitOutRequest(event_id=id))
    done = await close(room, id, precondition=preview.precondition)
    assert sorted(line.amount for line in done.ledger_lines) == [495, 505]


async def test_voiding_is_refused_if_it_would_now_cash_somebody_out(room):
    id = await open_table(room)
    players = {name: await sit(room, id, name) for name in ("ann", "bob")}
    table = await room.dealt(id)

    async def void(**request):
        return await room.director.VoidHand(VoidHandRequest(hand_id=table.hand.id, **request))

    stale = (await void(validate_only=True)).effect.precondition
    del players[to_act(table)]
    await players.popitem()[1].tables.LeaveTable(pb.LeaveTableRequest(table_id=id))
    with refused("PREVIEW_OUTDATED"):
        await void(precondition=stale)
    fresh = (await void(validate_only=True)).effect.precondition
    assert [line.amount for line in (await void(precondition=fresh)).effect.ledger_lines] == [500]


async def test_a_request_id_whose_receipt_has_expired_opens_no_old_table_as_new(room, store):
    request = pb.CreateTableRequest(
        request_id="monday's table", settings={"name": "Cash", "blinds": {"big_blind": 10}}
    )
    id = (await room.tables.CreateTable(request)).table.id
    assert (await room.tables.CreateTable(request)).table.id == id
    await store.call("DEL", *await store.call("KEYS", JournalKeys(id).receipt("*")))
    with refused("REQUEST_ID_REUSED"):
        await room.tables.CreateTable(request)
