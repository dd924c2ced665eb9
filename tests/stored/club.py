"""One of each thing that the second format added, and what must be true of it.

Nothing here may change as time passes: what runs by the clock is paused, stopped or skipped.
"""

import asyncio

from handforhand.runtime.redis import keys
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import chat_service_pb2 as chat
from handforhand.v1 import director_service_pb2 as desk
from handforhand.v1 import invitation_service_pb2 as invitations
from handforhand.v1 import ledger_service_pb2 as ledger
from handforhand.v1 import play_service_pb2 as play
from handforhand.v1 import player_service_pb2 as people
from handforhand.v1 import recurrence_service_pb2 as recurrences
from handforhand.v1 import series_service_pb2 as series
from handforhand.v1 import table_service_pb2 as tables
from handforhand.v1 import tournament_service_pb2 as lobby
from handforhand.v1 import webhook_service_pb2 as webhooks
from handforhand.v1.receipt_service_pb2 import GetPublicKeyRequest
from handforhand.v1.review_service_pb2 import StartReviewRequest
from tests.e2e.cardroom import eventually, prompt_of, refused, seconds, to_act
from tests.e2e.receivers import listening
from tests.e2e.test_invitations import Phone, invite, personal
from tests.e2e.test_recurrences import SCHEDULE, day, new_series, weekly
from tests.e2e.test_stages import FLIGHTS, audited, handed_over, ids_of, walk_over, whole
from tests.engine.table.sealed_story import checked, h
from tests.stored.midway import audit

SECRET = "only-for-the-stores-that-the-tests-keep"  # an invitation's code rests on it
SEED = bytes(range(16))
DEVICE_KEY = 32 * "k"


async def make(room, redis):
    made = {"webhook": await _webhook(room), "series": await new_series(room)}
    made |= await _history(room, redis, made["series"])
    made |= await _recurrences(room)
    made["stages"] = await room.create(stages=FLIGHTS, buy_in=100, bounty={"amount": 50})
    await walk_over(room, (await ids_of(room, made["stages"]))[0], "pam", "quin")

    async def has_handed_over():
        return (await whole(room, made["stages"])).stages[0].handed_over

    await eventually(has_handed_over)
    await room.players.BarPlayer(people.BarPlayerRequest(player_id="quin", reason="Rude"))
    rename = people.RenamePlayerRequest(player_id="kim", display_name="Kim Ô", name_fixed=True)
    await room.players.RenamePlayer(rename)
    return made | await _paused(room)


async def _webhook(room):
    """It has delivered a message, and is paused."""
    async with listening() as receiver:
        request = webhooks.CreateWebhookRequest(url=receiver.url)
        id = (await room.webhooks.CreateWebhook(request)).webhook.id
        await room.cancel(await room.create())

        async def has_posted():
            request = webhooks.ListWebhookAttemptsRequest(webhook_id=id)
            return (await room.webhooks.ListWebhookAttempts(request)).attempts

        await eventually(has_posted)
        await room.webhooks.PauseWebhook(webhooks.PauseWebhookRequest(webhook_id=id))
    return id


async def _history(room, redis, season):
    """A paid tournament and a raked table have moved. Then come an erasure and an amendment."""
    id, players = await room.running("kim", "lou", "max", buy_in=500, fee=50)
    await room.series.AddToSeries(series.AddToSeriesRequest(series_id=season, tournament_ids=[id]))
    await room.play_out(id, players)
    rake = {"basis_points": 1000, "no_flop_no_drop": False}
    settings = {"name": "Raked", "blinds": {"big_blind": 100}, "rake": rake}
    table = (await room.tables.CreateTable(tables.CreateTableRequest(settings=settings))).table.id
    for name in "kim", "lou":
        await room.tables.SitDown(tables.SitDownRequest(table_id=table, player_id=name, chips=2000))
    await room.dealt(table)
    await room.tables.CloseTable(tables.CloseTableRequest(table_id=table))
    await _act(room, table, table, "FOLD")

    async def have_moved():
        return not redis.exists(keys.of(id).log, keys.of(table).log)

    await eventually(have_moved)
    await room.players.ErasePlayer(people.ErasePlayerRequest(player_id="max"))

    async def is_erased():
        return not (await _player(room, "max")).profile.erasing

    await eventually(is_erased)
    await room.ledger.MarkPaid(ledger.MarkPaidRequest(event_ids=[id]))
    best = next(each for each in await room.standings(id) if each.player_id in ("kim", "lou"))
    why = {"tournament_id": id, "player_id": best.player_id, "reason": "Found out"}
    await room.director.AmendResult(desk.AmendResultRequest(**why))
    await room.director.AdjustLedger(desk.AdjustLedgerRequest(**why, amount=7))
    return {"amended": id, "raked": table}


