"""One of each thing that is stored besides a tournament in play, and what must be true of it."""

import base64
from dataclasses import replace

from google.protobuf.json_format import MessageToDict

from handforhand.gateway.security.tokens import Grant, Signer
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import tournament_service_pb2 as lobby
from handforhand.v1.archive_service_pb2 import DeleteEventRequest
from handforhand.v1.director_service_pb2 import AnnounceRequest
from handforhand.v1.play_service_pb2 import FollowRequest
from tests.e2e.cardroom import eventually, feed_from, refused
from tests.e2e.test_links import caller, link_of, reissued
from tests.e2e.test_standalone import open_table, sit
from tests.stored.midway import audit


async def make(room, running):
    """A finished event, a deleted one, a standalone table mid-hand, and a reissued link in use."""
    finished, players = await room.running("eve", "fay", buy_in=500, fee=50)
    await room.play_out(finished, players)

    async def over():
        return (await room.tournament(finished)).HasField("end_time")

    await eventually(over)
    deleted = await room.create(buy_in=300)
    await room.enter(deleted, "gus")
    await room.cancel(deleted)
    await room.archive.DeleteEvent(DeleteEventRequest(event_id=deleted))
    table = await open_table(room)
    for name in "hal", "ivy":
        await sit(room, table, name)
    await room.dealt(table)
    old = await link_of(room, "ann", "Ann Lee")
    link = await reissued(room, "ann", "once")
    following = _follow(room, link.token, event_id=running, device_id="phone")
    cursor = (await following.read()).cursor
    following.cancel()
    return {
        "finished": finished,
        "deleted": deleted,
        "table": table,
        "revoked": old.token_id,
        "link": link.token_id,
        "cursor": cursor,
        "feed_cursor": (await feed_from(room))[1],
    }


async def announce(room, running):
    request = AnnounceRequest(tournament_id=running, text="Welcome", request_id="once")
    return await room.director.Announce(request)


async def records(room, running, made):
    """Lists of public messages, which a later version must still give."""
    id, tournaments = made["finished"], room.tournaments
    history = lobby.GetTournamentHistoryRequest(tournament_id=id)
    log = await tournaments.ListLogLines(lobby.ListLogLinesRequest(tournament_id=id))
    player = await room.player("hal")
    return {
        "feed": (await feed_from(room))[0],
        "history": [await tournaments.GetTournamentHistory(history)],
        "log": list(log.lines),
        "standings": await room.standings(id),
        "ledger": await room.lines(id) + await room.lines(made["table"]),
        "hands": await room.hands(id),
        "seats": list((await player.table(made["table"])).seats),
        "receipt": [await announce(room, running)],
    }


def encoded(records):
    return {
        name: [base64.b64encode(message.SerializeToString()).decode() for message in messages]
        for name, messages in records.items()
    }


def compare(saved, records):
    assert saved.keys() == records.keys()
    for name, messages in records.items():
        before = [messages[0].FromString(base64.b64decode(each)) for each in saved[name]]
        assert before
        for old, new in zip(before, messages, strict=True):
            assert _still_says(MessageToDict(old), MessageToDict(new)), (name, old, new)


async def check(room, secret, saved):
    running, made = saved["tournament"], saved["made"]
    compare(saved["records"], await records(room, running, made))
    assert (await feed_from(room, made["feed_cursor"]))[0] == []
    assert (await audit(room, made["finished"])).discrepancies == []
    with refused("TOURNAMENT_NOT_FOUND"):
        await room.tournament(made["deleted"])

    link = await reissued(room, "ann", "once")
    assert (link.token_id, link.display_name) == (made["link"], "Ann Lee")
    revoked = replace(Grant.new(auth.ROLE_PLAYER, "ann"), id=made["revoked"])
    with refused("TOKEN_REVOKED"):
        await caller(room, Signer(secret).sign(revoked))
    place = {"event_id": running, "cursor": made["cursor"]}
    elsewhere = _follow(room, link.token, device_id="laptop", **place)
    assert "another device" in await elsewhere.details()
    resumed = _follow(room, link.token, device_id="phone", **place)
    assert not (await resumed.read()).HasField("snapshot")
    resumed.cancel()


def _follow(room, token, **request):
    return room.with_token(token).play.Follow(FollowRequest(**request))


def _still_says(old, new):
    """A later version may add fields."""
    if isinstance(old, dict):
        return all(name in new and _still_says(value, new[name]) for name, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(_still_says, old, new))
    return old == new
