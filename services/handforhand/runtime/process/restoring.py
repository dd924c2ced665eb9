"""What makes a restored copy a store of its own."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from handforhand.runtime.process.replicas import BEAT_SECONDS, SERVICES
from handforhand.runtime.process.tasks import Tasks
from handforhand.runtime.redis.client import Redis
from handforhand.runtime.redis.identity import renew_identity
from handforhand.runtime.redis.registry import RedisRegistry


class StoreInUse(Exception):
    def __init__(self, services: list[str]) -> None:
        super().__init__(
            f"services are running on this Redis ({', '.join(services)}), so nothing was changed. "
            "If it is the one that you restored, stop them first"
        )


async def require_unused(redis_url: str) -> None:
    """A backup lists the replicas of its day. Only those that still beat are running here."""
    async with connected(redis_url) as (redis, _):
        heartbeats = RedisRegistry(redis).heartbeats
        before = {service: await heartbeats(service) for service in SERVICES}
        await asyncio.sleep(6 * BEAT_SECONDS)
        if running := [s for s in SERVICES if await heartbeats(s) != before[s]]:
            raise StoreInUse(running)


async def renew(redis_url: str) -> str:
    """Gives the new identity. No service may be running on that Redis.

    Raises `StoreUnavailable` or `UnusableStore`, and may then be called again.
    """
    async with connected(redis_url) as (redis, _):
        return (await renew_identity(redis)).identity


@asynccontextmanager
async def connected(redis_url: str) -> AsyncIterator[tuple[Redis, Tasks]]:
    tasks = Tasks()
    redis = Redis(redis_url, tasks, durability_elsewhere=True)  # the services ask, when they start
    try:
        await redis.check()
        yield redis, tasks
    finally:
        await redis.close()
        await tasks.close()
