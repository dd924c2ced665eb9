"""The Registry in Redis."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from typing import Final

from handforhand.engine.units import Millis
from handforhand.runtime.journal.store import RECEIPT_SECONDS, Moved
from handforhand.runtime.process.registry import AT_ONCE, Noted, TimeMarks
from handforhand.runtime.redis import capacity, keys
from handforhand.runtime.redis.client import Redis, Script
from handforhand.runtime.redis.pipeline import Word
from handforhand.views.storage import Capacity

_PRESENCE_SECONDS: Final = 30
_MOST_BROWSERS: Final = 5
_TAKEOVERS: Final = "takeovers"

# A full store must still find its services, which can make room in it.
_BEAT: Final = Script("""#!lua flags=allow-oom
redis.call('ZADD', KEYS[1], ARGV[1], ARGV[2])
redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, ARGV[3])
""")

_MARK_TIME: Final = Script("""#!lua flags=allow-oom
redis.call('ZADD', KEYS[1], 'GT', ARGV[1], 'latest', ARGV[2], 'set_back')
redis.call('SET', KEYS[2], ARGV[3])
""")

_REVOKE: Final = Script("""#!lua flags=allow-oom
redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, ARGV[2])
redis.call('ZADD', KEYS[1], ARGV[3], ARGV[1])
redis.call('INCR', KEYS[2])
""")

# A full store must still mint the tokens with which room is made. ARGV has the time, the most to
# keep, and then each name, record and expiry.
_NOTE_TOKENS: Final = Script("""#!lua flags=allow-oom
for at = 3, #ARGV, 3 do
  redis.call('HSET', KEYS[1], ARGV[at], ARGV[at + 1])
  redis.call('ZADD', KEYS[2], 'GT', ARGV[at + 2], ARGV[at])
end
local expired = redis.call('ZCOUNT', KEYS[2], 0, ARGV[1])
local spare = math.min(1000, math.max(expired, redis.call('ZCARD', KEYS[2]) - ARGV[2]))
if spare > 0 then
  local names = redis.call('ZRANGE', KEYS[2], 0, spare - 1)
  redis.call('HDEL', KEYS[1], unpack(names))
  redis.call('ZREM', KEYS[2], unpack(names))
end
""")

_PUT: Final = """local function put(key, field, value)
  if value == '' then redis.call('HDEL', key, field) else redis.call('HSET', key, field, value) end
end"""

_REPLACE_LINK: Final = Script(f"""#!lua
{_PUT}
if (redis.call('HGET', KEYS[1], ARGV[1]) or '') ~= ARGV[2] then return 0 end
put(KEYS[1], ARGV[1], ARGV[3])
if KEYS[2] then redis.call('SET', KEYS[2], 1, 'EX', {RECEIPT_SECONDS}) end
return 1
""")

# ARGV has how many of the rest were read, and then fields with their values.
_CHANGE_GUEST_LIST: Final = Script(f"""#!lua
{_PUT}
local head = redis.call('HMGET', KEYS[1], 'position', 'moved')
if not head[1] or head[2] == '{Moved.ALL}' then return false end
for at = 2, ARGV[1], 2 do
  if (redis.call('HGET', KEYS[2], ARGV[at]) or '') ~= ARGV[at + 1] then return 0 end
end
for at = ARGV[1] + 2, #ARGV, 2 do put(KEYS[2], ARGV[at], ARGV[at + 1]) end
return 1
""")

_CLAIM_SEAT: Final = Script(f"""#!lua flags=allow-oom
if redis.call('HEXISTS', KEYS[1], 'position') == 0 then return 0 end
if redis.call('HGET', KEYS[1], 'moved') == '{Moved.ALL}' then return 0 end
local holder = redis.call('HGET', KEYS[2], ARGV[1])
if holder and holder ~= ARGV[2] then
  if ARGV[3] == '1' then return false end
  redis.call('HINCRBY', KEYS[2], '{_TAKEOVERS}', 1)
end
if holder ~= ARGV[2] then redis.call('HSET', KEYS[2], ARGV[1], ARGV[2]) end
return tonumber(redis.call('HGET', KEYS[2], '{_TAKEOVERS}') or 0)
""")

_NOTE_BROWSER: Final = Script(f"""#!lua flags=allow-oom
redis.call('ZADD', KEYS[1], ARGV[2], ARGV[1])
redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, ARGV[3])
for _, old in ipairs(redis.call('ZRANGE', KEYS[1], 0, -{_MOST_BROWSERS + 1})) do
  redis.call('ZREM', KEYS[1], old)