async def _recurrences(room):
    stopped = await weekly(room, "Stopped")
    await room.recurrences.UpdateDate(
        recurrences.UpdateDateRequest(recurrence_id=stopped, date=day(2), settings={"fee": 5})
    )
    for week in 0, 1:  # the first has opened
        skip = recurrences.SkipDateRequest(recurrence_id=stopped, date=day(week))
        await room.recurrences.SkipDate(skip)
    await room.recurrences.StopRecurrence(recurrences.StopRecurrenceRequest(recurrence_id=stopped))
    once = {"first_date": day(3), "last_date": day(3)}
    skipped = await weekly(room, "Skipped", schedule=SCHEDULE | once)
    await room.recurrences.SkipDate(recurrences.SkipDateRequest(recurrence_id=skipped, date=day(3)))
    return {"stopped": stopped, "skipped": skipped}


async def _paused(room):
    """A full tournament whose next deck is sealed, and cut by a player's seed."""
    terms = {"max_players": 2, "late_registration_levels": 1, "broadcast_delay": seconds(600)}
    timing = {"hand_pause": seconds(0), "action_time": seconds(600)}
    settings = {"name": "Paused", "timing": timing, **terms}
    request = lobby.CreateTournamentRequest(settings=settings, external_id="p", metadata={"a": "b"})
    id = (await room.tournaments.CreateTournament(request)).tournament.id
    on, table = {"tournament_id": id}, f"{id}-1"
    await room.enter(id, "ned", "oli")
    await room.start(id)
    first = await _act(room, id, table, "CALL", commitment=h(2, SEED))
    await room.director.VoidHand(desk.VoidHandRequest(hand_id=first.id))
    await room.dealt(table, first.number)
    hand = await _act(room, id, table, "CALL", seed=SEED)
    said = await room.chat.Say(chat.SayRequest(table_id=table, text="Dinner"))
    await room.director.PauseTournament(desk.PauseTournamentRequest(**on))
    await room.director.UpdateTournament(desk.UpdateTournamentRequest(**on, settings={"name": "P"}))
    await room.director.PenalisePlayer(desk.PenalisePlayerRequest(**on, player_id="ned"))
    waiting = lobby.RegisterRequest(**on, player_id="rex", wait_if_full=True, metadata={"c": "d"})
    await room.tournaments.Register(waiting)
    await room.chat.Silence(chat.SilenceRequest(event_id=id, speaker_id="rex"))
    reviewer = await room.acting_as(auth.ROLE_AUDIT, "sue")
    await reviewer.reviews.StartReview(StartReviewRequest(event_id=id, reason="A complaint"))
    code = (await invite(room, id, approval_required=True, max_guests=9)).code
    await _phone(room).accept(code, "Tess")
    return {
        "paused": id,
        "promise": hand.next_deal_promise.hex(),
        "said": said.line.id,
        "code": code,
        "personal_code": (await personal(room, id, "oli")).code,
    }


