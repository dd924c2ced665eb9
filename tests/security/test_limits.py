"""What one client can ask, and that it cannot spoil the game for others."""

import asyncio
import threading
from collections import Counter
from contextlib import AsyncExitStack, aclosing, asynccontextmanager

import grpc
import pytest
from google.rpc.error_details_pb2 import RetryInfo
from google.rpc.status_pb2 import Status

from handforhand.client import OverLimit, errors
from handforhand.gateway.security import limits
from handforhand.gateway.security.tokens import Grant, Signer
from handforhand.runtime.rpc import methods
from handforhand.v1 import auth_service_pb2 as auth
from handforhand.v1 import director_service_pb2 as desk
from handforhand.v1 import play_service_pb2 as play
from handforhand.v1 import table_pb2
from handforhand.v1 import tournament_service_pb2 as lobby
from handforhand.v1.play_service_pb2_grpc import PlayServiceStub
from handforhand.v1.tournament_service_pb2_grpc import TournamentServiceStub
from tests.e2e.cardroom import PATIENCE, eventually, has, refused, to_act, until
from tests.e2e.test_access import outcome
from tests.security.vault import CALLS_PER_SECOND, OBSERVER_STREAMS, PLAYER_STREAMS

BURST = CALLS_PER_SECOND * limits.BURST_SECONDS
CALL = table_pb2.Action(kind=table_pb2.ACTION_KIND_CALL)
SMALL_WINDOW = [("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 1024)]


def bearer(token):
    return [("authorization", f"Bearer {token}")]


@pytest.fixture(scope="module", autouse=True)
def silent_stream(vault):
    """Opened first and looked at last, so that no test has to wait out its time."""
    over = threading.Event()
    token = Signer(vault.secret).sign(Grant.new(auth.ROLE_PLAYER, "mute"))
    with vault.channel(kind=grpc) as channel:
        yield PlayServiceStub(channel).Play(iter(over.wait, True), metadata=bearer(token))
        over.set()


@asynccontextmanager
async def flooding(channel, token, id, callers=50):
    """Calls that take no notice of refusals. It gives a count of their outcomes."""
    outcomes = Counter()
    get = TournamentServiceStub(channel).GetTournament

    async def call_for_ever():
        while True:
            try:
                await get(lobby.GetTournamentRequest(tournament_id=id), metadata=bearer(token))
                outcomes["OK"] += 1
            except grpc.aio.AioRpcError as error:
                outcomes[errors.from_status(error).reason] += 1

    async def act_for_ever():
        stream = PlayServiceStub(channel).Play(metadata=bearer(token))
        await stream.write(play.PlayRequest(join={"event_id": id}))
        while True:
            await stream.write(play.PlayRequest(act={"turn_id": f"{id}-1-9-9", "action": CALL}))
            while not (message := await stream.read()).HasField("action_result"):
                pass
            outcomes[f"act {message.action_result.failure.reason}"] += 1

    tasks = [asyncio.create_task(act_for_ever())]
    tasks += [asyncio.create_task(call_for_ever()) for _ in range(callers)]
    try:
        yield outcomes
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def test_too_many_calls_are_refused_with_a_time_to_retry_and_the_sdk_waits(room, channel):
    id, token = await room.create(), await room.token(auth.ROLE_OBSERVER)
    get, outcomes = TournamentServiceStub(channel).GetTournament, []
    request = lobby.GetTournamentRequest(tournament_id=id)
    async with asyncio.timeout(PATIENCE):
        while not (refused := [each for each in outcomes if isinstance(each, Exception)]):
            calls = (get(request, metadata=bearer(token)) for _ in range(OBSERVER_STREAMS // 2))
            outcomes += await asyncio.gather(*calls, return_exceptions=True)
    served = len(outcomes) - len(refused)
    refusal, retry = errors.from_status(refused[0]), RetryInfo()
    status = Status.FromString(refused[0].trailing_metadata()["grpc-status-details-bin"])
    assert any(detail.Unpack(retry) for detail in status.details)
    assert served >= BURST
    assert (refusal.code, refusal.reason) == (grpc.StatusCode.RESOURCE_EXHAUSTED, "RATE_LIMITED")
    assert 0 < refusal.retry_after == retry.retry_delay.ToMilliseconds() / 1000 < 1

    patient = room.with_token(token)
    assert len(await asyncio.gather(*(patient.tournament(id) for _ in range(10)))) == 10


@pytest.mark.parametrize(
    ("role", "most"), [(auth.ROLE_PLAYER, PLAYER_STREAMS), (auth.ROLE_OBSERVER, OBSERVER_STREAMS)]
)
async def test_a_token_has_so_many_streams_and_gets_back_those_it_closes(room, channel, role, most):
    id, token = await room.create(), await room.token(role, "ann")
    request = lobby.WatchTournamentRequest(tournament_id=id)

    async def one_more():
        return await outcome(channel, methods.taking(type(request)), request, token)

    async with AsyncExitStack() as streams:
        for _ in range(most):
            watch = aclosing(room.with_token(token).watch_tournament(id))
            await anext(await streams.enter_async_context(watch))
        assert await one_more() == "TOO_MANY_STREAMS"
        assert (await room.with_token(token).tournament(id)).id == id

    async def there_is_room():
        return await one_more() == "OK"

    await eventually(there_is_room)


async def test_a_large_request_is_refused_and_not_retried(room):
    id = await room.create()
    for client, size in [
        (await room.player("ann"), limits.LARGEST_REQUEST),
        (room, limits.LARGEST_DIRECTORS_REQUEST),
    ]:
        request = lobby.RegisterRequest(tournament_id=id, player_id="ann", display_name="x" * size)
        with refused("REQUEST_TOO_LARGE") as caught:
            await client.tournaments.Register(request)
        assert (caught.value.metadata["limit"], caught.value.retry_after) == (str(size), None)
    request.display_name = "x" * 2**22
    with pytest.raises(OverLimit, match="larger than max"):
        await room.tournaments.Register(request)


async def test_a_huge_turn_id_is_not_echoed_and_the_stream_goes_on(room):
    id, _ = await room.running("ann", "bob")
    token = await room.token(auth.ROLE_PLAYER, to_act(await room.dealt(f"{id}-1")))
    player = room.with_token(token)
    stream = player.play.Play()
    await stream.write(play.PlayRequest(join={"event_id": id}))
    for length, reason in (10_000, "INVALID_FIELD"), (10**6, "REQUEST_TOO_LARGE"):
        await stream.write(play.PlayRequest(act={"turn_id": "9" * length, "action": CALL}))
        while not (answer := await stream.read()).HasField("action_result"):
            pass
        assert answer.action_result.failure.reason == reason
        assert answer.action_result.ByteSize() < 500
    with player.seat(id) as seat:
        prompt = (await until(seat, has("prompt"))).prompt
        with refused("INVALID_FIELD"):
            await seat.act(table_pb2.Prompt(turn_id="9" * 10_000), CALL)
        await seat.act(prompt, CALL)
    await room.cancel(id)


async def test_another_table_plays_on_during_a_flood(room, channel):
    flooded, _ = await room.running("eve", "fay")
    await room.dealt(f"{flooded}-1")
    token = await room.token(auth.ROLE_PLAYER, "eve")
    async with flooding(channel, token, flooded) as outcomes:

        async def both_kinds_are_limited():
            return outcomes["RATE_LIMITED"] > BURST and outcomes["act RATE_LIMITED"]

        await eventually(both_kinds_are_limited)
        id, players = await room.running("ann", "bob", "cat")
        await room.play_out(id, players)
    assert (await room.standings(id))[0].stack == 3000
    assert set(outcomes) <= {
        *("OK", "RATE_LIMITED", "TOO_MANY_CALLS"),
        *("act STALE_TURN", "act RATE_LIMITED"),
    }
    await room.cancel(flooded)


async def test_clients_that_stop_reading_cost_no_memory_and_lose_nothing(vault, room):
    id, token = await room.create(), await room.token(auth.ROLE_OBSERVER)
    gateway, count, text = vault.process("gateway"), 1000, "🂡" * 1000
    async with vault.channel(options=SMALL_WINDOW) as channel:
        watch = TournamentServiceStub(channel).WatchTournament
        request = lobby.WatchTournamentRequest(tournament_id=id)
        stalled = [watch(request, metadata=bearer(token)) for _ in range(OBSERVER_STREAMS)]
        for stream in stalled:
            await stream.read()
        before = gateway.memory_info().rss
        for _ in range(count // 50):
            news = desk.AnnounceRequest(tournament_id=id, text=text)
            await asyncio.gather(*(room.director.Announce(news) for _ in range(50)))
        other, players = await room.running("ann", "bob")
        await room.play_out(other, players)

        unread = len(stalled) * count * len(text.encode())
        assert gateway.memory_info().rss - before < unread / 4
        heard = 0
        while heard < count:
            events = (await stalled[0].read()).tournament.events
            heard += sum(event.announcement == text for event in events)
        assert heard == count


async def test_a_play_stream_that_never_joins_is_ended(silent_stream):
    ended = await asyncio.to_thread(silent_stream.exception, PATIENCE)
    assert errors.from_status(ended).reason == "JOIN_OVERDUE"
