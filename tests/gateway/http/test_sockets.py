"""The API's streams on WebSockets."""

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from handforhand.runtime.rpc.http.websocket import LARGEST_MESSAGE
from handforhand.v1.auth_service_pb2 import ROLE_OBSERVER, ROLE_PLAYER
from tests.e2e.cardroom import to_act
from tests.gateway.http.curl import first

PLAY = "PlayService/Play"
FOLD = {"kind": "ACTION_KIND_FOLD"}


@pytest.fixture
async def heads_up(room, curl):
    """The event, and whoever is to act."""
    id, _ = await room.running("ann", "bob")
    name = to_act(await room.dealt(f"{id}-1"))
    yield id, curl.with_token(await room.token(ROLE_PLAYER, name))
    await room.cancel(id)


async def test_one_socket_carries_a_hand_its_action_and_its_proof(heads_up, curl, room):
    id, player = heads_up
    watcher = curl.with_token(await room.token(ROLE_OBSERVER))
    with (
        player.websocket(PLAY, {"join": {"eventId": id}}) as socket,
        player.stream("PlayService/Follow", {"eventId": id}) as followed,
        watcher.websocket("TableService/WatchTable", {"tableId": f"{id}-1"}) as rail,
    ):
        opening, seen = next(socket), next(rail)
        assert opening["holeCards"] == next(followed)["holeCards"]
        assert seen.keys() == {"cursor", "snapshot"}
        assert not any(seat["cards"] for seat in seen["snapshot"]["table"]["seats"])
        act = {"turnId": opening["prompt"]["turnId"], "action": FOLD}
        socket.say({"act": act | {"action": {"kind": "ACTION_KIND_CHECK"}}})
        assert first(socket, "actionResult")["failure"]["code"] == 9
        socket.say({"act": act})
        assert first(socket, "actionResult") == {"turnId": act["turnId"]}
        assert first(rail, "table") == first(followed, "table")
        hand = {"handId": opening["holeCards"]["handId"]}
        proof = socket.ask("PlayService/GetDealProof", **hand)["response"]
        assert proof == player.call("PlayService/GetDealProof", **hand)
        assert socket.ask("AuthService/CreateToken")["failure"]["reason"] == "WRONG_ROLE"
        wrong = socket.ask("TournamentService/GetEntry", tournament=id)["failure"]
        assert "did you mean 'tournamentId'" in wrong["message"]


async def test_a_socket_ends_when_its_token_is_revoked_or_its_event_is_over(curl, room):
    id = await room.create()
    made = curl.call("AuthService/CreateToken", role="ROLE_PLAYER", subject="ann")
    with (
        curl.with_token(made["token"]).websocket(PLAY, {"join": {"eventId": id}}) as anns,
        curl.websocket("TournamentService/WatchTournament", {"tournamentId": id}) as watch,
    ):
        assert (anns.outcome(), watch.outcome()) == ("OK", "OK")
        curl.call("AuthService/RevokeToken", tokenId=made["tokenId"])
        assert anns.ending() == "TOKEN_REVOKED"
        await room.cancel(id)
        assert watch.ending() == "OK"
        with pytest.raises(ConnectionClosed, match="1000"):
            next(watch)


@pytest.mark.parametrize(
    ("opening", "reason"),
    [
        ({}, "TOKEN_MISSING"),
        ({"authorization": "Bearer wrong"}, "TOKEN_INVALID"),
        ({"authorization": "Bearer é"}, "INVALID_FIELD"),
        ({"authorization": 1}, "INVALID_FIELD"),
        ({"x-forwarded-for": "192.0.2.1"}, "INVALID_FIELD"),
        ({"join": {"eventId": "x"}}, "INVALID_FIELD"),
        (b"[" * 9000, "INVALID_FIELD"),
        (b"{\xff", "INVALID_FIELD"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_the_first_message_must_be_a_good_token(curl, opening, reason):
    with curl.websocket(PLAY) as socket:
        socket.say(opening)
        assert socket.outcome() == reason


async def test_what_is_no_request_ends_the_stream_and_says_why(heads_up, curl):
    id, player = heads_up
    join, call = (
        {"join": {"eventId": id}},
        {"call": "AuthService/GetCaller", "id": 1, "request": {}},
    )
    with curl.websocket(PLAY, join) as operators:
        assert operators.outcome() == "WRONG_ROLE"
    for message, reason in [
        (b"hello", "UNDECODABLE_REQUEST"),
        ([], "UNDECODABLE_REQUEST"),
        (b'{"act": {}, "act": {}}', "UNDECODABLE_REQUEST"),
        ({"act": {"turn": "x"}}, "UNDECODABLE_REQUEST"),
        (join, "INVALID_FIELD"),
        (call | {"id": "1"}, "INVALID_FIELD"),
        (call | {"call": ["x"]}, "INVALID_FIELD"),
        (call | {"call": "PlayService/Follow"}, "INVALID_FIELD"),
        (call | {"request": [0] * 300}, "REQUEST_TOO_LARGE"),
    ]:
        with player.websocket(PLAY, join) as socket:
            next(socket)
            socket.say(message)
            assert socket.ending() == reason, message


@pytest.mark.parametrize(
    ("message", "code"),
    [(b"{}", 1003), ("x" * (LARGEST_MESSAGE + 1), 1009), (["x" * 1000] * 66, 1009)],
    ids=["binary", "long", "long in fragments"],
)
def test_a_message_must_be_short_text(curl, message, code):
    with curl.websocket(PLAY) as socket, pytest.raises(ConnectionClosed) as closed:
        socket.wire.send(message)
        next(socket)
    assert closed.value.rcvd.code == code


def test_it_takes_fragments_and_pings_but_no_compression(curl):
    with curl.websocket(PLAY, compression="deflate") as socket:
        assert "sec-websocket-extensions" not in socket.wire.response.headers
        assert socket.wire.ping().wait(30)
        socket.wire.send(["{", "}"])
        assert socket.outcome() == "TOKEN_MISSING"


@pytest.mark.parametrize("method", ["PlayService/Act", "PlayService/Play?token=x", "Nothing"])
def test_only_a_stream_has_a_socket(curl, method):
    with pytest.raises(InvalidStatus, match="404"), curl.websocket(method):
        pass


def test_a_handshake_that_is_wrong_is_told_why(curl):
    upgrade = {"connection": "upgrade", "upgrade": "websocket", "x-note": "é\t."}
    refused = curl.with_headers(upgrade).get(f"/handforhand.v1.{PLAY}")
    assert (refused.status, b"Sec-WebSocket-Key" in refused.body) == (400, True)
