"""Tokens and roles."""

import asyncio

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

from handforhand.client import errors
from handforhand.gateway.security.tokens import Grant, Signer
from handforhand.runtime.rpc import methods
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import play_service_pb2 as play
from handforhand.v1 import tournament_service_pb2 as lobby
from tests.e2e.cardroom import operator_token, refused, seconds, until

BY_A_CODE = "OpenInvitation AcceptInvitation"
WATCHING = f"""GetTournament ListTournaments WatchTournament GetEntry ListStandings GetPrizes
    GetTable ListTables WatchTable GetHand ListHands ListTableSummaries GetTournamentHistory
    ListLogLines GetCaller GetHeartbeat ListAlternates Say GetSeries ListSeries ListSeriesStandings
    GetRecurrence ListRecurrences ListDates GetNextDate GetTournamentCalendar GetRecurrenceCalendar
    ListStages GetDealProof GetBroadcast GetVersion GetPublicKey RenewToken {BY_A_CODE}"""
BUYING = """Register Unregister BuyRebuy DeclineRebuy BuyAddOn ProposeDeal AnswerDeal SitOut SitIn
    SitDown TopUp LeaveTable GetBuyIn"""
BOOKS = "ListLedgerLines ListPurchases SettleUp GetPlayer ListPlayerResults GetReceipt"
OVERSEEING = "ListDirectives WatchFeed GetAttention ListPlayers ListPlayerLedgerLines"
PLANNING = "ListPresets ReadStructureSheet ReadRoster"
DIRECTING = f"""{WATCHING} {BUYING} {BOOKS} {OVERSEEING} CreateTournament StartTournament
    PauseTournament ResumeTournament SetClock ReplaceSteps CloseRegistration MovePlayer
    DisqualifyPlayer CorrectStack VoidHand Announce CancelTournament CreateTable CloseTable
    {PLANNING} PreviewTournament RegisterPlayers UpdateTournament CloneTournament UpdateTable
    Silence Unsilence GetSilences CreateSeries UpdateSeries DeleteSeries AddToSeries
    RemoveFromSeries CreateRecurrence UpdateRecurrence StopRecurrence SkipDate UpdateDate
    RestoreDate OpenDate IssueInvitation GetInvitation ReplaceInvitation ApproveGuest DeclineGuest
    IssuePersonalLinks ReissuePersonalLink UpdateMetadata AdjournTournament PenalisePlayer
    LiftPenalty AmendResult AdjustLedger MarkPaid"""
WEBHOOKS = """CreateWebhook GetWebhook ListWebhooks ListWebhookAttempts PauseWebhook ResumeWebhook
    ReplayWebhook RotateWebhookSecret DeleteWebhook"""
# What a limited token gets from those that span events is tested with each of them.
OF_NO_EVENT = f"""ListTournaments GetCaller GetAttention GetHeartbeat {PLANNING} {BY_A_CODE}
    GetOwnLink SettleUp GetPlayer ListPlayers ListPlayerResults GetSeries ListSeriesStandings
    GetVersion GetPublicKey RenewToken MarkPaid"""
MAY_CALL = {
    auth.ROLE_OBSERVER: WATCHING,
    auth.ROLE_AUDIT: f"{WATCHING} {BOOKS} {OVERSEEING} ExportEvent StartReview ReportPairs",
    auth.ROLE_PLAYER: f"""{WATCHING} {BUYING} {BOOKS} Play Follow Act ShowCards GetOwnLink
        RenamePlayer""",
    auth.ROLE_DIRECTOR: DIRECTING,
    auth.ROLE_OPERATOR: f"""{DIRECTING} CreateToken RevokeToken ApprovePurchase RefusePurchase
        DeleteEvent IssueJoinLinks ReissueJoinLink ListLinkHolders RenamePlayer BarPlayer
        UnbarPlayer ErasePlayer ListTokens RevokeSubject {WEBHOOKS}""",
}


async def outcome(channel, method, request, token=None):
    """The reason why a call fails, or "OK" if it gives a first response."""
    metadata = [("authorization", f"Bearer {token}")] if token else []
    raw = request if isinstance(request, bytes) else request.SerializeToString()
    call = channel.unary_stream(method.path)(raw, metadata=metadata)  # on the wire, any kind
    try:
        await call.read()
    except grpc.aio.AioRpcError as error:
        return errors.from_status(error).reason
    call.cancel()
    return "OK"


@pytest.fixture
async def channel(stack):
    async with grpc.aio.insecure_channel(stack.address) as opened:
        yield opened


