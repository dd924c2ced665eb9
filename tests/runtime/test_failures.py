import gc
import weakref

import pytest

from handforhand.client import Client, Denied
from handforhand.runtime.rpc import methods, serving
from handforhand.runtime.rpc.failures import PermissionDenied
from handforhand.v1.tournament_service_pb2 import ListTournamentsRequest
from tests.e2e.cardroom import eventually


async def test_a_refused_call_is_freed_without_a_collection():
    refusals = weakref.WeakSet()

    def noted(refusal):
        refusals.add(refusal)
        return refusal

    async def door(arrival):
        raise noted(PermissionDenied())

    async def all_freed():
        return not refusals

    server = serving.create({methods.taking(ListTournamentsRequest): print}, door)
    port = serving.listen(server, "127.0.0.1", 0)
    await server.start()
    gc.disable()
    try:
        async with Client(f"127.0.0.1:{port}") as client:
            for _ in range(3):
                with pytest.raises(Denied):
                    await client.tournaments.ListTournaments(ListTournamentsRequest())
        await server.stop(None)
        await eventually(all_freed)
    finally:
        gc.enable()
