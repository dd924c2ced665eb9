"""An event in stages, as its players, its staff and its books see it."""

import asyncio
import io

from handforhand.client import bots
from handforhand.kinds.audits import ArchiveAudit
from handforhand.records import archives
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import invitation_service_pb2 as invitations
from handforhand.v1 import ledger_pb2 as ledger
from handforhand.v1 import series_service_pb2 as series
from handforhand.v1 import tournament_pb2 as pb
from handforhand.v1 import tournament_service_pb2 as lobby
from handforhand.v1.archive_service_pb2 import DeleteEventRequest, ExportEventRequest
from handforhand.v1.director_service_pb2 import CancelTournamentRequest, DisqualifyPlayerRequest
from handforhand.v1.ledger_service_pb2 import ListLedgerLinesRequest, SettleUpRequest
from handforhand.v1.player_service_pb2 import ListPlayerResultsRequest
from handforhand.v1.table_service_pb2 import ListHandsRequest
from tests.e2e.cardroom import PATIENCE, eventually, feed_from, prompt_of, refused, shove

FLIGHTS = [*({"name": name, "end_basis_points": 5000} for name in ("1A", "1B")), {"name": "Day 2"}]


async def whole(room, id):
    return await room.tournaments.ListStages(lobby.ListStagesRequest(tournament_id=id))


async def ids_of(room, id):
    return [stage.tournament_id for stage in (await whole(room, id)).stages]


async def handed_over(room, id):
    async def look():
        *earlier, last = (await whole(room, id)).stages
        is_over = last.state in (pb.TOURNAMENT_STATE_FINISHED, pb.TOURNAMENT_STATE_CANCELLED)
        return is_over and all(stage.handed_over for stage in earlier)

    await eventually(look)


async def audited(room, id):
    auditor, check, token = await room.acting_as(auth.ROLE_AUDIT, event_id=id), ArchiveAudit(), ""
    async for part in auditor.pages(auditor.archive.ExportEvent, ExportEventRequest(event_id=id)):
        for page in archives.pages(io.BytesIO(part.data), token):
            check.read(page)
        token = part.next_page_token
    return check.close()


async def walk_over(room, id, winner, loser):
    await room.enter(id, winner, loser)
    await room.start(id)
    await room.director.DisqualifyPlayer(DisqualifyPlayerRequest(tournament_id=id, player_id=loser))


async def assert_all_stages_are_read_as_one(room, *every):
    first, *_, event = every

    async def hands(client=room, id=event, **asked):
        request = ListHandsRequest(event_id=id, all_stages=True, page_size=1, **asked)
        pages = client.pages(client.tables.ListHands, request)
        return [hand.hand_id async for page in pages for hand in page.hands]

    each = [[hand.hand_id for hand in await room.hands(id)] for id in every]
    played = [hand for some in each for hand in some]
    assert await hands() == await hands(id=first, table_number=1) == played
    assert await hands(newest_first=True) == played[::-1]
    assert await hands(table_id=f"{first}-1") == each[0]
    assert await hands(await room.acting_as(auth.ROLE_OBSERVER, event_id=first), first) == each[0]
    with refused("INVALID_FIELD"):
        await hands(page_token="3.")

    request = ListLedgerLinesRequest(event_id=event, all_stages=True, page_size=4)
    pages = [page async for page in room.pages(room.ledger.ListLedgerLines, request)]
    lines = [line for id in every for line in await room.lines(id)]
    assert [line for page in pages for line in page.lines] == lines
    request.page_token = pages[-1].cursor
    assert not (await room.ledger.ListLedgerLines(request)).lines


