"""Join links, and learning who a token is."""

import asyncio
import time
import uuid

import pytest
from grpc.aio import AioRpcError

from handforhand.client import Client
from handforhand.client.errors import from_status
from handforhand.gateway.security.tokens import DAY_SECONDS
from handforhand.kinds import profiles
from handforhand.runtime.redis import keys
from handforhand.store.v1.links_pb2 import Link
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import play_service_pb2 as play
from handforhand.v1 import tournament_service_pb2 as lobby
from handforhand.v1.director_service_pb2 import AnnounceRequest
from tests.e2e.cardroom import has, refused, until
from tests.e2e.test_standalone import open_table


@pytest.fixture
def ann():
    return f"ann {uuid.uuid4().hex}"


async def link_of(room, player, name=""):
    request = auth.IssueJoinLinksRequest(players=[{"player_id": player, "display_name": name}])
    return (await room.auth.IssueJoinLinks(request)).links[0]


async def reissued(room, player, request_id=""):
    request = auth.ReissueJoinLinkRequest(player_id=player, request_id=request_id)
    return (await room.auth.ReissueJoinLink(request)).link


async def caller(room, token):
    return await room.with_token(token).auth.GetCaller(auth.GetCallerRequest())


async def hears_news(room, id, *streams):
    text = uuid.uuid4().hex
    await room.director.Announce(AnnounceRequest(tournament_id=id, text=text))
    for stream in streams:
        await until(stream, lambda m: text in [e.announcement for e in m.tournament.events])


async def test_a_token_says_whose_it_is(room, ann):
    id = await room.create()
    dana = await caller(room, await room.token(auth.ROLE_DIRECTOR, "dana", event_id=id))
    assert (dana.role, dana.subject, dana.event_id) == (auth.ROLE_DIRECTOR, "dana", id)
    assert (dana.display_name, dana.join_link) == ("dana", False)
    link = await link_of(room, ann, "Ann Lee")
    assert await caller(room, link.token) == auth.GetCallerResponse(
        role=auth.ROLE_PLAYER,
        subject=ann,
        display_name="Ann Lee",
        token_id=link.token_id,
        expire_time=link.expire_time,
        join_link=True,
    )


async def test_a_link_plays_in_any_event_and_its_token_is_kept_nowhere(room, stack, store, ann):
    link = await link_of(room, ann)
    assert link.url == f"{stack.http_url}/#/join/{link.token}"
    assert link.created_by == "operator:tests"
    player = room.with_token(link.token)
    for _ in range(2):
        id = await room.create()
        await player.tournaments.Register(lobby.RegisterRequest(tournament_id=id))
        players = {ann: player} | await room.enter(id, "bob")
        await room.start(id)
        await room.play_out(id, players)
        assert (await room.entry(id, ann)).place in (1, 2)
    logs = "".join(log.read_text() for log in stack.log_dir.glob("*.log"))
    signature = link.token.rpartition(".")[2]
    assert any("links issued" in line and profiles.id_of(ann) in line for line in logs.splitlines())
    assert signature not in logs and ann not in logs
    assert signature.encode() not in await store.call("HGET", keys.JOIN_LINKS, ann)


async def test_asking_again_or_twice_at_once_gives_the_same_link(room, ann):
    links = await asyncio.gather(*(link_of(room, ann, "Ann") for _ in range(5)))
    links += [await link_of(room, ann), await link_of(room, ann, "Ann Lee")]
    assert len({link.url for link in links}) == 1
    assert [link.display_name for link in links[-2:]] == ["Ann", "Ann Lee"]


