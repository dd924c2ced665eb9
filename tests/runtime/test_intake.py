import asyncio

import grpc

from handforhand.runtime.rpc import intake, methods, serving
from handforhand.v1.tournament_service_pb2 import ListTournamentsRequest

METHOD = methods.taking(ListTournamentsRequest)
CALLS = 2 * intake.AT_ONCE


async def started(door):
    async def answer(request, caller):
        return b""

    server = serving.create({METHOD: answer}, door)
    address = f"127.0.0.1:{serving.listen(server, '127.0.0.1', 0)}"
    await server.start()
    return server, grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)])


def pile_up(channel):
    """Holds up the server's loop until its core has them all: it refuses the last by itself."""
    call = channel.unary_unary(METHOD.path)
    calls = [call.future(b"") for _ in range(CALLS)]
    assert call.future(b"", metadata=[("long", "x" * 2 * serving.LARGEST_METADATA)]).exception()
    return calls


async def test_calls_that_have_piled_up_are_let_in_together_and_not_one_to_a_turn_of_the_loop():
    turn, turns = 0, []

    async def door(arrival):
        turns.append(turn)

    server, channel = await started(door)
    with channel:
        calls = pile_up(channel)
        while not all(call.done() for call in calls):
            turn += 1
            await asyncio.sleep(0)
    await server.stop(None)
    assert [call.result() for call in calls] == CALLS * [b""]
    assert len(set(turns)) < CALLS / 2


async def test_a_server_stops_though_calls_have_piled_up():
    async def door(arrival):
        pass

    server, channel = await started(door)
    with channel:
        await asyncio.sleep(0)
        calls = pile_up(channel)
        await asyncio.wait_for(server.stop(None), 30)
        for call in calls:
            call.exception(timeout=30)
