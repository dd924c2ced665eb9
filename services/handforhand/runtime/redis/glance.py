"""One question for all the shards at once, for what is asked several times a second."""

from typing import Any

from handforhand.runtime.redis.client import Redis, Script
from handforhand.runtime.redis.pipeline import KeyUnusable, Word


class Glance:
    def __init__(self, redis: Redis, script: Script) -> None:
        self._redis, self._script = redis, script
        self._was_refused = False

    async def at(self, keys: list[Word], arguments: list[Word]) -> list[Any] | None:
        """None if each shard must be asked by itself: in a cluster, or since a key was found
        damaged, or behind a proxy that spreads keys as a cluster does."""
        if self._was_refused or self._redis.topology.is_cluster:
            return None
        try:
            return list(await self._redis.run(self._script, keys, arguments))
        except KeyUnusable:
            self._was_refused = True
            return None
