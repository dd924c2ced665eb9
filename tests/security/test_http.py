"""The safeguards on the HTTP port: TLS, limits, proxies and other sites' pages."""

import ssl
from contextlib import ExitStack

import pytest

from handforhand.gateway.security.door import origin
from handforhand.runtime.rpc.addresses import networks
from handforhand.v1.auth_service_pb2 import ROLE_PLAYER
from tests.faults.processes import wait_for
from tests.gateway.http.curl import Curl, first
from tests.security.vault import FRIENDLY_ORIGIN, PLAYER_STREAMS

WATCH = "TournamentService/WatchTournament"


@pytest.fixture
def curl(vault):
    return Curl(vault.http_url, ca=vault.certificates.ca)


def test_it_has_the_gateways_certificate(curl, strangers):
    assert curl.url.startswith("https://") and curl.get("/readyz").status == 200
    with pytest.raises(ssl.SSLCertVerificationError):
        Curl(curl.url, ca=strangers.ca).get("/")
    with pytest.raises(ConnectionError):
        Curl(curl.url.replace("https", "http")).get("/")


def test_a_low_limit_of_open_files_does_not_keep_browsers_out(curl):
    with ExitStack() as browsers:
        for _ in range(300):  # the vault was started with a limit of 256
            browsers.enter_context(curl.socket())
        assert curl.get("/healthz").status == 200


def test_metrics_that_have_a_port_of_their_own_are_only_there(curl, vault):
    assert curl.get("/metrics").status == 404
    scrape = Curl(vault.metrics_url).get("/metrics").body.decode()
    for service in "gateway", "table", "tournament", "worker":
        assert f'handforhand_ready{{component="{service}"}}' in scrape


async def test_streams_count_with_grpcs_and_stop_counting_when_the_client_goes(curl, room):
    id, token = await room.create(), await room.token(ROLE_PLAYER, "ann")
    ann, request = curl.with_token(token), {"tournamentId": id}
    over_grpc = room.with_token(token).watch_tournament(id)
    await anext(over_grpc)
    with ExitStack() as streams:
        for _ in range(PLAYER_STREAMS - 1):
            first(streams.enter_context(ann.stream(WATCH, request)), "snapshot")
        assert ann.stream_outcome(WATCH, request) == "TOO_MANY_STREAMS"
    wait_for(lambda: ann.stream_outcome(WATCH, request) == "OK", "the streams to end")
    await over_grpc.aclose()


async def test_a_flood_is_told_how_long_to_wait(curl, room):
    ann = curl.with_token(await room.token(ROLE_PLAYER, "ann"))
    body = b"{}"
    head = (
        "POST /handforhand.v1.TableService/GetTable HTTP/1.1\r\ncontent-length: 2\r\n"
        f"content-type: application/json\r\nauthorization: Bearer {ann.token}\r\n\r\n"
    )
    trusting = ssl.create_default_context(cafile=curl.ca)
    with trusting.wrap_socket(curl.socket(), server_hostname="127.0.0.1") as connection:
        replies = b""
        while b"google.rpc.RetryInfo" not in replies:
            connection.sendall(head.encode() + body)
            replies = replies[-2000:] + connection.recv(10_000)
    assert b'"reason": "RATE_LIMITED"' in replies and b"retry_after_ms" in replies
    assert b"retry-after: 1\r\n" in replies


async def test_behind_a_trusted_proxy_each_address_has_its_own_limits(curl, room):
    def coming_from(addresses):
        return curl.with_headers({"x-forwarded-for": addresses})

    request = {"tournamentId": await room.create()}
    with ExitStack() as streams:
        for _ in range(PLAYER_STREAMS):
            first(
                streams.enter_context(coming_from("192.0.2.1").stream(WATCH, request)), "snapshot"
            )
        assert coming_from("192.0.2.2").stream_outcome(WATCH, request) == "OK"
        for addresses in "192.0.2.1", "192.0.2.2, 192.0.2.1":
            assert coming_from(addresses).stream_outcome(WATCH, request) == "TOO_MANY_STREAMS"


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "counted_as"),
    [
        ("ipv4:192.0.2.9:1", "192.0.2.1", "192.0.2.9"),
        ("ipv4:10.0.0.1:1", "192.0.2.1, 10.0.0.2", "192.0.2.1"),
        ("http:::ffff:10.0.0.1:1", "2001:db8::1", "2001:db8::/64"),
        ("http:10.0.0.1:1", "192.0.2.1, unknown", "10.0.0.1"),
        ("http:10.0.0.1:1", "", "10.0.0.1"),
    ],
)
def test_only_a_trusted_proxy_is_believed(peer, forwarded_for, counted_as):
    assert origin(peer, forwarded_for, networks("10.0.0.0/8")) == counted_as


def test_only_pages_of_the_listed_origins_may_call(curl):
    path = "/handforhand.v1.TableService/ListTables"
    friend = curl.with_headers({"origin": FRIENDLY_ORIGIN})
    asked = friend.request("OPTIONS", path)
    assert asked.status == 204 and "authorization" in asked.headers["access-control-allow-headers"]
    refused = friend.post("TableService/GetTable", {})
    for response in asked, refused, friend.post("TableService/ListTables", {}):
        assert response.headers["access-control-allow-origin"] == FRIENDLY_ORIGIN
        assert "grpc-status" in response.headers["access-control-expose-headers"]
    assert friend.get("/openapi.json").headers["access-control-allow-origin"] == FRIENDLY_ORIGIN
    stranger = curl.with_headers({"origin": FRIENDLY_ORIGIN + ".example"})
    for response in stranger.request("OPTIONS", path), stranger.post("TableService/ListTables", {}):
        assert "access-control-allow-origin" not in response.headers
