"""Calls with no token, where the operator allows them."""

from contextlib import AsyncExitStack, aclosing

import pytest

from handforhand.gateway.security.door import origin
from handforhand.runtime.rpc import methods
from handforhand.v1.auth_service_pb2 import ROLE_OBSERVER
from handforhand.v1.tournament_service_pb2 import WatchTournamentRequest
from tests.e2e.cardroom import operator_token
from tests.e2e.test_access import MAY_CALL, outcome
from tests.security.vault import PLAYER_STREAMS


async def test_with_no_token_a_caller_may_make_an_observers_calls_and_no_others(channel):
    reasons = {method.name: await outcome(channel, method, b"") for method in methods.PUBLIC}
    allowed = {name for name, why in reasons.items() if why != "TOKEN_MISSING"}
    assert allowed == set(MAY_CALL[ROLE_OBSERVER].split())
    empty = {"INVALID_FIELD", "INVITATION_NOT_FOUND", "TOKEN_NOT_RENEWABLE"}
    assert set(reasons.values()) == {"TOKEN_MISSING", "OK", *empty}


async def test_a_bad_token_is_not_taken_for_none(channel):
    forged = operator_token("another installation's secret, long enough")
    for method in methods.PUBLIC:
        assert await outcome(channel, method, b"", forged) == "TOKEN_INVALID"


async def test_the_public_see_the_play_and_no_cards(room):
    id, _ = await room.running("ann", "public")
    table = await room.dealt(f"{id}-1")
    public = room.with_token("")
    watched = (await anext(public.watch_table(table.id))).snapshot.table
    for seen in watched, await public.table(table.id):
        assert seen.hand.id == table.hand.id
        assert [list(seat.cards) for seat in seen.seats] == [[], []]
    await room.cancel(id)


async def test_they_are_limited_by_address_however_many_connections_they_open(vault, room):
    id = await room.create()
    watch = methods.taking(WatchTournamentRequest), WatchTournamentRequest(tournament_id=id)
    async with AsyncExitStack() as connections:
        for _ in range(PLAYER_STREAMS):
            client = await connections.enter_async_context(vault.operator())
            stream = client.with_token("").watch_tournament(id)
            await anext(await connections.enter_async_context(aclosing(stream)))
        async with vault.channel() as another:
            assert await outcome(another, *watch) == "TOO_MANY_STREAMS"


@pytest.mark.parametrize(
    ("peer", "counted_as"),
    [
        ("ipv4:192.0.2.7:40000", "192.0.2.7"),
        ("ipv6:%5B::ffff:192.0.2.7%5D:40001", "192.0.2.7"),
        ("ipv6:%5B2001:db8::1:2%5D:40000", "2001:db8::/64"),
        ("ipv6:[fe80::1%25eth0]:40000", "fe80::/64"),
    ],
)
def test_an_address_is_counted_without_its_port(peer, counted_as):
    assert origin(peer) == counted_as
