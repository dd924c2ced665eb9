import asyncio
import time

import grpc

from handforhand.runtime.rpc import methods, serving
from handforhand.runtime.rpc.loop import Loop
from handforhand.v1.tournament_service_pb2 import WatchTournamentRequest

METHOD = methods.taking(WatchTournamentRequest)
STREAMS = 600  # twice the completions that fill gRPC's socket


def test_a_push_to_many_streams_does_not_take_a_turn_of_the_loop_for_each():
    async def push():
        news, opened, written = asyncio.Event(), asyncio.Barrier(STREAMS + 1), []

        async def watch(request, caller):
            await opened.wait()
            await news.wait()
            yield b""
            written.append(request)
            await asyncio.Event().wait()

        async def door(arrival):
            pass

        server = serving.create({METHOD: watch}, door)
        address = f"127.0.0.1:{serving.listen(server, '127.0.0.1', 0)}"
        await server.start()
        with grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
            streams = [channel.unary_stream(METHOD.path)(b"") for _ in range(STREAMS)]
            await opened.wait()
            news.set()
            await asyncio.sleep(0)
            assert [next(stream) for stream in streams] == STREAMS * [b""]
            turns = 0
            while len(written) < STREAMS:
                turns += 1
                time.sleep(0.01)  # noqa: ASYNC251 - the loop is busy, and gRPC's thread is not
                await asyncio.sleep(0)
        await server.stop(None)
        return turns

    with asyncio.Runner(loop_factory=Loop) as runner:
        assert runner.run(push()) < 100
