"""What Redis has of the records, the directories and the feed."""

import asyncio
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Final

from handforhand.runtime.journal.history import SHARDS, STAMP, Listing, shard_of
from handforhand.runtime.redis import keys
from handforhand.runtime.redis.client import Redis, Script
from handforhand.runtime.redis.glance import Glance
from handforhand.runtime.redis.journals import reading
from handforhand.runtime.redis.pipeline import Word

_SCRUBBED_AT_ONCE: Final = 200

# Goes through elements from index ARGV[2], and says where to go on from, if anywhere.
_SCRUB: Final = Script(f"""#!lua flags=allow-oom
local moved = tonumber(redis.call('HGET', KEYS[2], 'count') or 0)
local first = math.max(0, ARGV[2] - moved)
local elements = redis.call('LRANGE', KEYS[1], first, first + {_SCRUBBED_AT_ONCE - 1})
for n, element in ipairs(elements) do
  if string.sub(element, {STAMP + 1}, {STAMP} + #ARGV[1]) == ARGV[1] then
    redis.call('LSET', KEYS[1], first + n - 1, string.sub(element, 1, {STAMP}))
  end
end
return #elements > 0 and moved + first + #elements
""")

# KEYS[1] is a list, and the field ARGV[1] of KEYS[2] counts what has been dropped from its front.
# Gives that count, the whole length, and what is left from index ARGV[2] to before ARGV[3].
_SLICE: Final = Script("""#!lua flags=no-writes
local moved = tonumber(redis.call('HGET', KEYS[2], ARGV[1]) or 0)
local first, last = math.max(0, ARGV[2] - moved), ARGV[3] - moved - 1
local elements = first <= last and redis.call('LRANGE', KEYS[1], first, last) or {}
return {moved, moved + redis.call('LLEN', KEYS[1]), elements}
""")

# KEYS are each shard's feed, and after it the hash that counts what has been dropped from that.
_FEED_LENGTHS: Final = Script("""#!lua flags=no-writes
local lengths = {}
for n = 1, #KEYS, 2 do
  local moved = tonumber(redis.call('HGET', KEYS[n + 1], 'count') or 0)
  table.insert(lengths, moved + redis.call('LLEN', KEYS[n]))
end
return lengths
""")

# Gives each key's answer to the command ARGV[1], whose other arguments follow.
_ASK_EACH: Final = Script("""#!lua flags=no-writes
local answers = {}
for n, key in ipairs(KEYS) do
  answers[n] = redis.call(ARGV[1], key, unpack(ARGV, 2))
end
return answers
""")


class RedisHistory:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    @cached_property
    def _feed_lengths(self) -> Glance:
        return Glance(self._redis, _FEED_LENGTHS)

    @cached_property
    def _every_part(self) -> Glance:
        return Glance(self._redis, _ASK_EACH)

    async def numbered(
        self, journal: str, collection: str, numbers: Sequence[int]
    ) -> list[bytes | None]:
        return list(await self._ask(journal, collection, "HMGET", *numbers)) if numbers else []

    async def numbers(self, journal: str, collection: str) -> list[int]:
        return list(map(int, await self._ask(journal, collection, "HKEYS")))

    async def appended(self, journal: str, collection: str, start: int, stop: int) -> list[bytes]:
        with reading(journal):
            return (await self._slice(*_list_of(journal, collection), start, stop))[1]

    async def length(self, journal: str, collection: str) -> int:
        with reading(journal):
            return (await self._slice(*_list_of(journal, collection)))[0]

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
        every = [key for shard in range(SHARDS) for key in _feed(shard)[0]]
        if lengths := await self._feed_lengths.at(every, []):
            return lengths
        parts = await asyncio.gather(*(self._slice(*_feed(shard)) for shard in range(SHARDS)))
        return [length for length, _ in parts]

    async def feed(self, shard: int, start: int, stop: int) -> list[bytes]:
        return (await self._slice(*_feed(shard), start, stop))[1]

    async def feed_stamp(self, shard: int, number: int) -> bytes | None:
        if (found := await self.feed(shard, number, number + 1)) != [b""]:
            return found[0][:STAMP] if found else None
        count, stamp = await self._redis.call("HMGET", keys.feed_moved(shard), "count", "stamp")
        return bytes(stamp) if int(count or 0) == number + 1 else b""

    async def scrub_feed(self, event: str) -> None:
        both, start = _feed(shard_of(event))[0], 0
        while start := await self._redis.run(_SCRUB, both, [event, start]):
            pass

    async def _slice(
        self, both: list[Word], count: str, start: int = 0, stop: int = 0
    ) -> tuple[int, list[bytes]]:
        moved, length, elements = await self._redis.run(_SLICE, both, [count, start, stop])
        return length, [b""] * (min(moved, stop) - start) + elements

    async def _ask(self, journal: str, collection: str, command: str, *rest: Word) -> Any:
        with reading(journal):
            return await self._redis.call(command, keys.of(journal).collection(collection), *rest)

    async def _ask_every_part(self, directory: str, command: str, *rest: Word) -> list[Any]:
        parts: list[Word] = [keys.directory(shard, directory) for shard in range(SHARDS)]
        if answers := await self._every_part.at(parts, [command, *rest]):
            return answers
        return await asyncio.gather(*(self._redis.call(command, part, *rest) for part in parts))


def _list_of(journal: str, collection: str) -> tuple[list[Word], str]:
    its = keys.of(journal)
    return [its.collection(collection), its.head], keys.moved(collection)


def _feed(shard: int) -> tuple[list[Word], str]:
    return [keys.feed(shard), keys.feed_moved(shard)], "count"
