"""The command and the SDK, at a gateway's port whose door says that the server is busy."""

import asyncio
import time
from contextlib import asynccontextmanager
from random import Random
from types import SimpleNamespace

import pytest

from handforhand.cli.remote.calling import desk
from handforhand.client import Client, OverLimit
from handforhand.runtime.process import lateness
from handforhand.runtime.rpc import methods, serving
from handforhand.v1.tournament_service_pb2 import ListTournamentsRequest, ListTournamentsResponse
from tests.cli.terminal import Terminal

WAIT = 0.05


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(lateness, "RETRY_SECONDS", (WAIT, WAIT))


@asynccontextmanager
async def busy_for(refusals):
    knocks = []

    async def door(arrival):
        knocks.append(time.monotonic())
        if len(knocks) <= refusals:
            raise lateness.ServerBusy(Random())

    async def list_tournaments(request, caller):
        return ListTournamentsResponse()

    server = serving.create({methods.taking(ListTournamentsRequest): list_tournaments}, door)
    address = f"127.0.0.1:{serving.listen(server, '127.0.0.1', 0)}"
    await server.start()
    try:
        yield SimpleNamespace(address=address, secret="s" * 32, knocks=knocks)
    finally:
        await server.stop(None)


async def test_the_sdk_waits_as_long_as_it_is_told_while_its_patience_lasts():
    async with busy_for(2) as server, Client(server.address) as client:
        hasty = client.with_token("", patience=0)
        with pytest.raises(OverLimit) as refused:
            await hasty.tournaments.ListTournaments(ListTournamentsRequest())
        assert (refused.value.reason, refused.value.retry_after) == ("SERVER_BUSY", WAIT)
        await client.tournaments.ListTournaments(ListTournamentsRequest())
    assert server.knocks[2] - server.knocks[1] >= WAIT


async def test_a_command_says_why_it_waits_and_outlasts_its_patience(tmp_path, monkeypatch):
    monkeypatch.setattr(desk, "_PATIENCE_SECONDS", 0)
    async with busy_for(2) as server:
        result = await asyncio.to_thread(Terminal(server, tmp_path).run, "tournament list")
    assert result.exit_code == 0, result.stderr
    assert result.stderr.count("the server is busy. Trying again in") == 2