async def test_two_flights_and_their_day_2_count_each_cent_and_each_result_once(room):
    _, cursor = await feed_from(room)
    terms = {"buy_in": 100, "fee": 10, "guarantee": 1000, "bounty": {"amount": 50}}
    event = await room.create(stages=FLIGHTS, **terms)
    a, b, last = await ids_of(room, event)
    assert last == event
    with refused("NOT_FOR_THIS_STAGE"):
        await room.enter(event, "early")
    playing = []
    for flight, names in (a, ["st-ann", "st-bob"]), (b, ["st-cy", "st-dee", "st-eve"]):
        for name in names:  # each with a token for their flight alone
            player = await room.acting_as(auth.ROLE_PLAYER, name, event_id=flight)
            await player.tournaments.Register(lobby.RegisterRequest(tournament_id=flight))
            playing.append(bots.play(player, flight, shove))
        await room.start(flight)
    so_far = await whole(room, a)
    assert (so_far.entries, so_far.players_left, so_far.prize_pool) == (5, 5, 1000)
    prizes = await room.tournaments.GetPrizes(lobby.GetPrizesRequest(tournament_id=a))
    assert [band.amount for band in prizes.prizes] == [650, 350]
    with refused("NOT_ENDED"):
        await room.ledger.SettleUp(SettleUpRequest(event_ids=[a]))
    with refused("WRONG_EVENT"):
        await (await room.acting_as(auth.ROLE_DIRECTOR, event_id=a)).director.DisqualifyPlayer(
            DisqualifyPlayerRequest(tournament_id=b, player_id="st-cy")
        )
    async with asyncio.timeout(3 * PATIENCE):
        await asyncio.gather(*playing)
    await handed_over(room, event)

    figures = [
        (s.entries, s.survivors, s.chips_in, s.chips_out) for s in (await whole(room, b)).stages
    ]
    assert figures == [(2, 1, 2000, 2000), (3, 1, 3000, 3000), (2, 1, 5000, 5000)]
    standings = await room.standings(event)
    assert [entry.prize for entry in standings] == [650, 350, 0, 0, 0]
    net = {e.player_id: e.prize + e.bounties_won - 160 for e in standings}
    for named in [event], [a], [event, b]:
        settled = await room.ledger.SettleUp(SettleUpRequest(event_ids=named))
        assert {each.player_id: each.amount for each in settled.balances} == net | {"": 50 - 500}
    winner = standings[0].player_id
    listed = await room.players.ListPlayerResults(ListPlayerResultsRequest(player_id=winner))
    assert [(r.event_id, r.place, r.net) for r in listed.results] == [(event, 1, net[winner])]
    items = [item for item in (await feed_from(room, cursor))[0] if item.event_id in (a, b, event)]
    assert [item.event_id for item in items if item.HasField("result")] == [event] * 5
    assert sum(item.HasField("registered") for item in items) == 5

    await assert_all_stages_are_read_as_one(room, a, b, event)
    found = await audited(room, event)
    hands = [(await room.progress(id)).hands for id in (a, b, event)]
    assert (found.discrepancies, found.hands, found.entries) == ([], sum(hands), 5)

    made = await room.series.CreateSeries(series.CreateSeriesRequest(settings={"name": "Stages"}))
    with refused("ONLY_A_STAGE"):
        await room.series.AddToSeries(
            series.AddToSeriesRequest(series_id=made.series.id, tournament_ids=[a])
        )
    with refused("ONLY_A_STAGE"):
        await room.archive.DeleteEvent(DeleteEventRequest(event_id=a))
    copy = await room.tournaments.CloneTournament(
        lobby.CloneTournamentRequest(source_tournament_id=event)
    )
    await room.archive.DeleteEvent(DeleteEventRequest(event_id=event))
    for id in a, b, event:
        with refused("TOURNAMENT_NOT_FOUND"):
            await room.tournament(id)
    assert [s.name for s in (await whole(room, copy.tournament.id)).stages] == ["1A", "1B", "Day 2"]
    await room.cancel(copy.tournament.id)


async def test_cancelling_the_event_refunds_the_flights_that_have_ended_too(room):
    request = lobby.CreateTournamentRequest(
        request_id="stages twice", settings={"name": "Off", "buy_in": 100, "stages": FLIGHTS}
    )
    first, again = [await room.tournaments.CreateTournament(request) for _ in range(2)]
    assert first == again
    a, b, event = await ids_of(room, first.tournament.id)
    await walk_over(room, a, "ann", "bob")
    await room.enter(b, "cy")
    await room.cancel(event, reason="Flood")
    await handed_over(room, event)
    assert [(await room.progress(id)).reason for id in (b, event)] == ["Flood", "Flood"]
    lines = [line for id in (a, b, event) for line in await room.lines(id)]
    assert sum(line.kind == ledger.LEDGER_KIND_BUY_IN and line.reversal for line in lines) == 3
    settled = await room.ledger.SettleUp(SettleUpRequest(event_ids=[event]))
    assert not any(each.amount for each in settled.balances)
    assert (await audited(room, event)).discrepancies == []


