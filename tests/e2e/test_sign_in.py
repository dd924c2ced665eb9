"""Signing in with a real identity provider's tokens."""

import asyncio
import time
import uuid

import grpc
import jwt
import pytest
from jwt.utils import base64url_encode

from handforhand.client import Client
from handforhand.client.errors import from_status
from handforhand.gateway.security.jwks import REST_SECONDS
from handforhand.runtime.process.settings import IdentityProvider, UnusableSetting
from handforhand.runtime.rpc.addresses import safe_url
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import player_service_pb2 as players
from handforhand.v1 import tournament_service_pb2 as lobby
from handforhand.v1.auth_service_pb2_grpc import AuthServiceStub
from handforhand.v1.invitation_service_pb2 import GetOwnLinkRequest
from tests import provider as providers
from tests.e2e.cardroom import refused, until


@pytest.fixture(scope="module")
def provider():
    with providers.running() as running:
        yield running


@pytest.fixture(scope="module")
def address(stack, provider, tmp_path_factory):
    staff = {"OIDC_ROLES": "floor=director", "OIDC_ROLES_CLAIM": "realm.roles"}
    directory = tmp_path_factory.mktemp("gateway")
    with providers.gateway(stack, directory, **provider.settings, **staff) as (address, _):
        yield address


@pytest.fixture
async def holding(address):
    async with Client(address) as client:
        yield client.with_token


@pytest.fixture
def ann():
    return f"ann-{uuid.uuid4().hex}"


async def caller(client):
    return await client.auth.GetCaller(auth.GetCallerRequest())


async def renewed(client):
    return client.with_token((await client.auth.RenewToken(auth.RenewTokenRequest())).token)


def made_up(provider, key=None, algorithm=None, kid=None, **changes):
    """What the provider itself would never issue."""
    signing, now = provider.keys[0], int(time.time())
    claims = {"iss": provider.issuer, "aud": providers.AUDIENCE, "sub": "eve", "iat": now}
    claims = {k: v for k, v in (claims | {"exp": now + 600} | changes).items() if v is not None}
    key = jwt.PyJWK(signing).key if key is None else key
    return jwt.encode(claims, key, algorithm or signing["alg"], {"kid": kid or signing["kid"]})


async def test_a_subject_is_a_player_of_their_own_with_the_providers_name(
    room, provider, holding, ann
):
    id, token = await room.create(), provider.token(ann, name="Ann Lée")
    await room.enter(id, ann)
    await holding(token).tournaments.Register(lobby.RegisterRequest(tournament_id=id))
    entered = {entry.player_id: entry.display_name for entry in await room.standings(id)}
    assert entered == {ann: ann, f"oidc:{ann}": "Ann Lée"}
    own = await holding(token).invitations.GetOwnLink(GetOwnLinkRequest())
    there, here = await caller(holding(own.url.rpartition("/")[2])), await caller(holding(token))
    assert there == here and here.from_provider
    with refused("TOKEN_INVALID"):  # by a gateway that has been told of no provider
        await caller(room.with_token(token))


async def test_only_a_claim_that_the_operator_has_named_makes_staff(provider, holding, ann):
    boasts = {"role": "ROLE_OPERATOR", "roles": ["floor"], "realm": {"roles": ["director"]}}
    assert (await caller(holding(provider.token(ann, **boasts)))).role == auth.ROLE_PLAYER
    staff = provider.token(ann, realm={"roles": ["bar", "floor"]})
    assert (await caller(holding(staff))).role == auth.ROLE_DIRECTOR


async def test_a_token_that_is_not_quite_right_is_refused(provider, holding):
    good, now = made_up(provider), int(time.time())
    assert (await caller(holding(good))).subject == "oidc:eve"
    for token in [
        made_up(provider, iss=provider.issuer[:-1]),
        made_up(provider, aud="another site"),
        *(made_up(provider, **{claim: None}) for claim in ("iss", "aud", "sub", "iat", "exp")),
        *(made_up(provider, sub=sub) for sub in ("", "a\nb", "x" * 96, ["eve"], True)),
        *(made_up(provider, exp=exp) for exp in (now + 400 * 86400, "soon", [1], float("inf"))),
        made_up(provider, nbf=now + 600),
        made_up(provider, iat=now + 300),
        made_up(provider, events={"logout": {}}),
        made_up(provider, padding="x" * 8000),
        made_up(provider, key="", algorithm="none"),
        ".".join([good.partition(".")[0], base64url_encode(b"[" * 5000).decode(), "AAAA"]),
        made_up(provider, key=provider.keys[0]["n"], algorithm="HS256"),
        made_up(provider, algorithm="PS256"),
        good.rpartition(".")[0] + "." + made_up(provider, sub="ann").rpartition(".")[2],
    ]:
        with refused("TOKEN_INVALID"):
            await caller(holding(token))