end
redis.call('EXPIRE', KEYS[1], ARGV[4])
""")


class RedisRegistry:
    def __init__(self, redis: Redis) -> None:
        self._redis, self._call = redis, redis.call

    @property
    def failed_at(self) -> float:
        return self._redis.failed_at

    async def time(self) -> float:
        return await self._redis.time()

    async def capacity(self) -> Capacity:
        return await capacity.read(self._redis)

    async def time_marks(self) -> TimeMarks:
        latest, set_back = await self._call("ZMSCORE", keys.CLOCK, "latest", "set_back")
        return TimeMarks(int(latest or 0), int(set_back or 0))

    async def clock_history(self) -> bytes:
        return bytes(await self._call("GET", keys.CLOCK_HISTORY) or b"")

    async def raise_time_marks(self, marks: TimeMarks, history: bytes) -> None:
        await self._redis.run(_MARK_TIME, [keys.CLOCK, keys.CLOCK_HISTORY], [*marks, history])

    async def beat(self, service: str, address: str, now: Millis, forget_before: Millis) -> None:
        await self._redis.run(_BEAT, [keys.heartbeats(service)], [now, address, forget_before])

    async def leave(self, service: str, address: str) -> None:
        await self._call("ZREM", keys.heartbeats(service), address)

    async def heartbeats(self, service: str) -> dict[str, Millis]:
        flat = await self._call("ZRANGE", keys.heartbeats(service), 0, -1, "WITHSCORES")
        return dict(zip(map(bytes.decode, flat[::2]), map(int, flat[1::2]), strict=True))

    async def report_players(
        self, event: str, here: Collection[str], gone: Collection[str], now: Millis
    ) -> None:
        """In one round trip: after many slow ones, the report would be stale as it arrived."""
        key, players, score = keys.of(event).presence, list(here), b"%d" % now
        writes = [self._call("ZREM", key, *gone)] if gone else []
        for first in range(0, len(players), AT_ONCE):
            words = (word for name in players[first : first + AT_ONCE] for word in (score, name))
            writes.append(self._call("ZADD", key, *words))
        await asyncio.gather(*writes, self._call("EXPIRE", key, _PRESENCE_SECONDS))

    async def count_players(self, event: str, since: Millis) -> int:
        return int(await self._call("ZCOUNT", keys.of(event).presence, since, "+inf"))

    async def revoke(self, token: str, now: float, until: float) -> None:
        both: list[Word] = [keys.REVOKED_TOKENS, keys.REVOCATIONS]
        await self._redis.run(_REVOKE, both, [token, str(now), str(until)], durable=True)

    async def revocations(self) -> int:
        return int(await self._call("GET", keys.REVOCATIONS) or 0)

    async def revoked(self) -> dict[str, float]:
        flat = await self._call("ZRANGE", keys.REVOKED_TOKENS, 0, -1, "WITHSCORES")
        return dict(zip(map(bytes.decode, flat[::2]), map(float, flat[1::2]), strict=True))

    async def note_tokens(self, roll: str, noted: Mapping[str, Noted], now: int, most: int) -> None:
        words: list[Word] = [now, most]
        for name, (record, expires_at) in noted.items():
            words += name, record, expires_at
        await self._redis.run(_NOTE_TOKENS, [*keys.tokens(roll)], words)

    async def tokens(
        self, roll: str, cursor: int, prefix: str, count: int = AT_ONCE
    ) -> tuple[dict[str, Noted], int]:
        records, expiry = keys.tokens(roll)
        wanted = "MATCH", f"{prefix}*", "COUNT", count
        more, flat = await self._call("HSCAN", records, cursor, *wanted)
        times = await self._call("ZMSCORE", expiry, *flat[::2]) if flat else []
        found = zip(flat[::2], flat[1::2], times, strict=True)
        return {name.decode(): Noted(said, int(at or 0)) for name, said, at in found}, int(more)

    async def forget_tokens(self, roll: str, names: Sequence[str]) -> None:
        records, expiry = keys.tokens(roll)
        await self._call("HDEL", records, *names)
        await self._call("ZREM", expiry, *names)

    async def link(self, player: str) -> bytes:
        return bytes(await self._call("HGET", keys.JOIN_LINKS, player) or b"")

    async def links(self, cursor: int, count: int = AT_ONCE) -> tuple[dict[str, bytes], int]:
        more, flat = await self._call("HSCAN", keys.JOIN_LINKS, cursor, "COUNT", count)
        return dict(zip(map(bytes.decode, flat[::2]), flat[1::2], strict=True)), int(more)

    async def replace_link(self, player: str, old: bytes, new: bytes, receipt: str = "") -> bool:
        touched: list[Word] = [keys.JOIN_LINKS]
        if receipt:
            touched.append(keys.reissue_receipt(receipt))
        return bool(await self._redis.run(_REPLACE_LINK, touched, [player, old, new], durable=True))

    async def has_link_receipt(self, receipt: str) -> bool:
        return bool(await self._call("EXISTS", keys.reissue_receipt(receipt)))

    async def guest_list(self, event: str, fields: Sequence[str]) -> list[bytes]:
        return [
            each or b"" for each in await self._call("HMGET", keys.of(event).guest_list, *fields)
        ]

    async def change_guest_list(
        self, event: str, read: Mapping[str, bytes], written: Mapping[str, bytes]
    ) -> bool | None:
        its = keys.of(event)
        words: list[Word] = [2 * len(read)]
        for field, value in (*read.items(), *written.items()):
            words += field, value
        both: list[Word] = [its.head, its.guest_list]
        done = await self._redis.run(_CHANGE_GUEST_LIST, both, words, durable=True)
        return None if done is None else bool(done)

    async def claim_seat(self, event: str, link: str, device: str, resumes: bool) -> int | None:
        its = keys.of(event)
        claim: list[Word] = [link, device, int(resumes)]
        takeovers: int | None = await self._redis.run(_CLAIM_SEAT, [its.head, its.devices], claim)
        return takeovers

    async def note_browser(self, player: str, browser: str, now: Millis, since: Millis) -> None:
        noted: list[Word] = [browser, now, since, (now - since) // 1000]
        await self._redis.run(_NOTE_BROWSER, [keys.browsers(player)], noted)

    async def browsers(self, player: str, since: Millis) -> list[str]:
        found = await self._call("ZRANGEBYSCORE", keys.browsers(player), since, "+inf")
        return [browser.decode() for browser in found]

    async def forget_browsers(self, player: str) -> None:
        await self._call("DEL", keys.browsers(player))

    async def takeovers(self, event: str) -> int:
        return int(await self._call("HGET", keys.of(event).devices, _TAKEOVERS) or 0)

    async def devices(self, event: str, links: Sequence[str]) -> list[str | None]:
        found = await self._call("HMGET", keys.of(event).devices, *links)
        return [device and device.decode() for device in found]
