"""A WebSocket is held to the same safeguards as any other call."""

from contextlib import ExitStack

import pytest
from websockets.exceptions import InvalidStatus

from handforhand.v1.auth_service_pb2 import ROLE_PLAYER
from tests.faults.processes import wait_for
from tests.gateway.http.curl import Curl
from tests.security.vault import FRIENDLY_ORIGIN, PLAYER_STREAMS

PLAY, WATCH = "PlayService/Play", "TournamentService/WatchTournament"


@pytest.fixture
def curl(vault):
    return Curl(vault.http_url, ca=vault.certificates.ca)


def outcome(curl, request):
    with curl.websocket(WATCH, request) as socket:
        return socket.outcome()


async def test_sockets_count_as_streams_of_the_address_behind_a_proxy_until_they_close(curl, room):
    request = {"tournamentId": await room.create()}
    one, other = (curl.with_headers({"x-forwarded-for": f"192.0.2.{n}"}) for n in (11, 12))
    with ExitStack() as sockets:
        for _ in range(PLAYER_STREAMS):
            assert sockets.enter_context(one.websocket(WATCH, request)).outcome() == "OK"
        assert outcome(one, request) == one.stream_outcome(WATCH, request) == "TOO_MANY_STREAMS"
        assert outcome(other, request) == "OK"
    wait_for(lambda: outcome(one, request) == "OK", "the streams to end")


async def test_calls_on_a_socket_spend_their_tokens_allowance(curl, room, vault):
    ann = curl.with_token(await room.token(ROLE_PLAYER, "ann"))
    with ann.websocket(PLAY, {"join": {"eventId": await room.create()}}) as socket:
        while "failure" not in (answer := socket.ask("AuthService/GetCaller")):
            assert answer["response"]["subject"] == "ann"
    assert answer["failure"]["reason"] == "RATE_LIMITED"
    assert "retry_after_ms" in answer["failure"]["metadata"]
    assert ann.token not in vault.logs()


async def test_only_our_own_pages_and_those_of_listed_origins_may_open_one(curl, room):
    request = {"tournamentId": await room.create()}
    for origin in curl.url, FRIENDLY_ORIGIN:
        assert outcome(curl.with_headers({"origin": origin}), request) == "OK"
    for origin in "null", f"{FRIENDLY_ORIGIN}.example", f"{curl.url}0":
        with pytest.raises(InvalidStatus, match="403"):
            outcome(curl.with_headers({"origin": origin}), request)