async def test_one_invitation_leads_to_each_flight_and_a_personal_link_holds_on_day_2(room):
    event = await room.create(stages=FLIGHTS, invitation_only=True, buy_in=100)
    a, b, _ = await ids_of(room, event)
    service = room.invitations
    issued = await service.IssueInvitation(invitations.IssueInvitationRequest(event_id=event))

    async def accept(code, name, key):
        request = invitations.AcceptInvitationRequest(
            code=code, display_name=name, device_key=key * 32
        )
        return await service.AcceptInvitation(request)

    ann, bob = [await accept(issued.invitation.code, name, name) for name in ("Ann", "Bob")]
    assert (ann.event_id, bob.event_id) == (a, a)
    asked = invitations.IssuePersonalLinksRequest(event_id=a, player_ids=[ann.player_id])
    new_phone = await accept((await service.IssuePersonalLinks(asked)).links[0].code, "", "new")
    await room.start(a)
    await room.director.DisqualifyPlayer(
        DisqualifyPlayerRequest(tournament_id=a, player_id=bob.player_id)
    )
    cy, dee = [await accept(issued.invitation.code, name, name) for name in ("Cy", "Dee")]
    assert (cy.event_id, dee.event_id) == (b, b)
    opened = invitations.OpenInvitationRequest(code=issued.invitation.code)
    shown = (await service.OpenInvitation(opened)).tournament
    assert (shown.id, shown.progress.entries, shown.progress.prize_pool) == (b, 4, 400)
    await room.cancel(b)
    await handed_over(room, event)
    with room.with_token(new_phone.token).seat(event) as seat:
        assert (await anext(seat)).snapshot.entry.place == 1
    with refused("SEAT_REASSIGNED"):
        await prompt_of(room.with_token(ann.token), event)


async def test_a_disqualification_holds_in_every_flight_as_soon_as_it_is_answered(room):
    a, b, event = await ids_of(room, await room.create(stages=FLIGHTS, buy_in=100))
    await room.enter(b, "bob")
    await walk_over(room, a, "ann", "bob")
    assert not await room.standings(b)
    assert sum(line.amount for line in await room.lines(b)) == 0
    with refused("CANNOT_RE_ENTER"):
        await room.enter(b, "bob")
    await walk_over(room, b, "cy", "ann")  # who has qualified from the first
    await handed_over(room, event)
    paid = [(e.player_id, e.prize) for e in await room.standings(event) if not e.disqualified]
    assert paid == [("cy", 400)]
    assert (await audited(room, event)).discrepancies == []


async def test_a_disqualification_on_day_2_ends_with_the_second_stacks_prize_taken_back(room):
    _, cursor = await feed_from(room)
    plan = [{"name": "1C", "end_level": 1}, *FLIGHTS]
    terms = {"buy_in": 100, "fee": 10, "payouts": {"share_basis_points": [5000, 3000, 2000]}}
    *flights, event = await ids_of(room, await room.create(stages=plan, **terms))
    for flight, winner in zip(flights, ["ann", "ann", "bob"], strict=True):
        await walk_over(room, flight, winner, f"loser in {flight}")
    await room.dealt(f"{event}-1")
    assert [e.prize for e in await room.standings(event) if e.player_id == "ann"] == [0, 120]
    request = DisqualifyPlayerRequest(tournament_id=event, player_id="ann")
    await room.director.DisqualifyPlayer(request)
    await handed_over(room, event)
    assert [(e.player_id, e.prize) for e in await room.standings(event) if e.prize] == [
        ("bob", 600)
    ]
    items = [item for item in (await feed_from(room, cursor))[0] if item.event_id == event]
    told = {
        item.result.entry.id: item.result.entry.prize for item in items if item.HasField("result")
    }
    assert sum(item.HasField("result_amended") for item in items) == 1
    assert sorted(filter(None, told.values())) == [600]
    assert (await audited(room, event)).discrepancies == []


async def test_a_token_for_one_stage_does_nothing_that_reaches_the_others(room):
    rounds = [{"name": "1", "shootout": True}, {"name": "Final"}]
    for plan in rounds, FLIGHTS[1:], FLIGHTS:
        first, *_, event = await ids_of(room, await room.create(stages=plan))
        own = (await room.acting_as(auth.ROLE_DIRECTOR, event_id=first)).director
        cancel = CancelTournamentRequest(tournament_id=first, cancellation="CANCELLATION_REFUND")
        with refused("WHOLE_EVENT_NEEDED"):
            await (
                own.DisqualifyPlayer(DisqualifyPlayerRequest(tournament_id=first, player_id="ann"))
                if plan is FLIGHTS
                else own.CancelTournament(cancel)
            )
        if plan is FLIGHTS:
            await own.CancelTournament(cancel)
        whole_event = await room.acting_as(auth.ROLE_DIRECTOR, event_id=event)
        cancel.tournament_id = event if plan is FLIGHTS else first
        await whole_event.director.CancelTournament(cancel)