async def records(room, made):
    """Lists of public messages, which a later version must still give."""
    amended, raked, paused = made["amended"], made["raked"], made["paused"]
    events = amended, raked, paused, *await ids_of(room, made["stages"])
    hook = {"webhook_id": made["webhook"]}
    asked = await room.invitations.GetInvitation(invitations.GetInvitationRequest(event_id=paused))
    for field in "url", "qr_code":  # they have the server's port
        asked.invitation.ClearField(field)
    board = series.ListSeriesStandingsRequest(series_id=made["series"])
    single = await asyncio.gather(
        room.tournament(amended),
        room.table(raked),
        room.tournament(paused),
        whole(room, made["stages"]),
        room.series.ListSeriesStandings(board),
        room.recurrences.ListRecurrences(recurrences.ListRecurrencesRequest()),
        room.webhooks.GetWebhook(webhooks.GetWebhookRequest(**hook)),
        room.webhooks.ListWebhookAttempts(webhooks.ListWebhookAttemptsRequest(**hook)),
        room.ledger.SettleUp(ledger.SettleUpRequest(event_ids=[made["series"], raked])),
        room.ledger.ListPlayerLedgerLines(ledger.ListPlayerLedgerLinesRequest(player_id="kim")),
        room.players.ListPlayerResults(people.ListPlayerResultsRequest(player_id="kim")),
        room.tournaments.ListAlternates(lobby.ListAlternatesRequest(tournament_id=paused)),
        room.tournaments.ListTournaments(lobby.ListTournamentsRequest(external_id="p")),
        room.chat.GetSilences(chat.GetSilencesRequest(event_id=paused)),
        room.receipts.GetPublicKey(GetPublicKeyRequest()),
    )
    hands = await room.hands(amended) + await room.hands(raked)
    proof = await room.play.GetDealProof(play.GetDealProofRequest(hand_id=hands[0].hand_id))
    return {
        **{f"{n} {each.DESCRIPTOR.name}": [each] for n, each in enumerate([*single, asked, proof])},
        "players": [await _player(room, name) for name in ("kim", "max", "quin")],
        "entries": await room.standings(amended) + await room.standings(paused),
        "lines": [line for id in events for line in await room.lines(id)],
        "directives": [each for id in events for each in await room.directives(id)],
        "moved hands": hands,
    }


async def play_on(room, made):
    for id in made["amended"], made["raked"]:
        assert (await audit(room, id)).discrepancies == []

    id, table = made["paused"], f"{made['paused']}-1"
    assert (await _phone(room).open(made["code"])).state == invitations.GUEST_STATE_APPLIED
    assert (await _phone(room).open(made["personal_code"])).personal
    with refused("REVIEWER_CANNOT_ENTER"):
        await room.enter(id, "sue")
    said = await room.chat.Say(chat.SayRequest(table_id=table, text="Welcome back"))
    assert said.line.id > made["said"]
    await room.director.ResumeTournament(desk.ResumeTournamentRequest(tournament_id=id))
    hand = await _act(room, id, table, "FOLD")
    await room.dealt(table, hand.number)
    hand = await _act(room, id, table, "FOLD")
    proof = await room.play.GetDealProof(play.GetDealProofRequest(hand_id=hand.id))
    assert checked(proof, bytes.fromhex(made["promise"])) == {}
    assert [each.seed for each in proof.contributions] == [SEED]

    _, second, last = await ids_of(room, made["stages"])
    await walk_over(room, second, "uma", "vic")

    async def has_started():
        return (await room.tournament(last)).HasField("start_time")

    await eventually(has_started)
    await room.play_out(last, {name: await room.player(name) for name in ("pam", "uma")})
    await handed_over(room, last)
    assert (await audited(room, last)).discrepancies == []


async def _act(room, event, table, kind, **offering):
    """Gives the hand in which it was."""
    shown = await room.dealt(table)
    player = await room.player(to_act(shown))
    turn, action = (await prompt_of(player, event)).turn_id, {"kind": f"ACTION_KIND_{kind}"}
    await player.play.Act(play.ActRequest(turn_id=turn, action=action, **offering))
    return shown.hand


async def _player(room, name):
    return await room.players.GetPlayer(people.GetPlayerRequest(player_id=name))


def _phone(room):
    phone = Phone(room.with_token(""))
    phone.key = DEVICE_KEY
    return phone
