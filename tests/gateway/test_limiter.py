"""The limiter on its own, with the limits as they are shipped."""

import asyncio
from contextlib import suppress
from types import SimpleNamespace

import pytest

from handforhand.gateway.security import access
from handforhand.gateway.security.limits import Limiter, RateLimited, TooManyCalls
from handforhand.gateway.security.tokens import Grant
from handforhand.runtime.process.settings import Limits
from handforhand.runtime.rpc import methods
from handforhand.v1.auth_service_pb2 import ROLE_DIRECTOR, ROLE_OBSERVER, ROLE_PLAYER
from handforhand.v1.play_service_pb2 import ActRequest


@pytest.fixture
def clock():
    clock = SimpleNamespace(now=1000.0, monotonic=lambda: clock.now)
    return clock


async def allowed(limiter, grant):
    count = 0
    with suppress(RateLimited):
        while count < 10**6:
            await limiter.spend(grant)
            count += 1
    return count


@pytest.mark.parametrize(
    ("role", "count", "streaming"), [(ROLE_DIRECTOR, 15_000, False), (ROLE_OBSERVER, 1500, True)]
)
async def test_a_big_field_or_a_big_dashboard_is_let_in_all_at_once(clock, role, count, streaming):
    limiter, grant = Limiter(Limits(), clock.monotonic), Grant.new(role, "someone")
    for _ in range(count):
        await limiter.begin(grant, streaming)
    assert await allowed(limiter, grant) > 0


async def test_an_allowance_comes_back_steadily_and_only_so_much_is_saved_up(clock):
    limiter, grant = (
        Limiter(Limits(calls_per_second=64), clock.monotonic),
        Grant.new(ROLE_PLAYER, "ann"),
    )
    assert await allowed(limiter, grant) == 640
    assert await allowed(limiter, Grant.new(ROLE_PLAYER, "bob")) == 640
    clock.now += 1
    await limiter.forget_the_idle()
    assert await allowed(limiter, grant) == 64
    clock.now += 3600
    assert await allowed(limiter, grant) == 640


async def test_calls_whose_replies_have_not_gone_are_counted(clock):
    limiter, grant = (
        Limiter(Limits(player_streams=1), clock.monotonic),
        Grant.new(ROLE_PLAYER, "ann"),
    )
    await asyncio.wait([asyncio.create_task(limiter.begin(grant, streaming=False))])
    await limiter.begin(grant, streaming=False)
    clock.now += 3600
    await limiter.forget_the_idle()
    with pytest.raises(TooManyCalls):
        await limiter.begin(grant, streaming=False)


async def test_refusals_are_quick_until_hundreds_have_been_ignored(clock):
    limiter, grant = (
        Limiter(Limits(calls_per_second=1), clock.monotonic),
        Grant.new(ROLE_PLAYER, "ann"),
    )
    calls = [asyncio.create_task(limiter.spend(grant)) for _ in range(1000)]
    await asyncio.sleep(0)
    assert 200 <= sum(call.done() for call in calls) <= 210
    for call in calls:
        call.cancel()
    await asyncio.gather(*calls, return_exceptions=True)


def test_padding_in_unknown_fields_does_not_reach_the_link_that_all_actions_share():
    plain = ActRequest(turn_id="s0123456789abcdef-1-1").SerializeToString()
    padded = ActRequest.FromString(plain + b"\x78\x01" * 30_000)
    access.admit(methods.taking(ActRequest), padded, Grant.new(ROLE_PLAYER, "eve"))
    assert padded.SerializeToString() == plain