async def test_no_call_works_without_a_good_token(channel):
    forged = operator_token("another installation's secret, long enough")
    needing_none = dict.fromkeys(BY_A_CODE.split(), "INVITATION_NOT_FOUND") | {"GetPublicKey": "OK"}
    for method in methods.PUBLIC:
        assert await outcome(channel, method, b"") == needing_none.get(method.name, "TOKEN_MISSING")
        assert await outcome(channel, method, b"", forged) == "TOKEN_INVALID"


@pytest.mark.parametrize("role", MAY_CALL, ids=auth.Role.Name)
async def test_each_role_may_make_its_own_calls_and_no_others(channel, stack, role):
    token = Signer(stack.secret).sign(Grant.new(role, "someone"))
    reasons = {method.name: await outcome(channel, method, b"", token) for method in methods.PUBLIC}
    assert {name for name, why in reasons.items() if why != "WRONG_ROLE"} == set(
        MAY_CALL[role].split()
    )
    empty = {"INVALID_FIELD", "UNREADABLE_SHEET", "UNREADABLE_ROSTER"}
    empty |= {
        "INVITATION_NOT_FOUND",
        "PLAYER_NOT_FOUND",
        "TOKEN_NOT_RENEWABLE",
        "JOIN_LINK_NOT_FOUND",
    }
    assert set(reasons.values()) <= {"WRONG_ROLE", "OK", *empty}


async def test_a_token_for_one_event_works_in_no_other(room, channel):
    mine, other = await room.create(), await room.create()
    ids = {"tournament_id": other, "event_id": other, "table_id": f"{other}-1"}
    ids |= {"series_id": f"l{other[1:]}", "recurrence_id": f"w{other[1:]}"}
    ids |= {"hand_id": f"{other}-1-1", "turn_id": f"{other}-1-1-1"}
    for role in auth.ROLE_DIRECTOR, auth.ROLE_PLAYER:
        token = await room.token(role, "ann", event_id=mine)
        for method in methods.PUBLIC:
            if method.name in MAY_CALL[role].split() and method.name not in OF_NO_EVENT.split():
                fields = method.request.DESCRIPTOR.fields_by_name
                request = method.request(**{name: id for name, id in ids.items() if name in fields})
                if method.name == "Play":
                    request.join.event_id = other
                assert await outcome(channel, method, request, token) == "WRONG_EVENT", method.name
    assert (await room.with_token(token).tournament(mine)).id == mine


async def test_a_player_acts_and_reads_the_books_only_for_themselves(room):
    id = await room.create(buy_in=100)
    ann = (await room.enter(id, "ann", "bob"))["ann"]
    with refused("WRONG_PLAYER"):
        await ann.tournaments.Unregister(lobby.UnregisterRequest(tournament_id=id, player_id="bob"))
    with refused("WRONG_PLAYER"):
        await ann.play.SitOut(play.SitOutRequest(event_id=id, player_id="bob"))
    assert [line.player_id for line in await ann.lines(id)] == ["ann"]
    assert (await ann.entry(id, "bob")).player_id == "bob"


async def test_a_revoked_or_expired_token_stops_working_and_its_streams_end(room):
    id = await room.create()
    minted = await room.auth.CreateToken(auth.CreateTokenRequest(role=auth.ROLE_OBSERVER))
    revoked = room.with_token(minted.token)
    brief = await room.acting_as(auth.ROLE_OBSERVER, lifetime=seconds(1))
    watch = revoked.watch_tournament(id)
    await anext(watch)
    await room.auth.RevokeToken(auth.RevokeTokenRequest(token_id=minted.token_id))
    for reason, client, stream in [
        ("TOKEN_REVOKED", revoked, watch),
        ("TOKEN_EXPIRED", brief, brief.watch_tournament(id)),
    ]:
        with refused(reason):
            await until(stream, lambda _: False)
        with refused(reason):
            await client.tournament(id)


async def test_the_operators_role_cannot_be_minted(room):
    with refused("INVALID_FIELD"):
        await room.token(auth.ROLE_OPERATOR)


async def test_bytes_that_are_no_request_are_refused(channel, stack):
    for method in methods.PUBLIC:
        role = auth.ROLE_PLAYER if method.name == "Play" else auth.ROLE_OPERATOR
        token = Signer(stack.secret).sign(Grant.new(role, "someone"))
        assert await outcome(channel, method, b"\xff\xff\xff", token) == "UNDECODABLE_REQUEST"


async def test_health_and_reflection_need_no_token(channel, stack):
    health = await health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
    assert health.status == health.SERVING
    with grpc.insecure_channel(stack.address) as plain:
        services = await asyncio.to_thread(ProtoReflectionDescriptorDatabase(plain).get_services)
    ours = {service for service in services if not service.startswith("grpc.")}
    assert ours == {method.service for method in methods.PUBLIC}
