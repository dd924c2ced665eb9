"""Calls between services, to a service of the test's own that gives each request back."""

import asyncio
import uuid
from contextlib import asynccontextmanager

import pytest

from handforhand.engine.refusals import NotNow
from handforhand.runtime.process import running
from handforhand.runtime.process.lateness import Lateness
from handforhand.runtime.process.replicas import Replicas, ServiceDown, split
from handforhand.runtime.process.settings import ServiceSettings
from handforhand.runtime.rpc import relay, serving
from handforhand.runtime.rpc.failures import Relayed
from handforhand.v1 import tournament_service_pb2 as pb

SECRET = "s" * 32


class Echo:
    async def get_tournament(self, request, caller):
        if request.tournament_id == "refuse":
            raise NotNow("not now")
        if request.tournament_id == "hang":
            await asyncio.Event().wait()
        return pb.GetTournamentResponse(tournament={"id": request.tournament_id})


def connect(redis_url, secret=SECRET):
    return running.connect(
        ServiceSettings(redis_url=redis_url, broker_url=redis_url, secret=secret)
    )


@pytest.fixture
async def address(redis_url):
    """It is not among the replicas, where the other tests' services would find it."""
    async with connect(redis_url) as node:
        server = relay.server(serving.handlers_of(Echo()), node)
        port = serving.listen(server, "127.0.0.1", 0)
        await server.start()
        yield f"127.0.0.1:{port}#{node.badge}"
        await server.stop(None)


@asynccontextmanager
async def caller_of(address, redis_url, secret=SECRET):
    async with connect(redis_url, secret) as node:
        node.replicas.choose = lambda service, journal: address
        node.replicas.knows = lambda address: True

        async def call(text, request=pb.GetTournamentRequest):
            answer = await node.peers.call("tournament", "", request(tournament_id=text))
            return answer.tournament.id

        yield call


@pytest.fixture
async def call(address, redis_url):
    async with caller_of(address, redis_url) as calling:
        yield calling


async def test_calls_that_travel_together_each_get_their_own_answer(call):
    texts = [uuid.uuid4().hex for _ in range(300)]
    refused, *answers = await asyncio.gather(*map(call, ["refuse", *texts]), return_exceptions=True)
    assert (refused.failure.message, answers) == ("not now", texts)


async def test_the_largest_requests_that_a_gateway_takes_do_not_break_the_stream(call):
    texts = ["small", *(letter * (serving.LARGEST_MESSAGE - 5) for letter in "abc"), "last"]
    assert await asyncio.gather(*map(call, texts)) == texts


async def test_a_call_that_is_never_answered_is_given_up_and_holds_up_no_other(call, monkeypatch):
    with monkeypatch.context() as impatient:
        impatient.setattr("handforhand.runtime.rpc.link._CALL_SECONDS", 0)
        with pytest.raises(ServiceDown):
            await call("hang")
    assert await call("next") == "next"


async def test_calls_to_a_living_replica_that_are_given_up_count_as_late(
    address, redis_url, monkeypatch
):
    monkeypatch.setattr("handforhand.runtime.rpc.link._CALL_SECONDS", 0)
    noted = []
    monkeypatch.setattr(Lateness, "note", lambda _, work, seconds: noted.append((work, seconds)))
    async with caller_of(address, redis_url) as call:
        for is_heard in False, True:
            monkeypatch.setattr(Replicas, "hears", lambda *_, is_heard=is_heard: is_heard)
            with pytest.raises(ServiceDown):
                await call("hang")
            late = [work for work, seconds in noted if work == "tournament" and seconds > 0.5]
            assert len(late) == is_heard


async def test_a_call_from_a_newer_version_may_be_tried_again(call):
    with pytest.raises(Relayed) as refusal:
        await call("", pb.GetPrizesRequest)
    assert (refusal.value.failure.reason, refusal.value.failure.code) == ("UNKNOWN_CALL", 14)


async def test_a_caller_with_another_secret_is_refused(address, redis_url):
    async with caller_of(address, redis_url, "x" * 32) as call:
        with pytest.raises(ServiceDown, match="refuses its caller's secret"):
            await call("anything")


async def test_a_process_that_has_taken_a_replicas_port_runs_none_of_its_calls(address, redis_url):
    async with caller_of(f"{split(address)[0]}#another.store", redis_url) as call:
        with pytest.raises(ServiceDown, match="is not answering"):
            await call("anything")


async def test_a_call_under_way_when_its_key_is_retired_has_an_unknown_outcome(
    address, redis_url, monkeypatch
):
    async with caller_of(address, redis_url) as call:
        under_way = asyncio.create_task(call("hang"))
        await asyncio.sleep(0)
        assert await call("after it") == "after it"
        monkeypatch.setattr("handforhand.runtime.rpc.links.accepts", lambda *_: False)
        outcomes = await asyncio.gather(under_way, call("next"), return_exceptions=True)
    assert [type(outcome) for outcome in outcomes] == [ServiceDown, ServiceDown]