async def test_an_ageing_link_is_given_more_time_and_the_older_url_still_works(room, store, ann):
    await link_of(room, ann)
    stored = Link.FromString(await store.call("HGET", keys.JOIN_LINKS, ann))
    stored.expires_at = int(time.time()) + 200 * DAY_SECONDS
    await store.call("HSET", keys.JOIN_LINKS, ann, stored.SerializeToString())
    older = await link_of(room, ann)
    stored.expires_at -= 100 * DAY_SECONDS
    await store.call("HSET", keys.JOIN_LINKS, ann, stored.SerializeToString())
    newer = await link_of(room, ann)
    assert (newer.expire_time.seconds - older.expire_time.seconds) // DAY_SECONDS == 166
    assert (await caller(room, older.token)).token_id == newer.token_id


async def test_reissuing_ends_the_old_link_and_a_repeat_ends_no_other(room, ann):
    with refused("JOIN_LINK_NOT_FOUND"):
        await reissued(room, ann)
    old, id = await link_of(room, ann, "Ann"), await room.create()
    with room.with_token(old.token).seat(id) as seat:
        await anext(seat)
        new = await reissued(room, ann, "once")
        with refused("TOKEN_REVOKED"):
            await until(seat, lambda _: False)
    assert new == await reissued(room, ann, "once") == await link_of(room, ann)
    assert (await caller(room, new.token)).display_name == "Ann"


async def test_a_link_that_was_revoked_is_not_given_out_again(room, ann):
    old = await link_of(room, ann)
    await room.auth.RevokeToken(auth.RevokeTokenRequest(token_id=old.token_id))
    assert (await caller(room, (await link_of(room, ann)).token)).token_id != old.token_id


async def test_a_bad_roster_gets_no_links(room, store, ann):
    for others in [{"player_id": ann}], [{"player_id": "a\nb"}], [{"player_id": "x"}] * 500:
        with refused("INVALID_FIELD"):
            request = auth.IssueJoinLinksRequest(players=[{"player_id": ann}, *others])
            await room.auth.IssueJoinLinks(request)
    assert not await store.call("HEXISTS", keys.JOIN_LINKS, ann)


@pytest.mark.parametrize("kind", ["tournament", "table"])
async def test_the_newest_device_takes_the_seat_and_resuming_does_not(room, stack, ann, kind):
    id = await (room.create() if kind == "tournament" else open_table(room))
    token = (await link_of(room, ann)).token
    ports = getattr(stack, "gateway_ports", None)  # with two gateways, each device has its own
    first, last = (f"127.0.0.1:{ports[n]}" if ports else stack.address for n in (0, -1))
    async with Client(first, token) as phone, Client(last, token) as laptop:
        with phone.seat(id) as old:
            cursor = (await anext(old)).cursor
            with laptop.seat(id) as new:
                await anext(new)
                with refused("SEAT_TAKEN_OVER"):
                    await until(old, lambda _: False)
                with refused("SEAT_TAKEN_OVER"), phone.seat(id, cursor) as resumed:
                    await anext(resumed)
                back = phone.play.Follow(play.FollowRequest(event_id=id, device_id="phone"))
                await until(back, has("snapshot"))
                with refused("SEAT_TAKEN_OVER"):
                    await until(new, lambda _: False)


async def test_other_events_other_links_and_plain_tokens_keep_their_streams(room, stack, ann):
    id, other = await room.create(), await room.create()
    link, neighbour = await link_of(room, ann), await link_of(room, f"not {ann}")
    plain = await room.token(auth.ROLE_PLAYER, ann)

    async def follow(token, event, device):
        request = play.FollowRequest(event_id=event, device_id=device)
        stream = aiter(room.with_token(token).play.Follow(request))
        await anext(stream)
        return stream

    kept = [await follow(plain, id, device) for device in ("one", "two", "")]
    kept.append(await follow(neighbour.token, id, "phone"))
    elsewhere, old = [await follow(link.token, event, "phone") for event in (other, id)]
    kept += [await follow(link.token, id, "laptop") for _ in range(2)]
    with pytest.raises(AioRpcError) as ended:
        await until(old, lambda _: False)
    assert from_status(ended.value).reason == "SEAT_TAKEN_OVER"
    await hears_news(room, id, *kept)
    await hears_news(room, other, elsewhere)
