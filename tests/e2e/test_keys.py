"""Keys for one job, the list of tokens, and revoking all that somebody holds."""

import uuid
from dataclasses import replace

import jwt
import pytest

from handforhand.gateway.security import jobs
from handforhand.gateway.security.tokens import Grant, Signer
from handforhand.runtime.process.keyring import TOKENS, key_for
from handforhand.runtime.rpc import methods
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import invitation_service_pb2 as invitations
from handforhand.v1 import ledger_service_pb2 as ledger
from handforhand.v1 import player_service_pb2 as players
from tests.e2e.cardroom import eventually, refused, seconds, until


@pytest.fixture
def ann():
    return f"ann-{uuid.uuid4().hex}"


async def caller(client):
    return await client.auth.GetCaller(auth.GetCallerRequest())


async def listed(room, subject, **more):
    pages = room.pages(room.auth.ListTokens, auth.ListTokensRequest(subject=subject, **more))
    return {each.token_id: each async for page in pages for each in page.tokens}


async def test_tokens_and_link_holders_take_a_page_size_as_other_lists_do(room, ann):
    await room.auth.IssueJoinLinks(auth.IssueJoinLinksRequest(players=[{"player_id": ann}]))
    pages = room.pages(room.auth.ListLinkHolders, auth.ListLinkHoldersRequest(page_size=50))
    assert ann in [each.player_id async for page in pages for each in page.players]
    await room.token(auth.ROLE_DIRECTOR, ann)
    assert len(await listed(room, ann, role=auth.ROLE_DIRECTOR, page_size=50)) == 1
    with refused("INVALID_FIELD"):
        await listed(room, ann, page_size=-1)


async def test_a_wallet_approves_purchases_and_reads_ledgers_and_does_nothing_else(room, ann):
    id = await room.create(buy_in=100, timing={"approval_time": seconds(600)})
    await room.enter(id, ann)
    wallet = await room.acting_as(0, "shop", job=auth.JOB_WALLET)
    waiting = await wallet.ledger.ListPurchases(ledger.ListPurchasesRequest(event_id=id))
    approval = ledger.ApprovePurchaseRequest(event_id=id, purchase_id=waiting.purchases[0].id)
    await wallet.ledger.ApprovePurchase(approval)
    assert [line.player_id for line in await wallet.lines(id)] == [ann]
    assert "ApprovePurchase" in (await caller(wallet)).calls
    for attempt in (
        wallet.cancel(id),
        wallet.token(auth.ROLE_OBSERVER),
        wallet.auth.RenewToken(auth.RenewTokenRequest()),
        anext(wallet.watch_tournament(id)),
    ):
        with refused("CALL_NOT_ALLOWED"):
            await attempt


@pytest.mark.parametrize("job", auth.Job.values()[1:], ids=auth.Job.Name)
async def test_each_job_has_a_key_that_no_reader_takes_for_a_whole_role(room, stack, job):
    key = await room.token(0, job=job)
    assert (await caller(room.with_token(key))).calls
    with pytest.raises(jwt.InvalidAudienceError):
        jwt.decode(key, key_for(TOKENS, stack.secret), ["HS256"])


async def test_a_key_has_only_calls_of_its_role_and_none_that_gives_a_token(room):
    def gives_a_secret(message, depth=4):
        inner = (f.message_type for f in message.fields if f.message_type and depth)
        is_link = {"url", "qr_code"} <= set(message.fields_by_name)
        has_one = "token" in message.fields_by_name or is_link
        return has_one or any(gives_a_secret(each, depth - 1) for each in inner)

    giving = {each.name for each in methods.PUBLIC if gives_a_secret(each.response.DESCRIPTOR)}
    assert giving == set(jobs.NEVER.split())
    for role, more in [
        (auth.ROLE_OPERATOR, {"calls": ["CreateToken"]}),
        (auth.ROLE_DIRECTOR, {"calls": ["ApprovePurchase"]}),
        (auth.ROLE_DIRECTOR, {"calls": ["Everything"]}),
        (auth.ROLE_DIRECTOR, {"calls": ["GetTable"] * 51}),
        (auth.ROLE_DIRECTOR, {"job": auth.JOB_WALLET}),
        (0, {"job": auth.JOB_WALLET, "calls": ["IssueJoinLinks"]}),
        (0, {"job": 99}),
    ]:
        with refused("INVALID_FIELD"):
            await room.token(role, **more)


async def test_tokens_are_listed_with_their_last_use_which_is_not_written_at_each_call(room, ann):
    used = await room.player(ann)
    idle = await room.auth.CreateToken(auth.CreateTokenRequest(role=auth.ROLE_AUDIT, subject=ann))
    id = (await caller(used)).token_id

    async def last_use():
        return (await listed(room, ann))[id].last_use_time.ToMilliseconds()

    first = await eventually(last_use)
    await caller(used)
    await room.auth.RevokeToken(auth.RevokeTokenRequest(token_id=idle.token_id))
    found = await listed(room, ann)
    assert found[id].last_use_time.ToMilliseconds() == first
    assert (found[id].revoked, found[idle.token_id].revoked) == (False, True)
    assert not found[idle.token_id].HasField("last_use_time")
    assert list(await listed(room, ann, role=auth.ROLE_PLAYER)) == [id]


async def test_revoking_a_subject_ends_all_that_they_hold_and_nothing_later(room, stack, ann):
    id = await room.create()
    undated = Signer(stack.secret).sign(replace(Grant.new(auth.ROLE_PLAYER, ann), minted_at=0))
    issue = auth.IssueJoinLinksRequest(players=[{"player_id": ann}])
    (link,) = (await room.auth.IssueJoinLinks(issue)).links
    personal = invitations.IssuePersonalLinksRequest(event_id=id, player_ids=[ann])
    code = (await room.invitations.IssuePersonalLinks(personal)).links[0].url.rpartition("/")[2]
    accept = invitations.AcceptInvitationRequest(code=code, device_key=ann)

    async def seat():
        return (await room.with_token("").invitations.AcceptInvitation(accept)).token

    await caller(room.with_token(await seat()))
    director, bob = await room.acting_as(auth.ROLE_DIRECTOR, ann), await room.player(f"{ann}2")
    await anext(watch := director.watch_tournament(id))
    revoke = auth.RevokeSubjectRequest(subject=ann, request_id=ann)
    await room.auth.RevokeSubject(revoke)
    with refused("TOKEN_REVOKED"):
        await until(watch, lambda _: False)
    for token in undated, link.token:
        with refused("TOKEN_REVOKED"):
            await caller(room.with_token(token))
    with refused("PERSONAL_LINK_REPLACED"):
        await caller(room.with_token(await seat()))
    later = await room.player(ann)
    (link,) = (await room.auth.IssueJoinLinks(issue)).links
    await room.auth.RevokeSubject(revoke)
    await room.auth.RevokeSubject(auth.RevokeSubjectRequest(subject=ann, role=auth.ROLE_AUDIT))
    for client in later, bob, room.with_token(link.token):
        assert (await caller(client)).role == auth.ROLE_PLAYER


async def test_an_erasure_ends_a_players_tokens_and_takes_them_off_the_list(room, ann):
    player, staff = await room.player(ann), await room.acting_as(auth.ROLE_DIRECTOR, ann)
    await caller(player)
    await room.players.ErasePlayer(players.ErasePlayerRequest(player_id=ann))

    async def is_gone():
        return not await listed(room, ann, role=auth.ROLE_PLAYER)

    await eventually(is_gone)
    assert (await caller(staff)).subject == ann
    with refused("TOKEN_REVOKED"):
        await caller(player)
