"""The History in Redis."""

import asyncio
from collections.abc import Sequence
from typing import Any, Final

from handforhand.runtime.journal.history import SHARDS, STAMP, Listing, shard_of
from handforhand.runtime.redis import keys
from handforhand.runtime.redis.client import Redis, Script
from handforhand.runtime.redis.journals import reading
from handforhand.runtime.redis.pipeline import Word

_SCRUBBED_AT_ONCE: Final = 200

# Goes through elements from index ARGV[2], and says how many there were.
_SCRUB: Final = Script(f"""#!lua flags=allow-oom
local elements = redis.call('LRANGE', KEYS[1], ARGV[2], ARGV[2] + {_SCRUBBED_AT_ONCE - 1})
for n, element in ipairs(elements) do
  if string.sub(element, {STAMP + 1}, {STAMP} + #ARGV[1]) == ARGV[1] then
    redis.call('LSET', KEYS[1], ARGV[2] + n - 1, string.sub(element, 1, {STAMP}))
  end
end
return #elements
""")


class RedisHistory:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    async def numbered(
        self, journal: str, collection: str, numbers: Sequence[int]
    ) -> list[bytes | None]:
        return list(await self._ask(journal, collection, "HMGET", *numbers)) if numbers else []

    async def numbers(self, journal: str, collection: str) -> list[int]:
        return list(map(int, await self._ask(journal, collection, "HKEYS")))

    async def appended(self, journal: str, collection: str, start: int, stop: int) -> list[bytes]:
        if stop <= start:
            return []
        return list(await self._ask(journal, collection, "LRANGE", start, stop - 1))

    async def length(self, journal: str, collection: str) -> int:
        return int(await self._ask(journal, collection, "LLEN"))

    async def lines(self, directory: str, before: str, most: int) -> list[str]:
        start = f"({before}" if before else "+"
        parts = await self._ask_every_part(
            directory, "ZREVRANGEBYLEX", start, "-", "LIMIT", 0, most
        )
        return sorted((line.decode() for part in parts for line in part), reverse=True)[:most]

    async def is_listed(self, directory: str, journal: str) -> bool:
        key, cursor = keys.directory(shard_of(journal), directory), b"0"
        while True:
            cursor, found = await self._redis.call(
                "ZSCAN", key, cursor, "MATCH", f"*.{journal}", "COUNT", 1000
            )
            if found or cursor == b"0":
                return bool(found)

    async def count_listed(self, directory: str) -> int:
        return sum(await self._ask_every_part(directory, "ZCARD"))

    async def unlist(self, journal: str, listings: Sequence[Listing]) -> None:
        shard, call = shard_of(journal), self._redis.call
        await asyncio.gather(
            *(call("ZREM", keys.directory(shard, e.directory), e.line(journal)) for e in listings)
        )

    async def feed_lengths(self) -> list[int]:
        parts = map(keys.feed, range(SHARDS))
        return list(await asyncio.gather(*(self._redis.call("LLEN", part) for part in parts)))

    async def feed(self, shard: int, start: int, stop: int) -> list[bytes]:
        if stop <= start:
            return []
        return list(await self._redis.call("LRANGE", keys.feed(shard), start, stop - 1))

    async def scrub_feed(self, event: str) -> None:
        key, start = keys.feed(shard_of(event)), 0
        while count := await self._redis.run(_SCRUB, [key], [event, start]):
            start += count

    async def _ask(self, journal: str, collection: str, command: str, *rest: Word) -> Any:
        with reading(journal):
            return await self._redis.call(command, keys.of(journal).collection(collection), *rest)

    async def _ask_every_part(self, directory: str, command: str, *rest: Word) -> list[Any]:
        parts = (keys.directory(shard, directory) for shard in range(SHARDS))
        return await asyncio.gather(*(self._redis.call(command, part, *rest) for part in parts))