async def test_a_stream_ends_with_its_token_and_a_renewed_one_goes_on(room, provider, holding, ann):
    id, player = await room.create(), holding(provider.token(ann))
    now = int(time.time())
    session = await renewed(player)
    assert (await caller(session)).expire_time.seconds > now + 23 * 3600
    with refused("TOKEN_NOT_RENEWABLE"):
        await renewed(session)
    brief = holding(provider.token(ann, seconds=2))
    with refused("TOKEN_EXPIRED"):
        await until(brief.watch_tournament(id), lambda _: False)
    assert await anext(session.watch_tournament(id))


async def test_bars_revocations_and_erasures_reach_the_providers_players(
    room, provider, holding, ann
):
    id, player = await room.create(), holding(provider.token(ann))
    session, subject = await renewed(player), f"oidc:{ann}"
    await room.players.BarPlayer(players.BarPlayerRequest(player_id=subject))
    with refused("PLAYER_BARRED"):
        await player.tournaments.Register(lobby.RegisterRequest(tournament_id=id))
    await room.auth.RevokeSubject(auth.RevokeSubjectRequest(subject=subject))
    for client in player, session:
        with refused("TOKEN_REVOKED"):
            await until(client.watch_tournament(id), lambda _: False)
    later = holding(made_up(provider, sub=ann, iat=int(time.time()) + 1))
    assert (await caller(later)).subject == subject
    other = holding(provider.token(f"{ann}2"))
    await room.players.ErasePlayer(players.ErasePlayerRequest(player_id=f"{subject}2"))
    with refused("TOKEN_REVOKED"):
        await until(other.watch_tournament(id), lambda _: False)


async def test_a_new_key_is_learnt_and_a_withdrawn_one_ends_its_tokens(
    room, provider, holding, ann
):
    id, old = await room.create(), holding(provider.token(ann))
    await anext(watch := old.watch_tournament(id))
    provider.rotate("ES256")
    assert await caller(holding(provider.token(ann))) and await caller(old)
    provider.rotate(keep_old=False)
    assert await caller(holding(provider.token(ann)))
    with refused("TOKEN_INVALID"):
        await until(watch, lambda _: False)


async def test_unknown_keys_do_not_make_the_gateway_hammer_the_provider(provider, address):
    tokens = [made_up(provider, kid=str(n)) for n in range(40)]
    before, began = provider.fetches, time.monotonic()
    async with grpc.aio.insecure_channel(address) as channel:  # the SDK would wait between tries
        for token in tokens:
            with pytest.raises(grpc.aio.AioRpcError) as caught:
                bearer = [("authorization", f"Bearer {token}")]
                await AuthServiceStub(channel).GetCaller(auth.GetCallerRequest(), metadata=bearer)
            assert from_status(caught.value).reason in ("TOKEN_INVALID", "PROVIDER_KEY_UNKNOWN")
    assert provider.fetches - before <= 2 + (time.monotonic() - began) / REST_SECONDS


async def test_a_provider_that_hangs_stops_nobody_whose_key_is_known(provider, holding, ann):
    await caller(holding(provider.token(ann)))
    unseen = provider.token(f"{ann}2")
    provider.rotate()
    of_a_new_key = provider.token(ann)
    with provider.frozen():
        waiting = asyncio.create_task(caller(holding(of_a_new_key)))
        assert await caller(holding(unseen)) and not waiting.done()
    assert (await waiting).subject == f"oidc:{ann}"


def test_a_provider_needs_an_audience_and_a_safe_address():
    with pytest.raises(UnusableSetting, match="--oidc-audience"):
        IdentityProvider(issuer="https://id.example.com")
    for url in "http://id.example.com", "http://localhost@id.example.com/", "file:///keys":
        with pytest.raises(ValueError, match="must be an https URL"):
            safe_url(url)
