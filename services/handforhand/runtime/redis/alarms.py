"""Alarms in Redis: for each kind and shard, their bodies and when each may be claimed."""

import asyncio
from collections.abc import Awaitable, Iterable, Sequence
from typing import Final, TypeVar

import structlog
from google.protobuf.message import DecodeError

from handforhand.engine.units import Millis
from handforhand.runtime.journal.history import SHARDS, shard_of
from handforhand.runtime.journal.store import SetAlarm
from handforhand.runtime.redis import keys
from handforhand.runtime.redis.client import Redis, Script
from handforhand.runtime.redis.glance import Glance
from handforhand.runtime.redis.pipeline import Command, Word
from handforhand.runtime.rpc.failures import Unavailable
from handforhand.store.v1.journal_pb2 import Alarm
from handforhand.views import ids

T = TypeVar("T")

_MOST_CLAIMED: Final = 50  # in a shard
_MOST_LOOKED_AT: Final = 2000
_CLEARED_AT_ONCE: Final = 100

_SHARDS_DUE: Final = Script("""#!lua flags=no-writes
local shards = {}
for n, times in ipairs(KEYS) do
  if redis.call('ZCOUNT', times, 0, ARGV[1]) > 0 then table.insert(shards, n - 1) end
end
return shards
""")

_CLAIM: Final = Script(f"""#!lua flags=allow-oom
local bodies = {{}}
local due = redis.call('ZRANGEBYSCORE', KEYS[1], 0, ARGV[1], 'LIMIT', 0, {_MOST_CLAIMED})
for _, name in ipairs(due) do
  redis.call('ZADD', KEYS[1], ARGV[2], name)
  table.insert(bodies, redis.call('HGET', KEYS[2], name))
end
return bodies
""")

# Puts the alarm off until ARGV[3], or clears it if that is 0.
_SETTLE: Final = Script("""#!lua flags=allow-oom
if redis.call('HGET', KEYS[2], ARGV[1]) ~= ARGV[2] then return 0 end
if ARGV[3] ~= '0' then return redis.call('ZADD', KEYS[1], ARGV[3], ARGV[1]) end
redis.call('HDEL', KEYS[2], ARGV[1])
return redis.call('ZREM', KEYS[1], ARGV[1])
""")

_CLEAR: Final = Script("""#!lua flags=allow-oom
redis.call('ZREM', KEYS[1], unpack(ARGV))
redis.call('HDEL', KEYS[2], unpack(ARGV))
""")

log = structlog.get_logger()


def writes(kind: str, shard: int, set_alarm: SetAlarm) -> list[Command]:
    (times, bodies), (alarm, claim_at) = _keys(kind, shard), set_alarm
    name = _full_name(alarm)
    if not alarm.message:
        return [("ZREM", times, name), ("HDEL", bodies, name)]
    return [("ZADD", times, claim_at, name), ("HSET", bodies, name, alarm.SerializeToString())]


class RedisAlarms:
    def __init__(self, redis: Redis) -> None:
        self._redis, self._shards_due = redis, Glance(redis, _SHARDS_DUE)

    async def claim_alarms(self, kind: str, now: Millis, until: Millis) -> list[Alarm]:
        async def claim(shard: int) -> list[Alarm]:
            both = _keys(kind, shard)
            if not await self._redis.call("ZCOUNT", both[0], 0, now):  # which needs no write
                return []
            bodies = await self._redis.run(_CLAIM, both, [now, until])
            return list(filter(None, map(_decoded, bodies)))

        due = await self._shards_due.at([keys.alarm_times(n, kind) for n in range(SHARDS)], [now])
        return await _from_those_that_answer(map(claim, range(SHARDS) if due is None else due))

    async def settle_alarm(self, kind: str, alarm: Alarm, claim_at: Millis | None) -> None:
        arguments: list[Word] = [_full_name(alarm), alarm.SerializeToString(), claim_at or 0]
        await self._redis.run(_SETTLE, _keys(kind, shard_of(alarm.journal)), arguments)

    async def alarms_to_claim(self, kind: str, by: Millis) -> list[SetAlarm]:
        async def look(shard: int) -> list[SetAlarm]:
            times, bodies = _keys(kind, shard)
            flat = await self._redis.call(
                "ZRANGEBYSCORE", times, 0, by, "WITHSCORES", "LIMIT", 0, _MOST_LOOKED_AT
            )
            found = await self._redis.call("HMGET", bodies, *flat[::2]) if flat else ()
            pairs = zip(map(_decoded, found), flat[1::2], strict=True)
            return [SetAlarm(alarm, int(at)) for alarm, at in pairs if alarm]

        return await _from_those_that_answer(map(look, range(SHARDS)))

    async def clear_alarms(self, kind: str, journals: Sequence[str]) -> None:
        for event, shard in {(ids.event_of(journal), shard_of(journal)) for journal in journals}:
            both, cursor = _keys(kind, shard), None
            while cursor != b"0":
                cursor, found = await self._redis.call(
                    "ZSCAN", both[0], cursor or 0, "MATCH", f"{event}*", "COUNT", _CLEARED_AT_ONCE
                )
                if found:
                    await self._redis.run(_CLEAR, both, found[::2])


async def _from_those_that_answer(shards: Iterable[Awaitable[list[T]]]) -> list[T]:
    """A shard that is in trouble must not hold up the others."""
    parts = await asyncio.gather(*shards, return_exceptions=True)
    errors = [part for part in parts if isinstance(part, BaseException)]
    for error in errors:
        if len(errors) == len(parts) or not isinstance(error, Unavailable):
            raise error
    return [each for part in parts if isinstance(part, list) for each in part]


def _decoded(body: bytes | None) -> Alarm | None:
    """One that is damaged must not hold up the others."""
    try:
        return Alarm.FromString(body) if body else None
    except DecodeError:
        log.error("alarm damaged", begins=(body or b"")[:60])
        return None


def _keys(kind: str, shard: int) -> list[Word]:
    return [keys.alarm_times(shard, kind), keys.alarm_bodies(shard, kind)]


def _full_name(alarm: Alarm) -> str:
    return f"{alarm.journal} {alarm.name}"
