"""What a token, or a director's refusal, for one stage of an event means for the others."""

from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import tournament_service_pb2 as lobby
from handforhand.v1.chat_service_pb2 import SilenceRequest, UnsilenceRequest
from handforhand.v1.invitation_service_pb2 import DeclineGuestRequest
from handforhand.v1.monitor_service_pb2 import GetAttentionRequest
from handforhand.v1.player_service_pb2 import ListPlayerResultsRequest, ListPlayersRequest
from handforhand.v1.review_service_pb2 import ReportPairsRequest
from tests.e2e.cardroom import eventually, refused
from tests.e2e.test_chat import say
from tests.e2e.test_invitations import invite, joined
from tests.e2e.test_review import fold_a_hand, review
from tests.e2e.test_stages import FLIGHTS, ids_of


async def listed(client):
    found = await client.tournaments.ListTournaments(lobby.ListTournamentsRequest())
    return {each.id for each in found.tournaments}


async def test_a_token_for_the_event_finds_every_flight_and_one_for_a_flight_no_other(room):
    a, b, event = await ids_of(room, await room.create(stages=FLIGHTS))
    await room.enter(a, "ann")
    await room.enter(b, "bob")
    for limit, stages, players in (event, {a, b, event}, ["ann", "bob"]), (a, {a}, ["ann"]):
        director = await room.acting_as(auth.ROLE_DIRECTOR, event_id=limit)
        assert await listed(director) == stages
        found = await director.players.ListPlayers(ListPlayersRequest())
        assert [each.player_id for each in found.profiles] == players
    bob = await room.acting_as(auth.ROLE_PLAYER, "bob", event_id=event)
    found = await bob.players.ListPlayerResults(ListPlayerResultsRequest())
    assert [each.event_id for each in found.results] == [b]
    await room.cancel(event)


async def test_a_reviewer_of_one_flight_reads_no_hand_of_another(room):
    a, b, event = await ids_of(room, await room.create(stages=FLIGHTS))
    players = await room.enter(b, "ann", "bob")
    await room.start(b)
    await fold_a_hand(room, f"{b}-1", players)
    for limit, hands in (a, 0), (event, 1):
        eve = await room.acting_as(auth.ROLE_AUDIT, "eve", event_id=limit)
        await review(eve, a)
        *_, last = [each async for each in eve.reviews.ReportPairs(ReportPairsRequest(event_id=a))]
        assert last.hands_read == hands

    async def told_of_the_flights_review():
        seen = await eve.monitor.GetAttention(GetAttentionRequest())
        return b in [concern.event_id for concern in seen.concerns]

    await eventually(told_of_the_flights_review)
    await room.cancel(event)


async def test_a_guest_whom_the_event_has_turned_away_cannot_enter_their_flight_again(room):
    a, _, event = await ids_of(room, await room.create(stages=FLIGHTS))
    ann = await joined(room, (await invite(room, event)).code, "Ann")
    with refused("ALREADY_REGISTERED"):
        await ann.register(a)
    await room.invitations.DeclineGuest(DeclineGuestRequest(event_id=event, player_id=ann.id))
    with refused("NOT_INVITED"):
        await ann.register(a)
    await room.cancel(event)


async def test_a_silence_for_the_whole_event_holds_in_a_flight_that_is_running(room):
    a, _, event = await ids_of(room, await room.create(stages=FLIGHTS))
    players = await room.enter(a, "ann", "bob")
    await room.start(a)
    table = (await room.dealt(f"{a}-1")).id
    for speaker, other in ("ann", players["bob"]), ("", room):
        await room.chat.Silence(SilenceRequest(event_id=event, speaker_id=speaker))
        with refused("SILENCED"):
            await say(players["ann"], table, "but")
        await say(other, table, "peace at last")
        await room.chat.Unsilence(UnsilenceRequest(event_id=event, speaker_id=speaker))
        await say(players["ann"], table, "sorry")
    await room.cancel(event)
