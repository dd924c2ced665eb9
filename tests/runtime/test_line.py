"""The borrowed socket of a connection to Redis."""

import asyncio

import pytest
import uvloop

from handforhand.runtime.process.tasks import Tasks
from handforhand.runtime.redis.client import Redis
from handforhand.runtime.redis.pipeline import StoreUnavailable


class CutAfterItsFirstCheck(Redis):
    was_cut = False

    async def _check(self, primary, connection):
        await super()._check(primary, connection)
        if not self.was_cut:
            self.was_cut = True
            connection._writer.transport.abort()
            await connection._writer.wait_closed()


def test_a_connection_that_was_lost_as_it_was_checked_is_not_used_again(redis_url):
    async def ask_twice():
        redis = CutAfterItsFirstCheck(redis_url, tasks := Tasks(), durability_elsewhere=True)
        try:
            with pytest.raises(StoreUnavailable):
                await redis.call("EXISTS", "nothing")
            assert await redis.call("EXISTS", "nothing") == 0
        finally:
            await redis.close()
            await tasks.close()

    with asyncio.Runner(loop_factory=uvloop.new_event_loop) as runner:  # as the services run
        runner.run(ask_twice())
