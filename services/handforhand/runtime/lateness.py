"""Which alarms are late. This only reads, so it works while the service that keeps them is down."""

import asyncio
from typing import Final

from handforhand.engine.units import SECOND, Millis
from handforhand.runtime import keys
from handforhand.runtime.store import Store
from handforhand.store.v1.journal_pb2 import Alarm

LATE_AFTER: Final[Millis] = 5 * SECOND

_PUT_OFF_AT_MOST: Final[Millis] = 5 * SECOND  # when an alarm is claimed, or has failed
_MOST_IN_A_SHARD: Final = 2000
_ORDER: Final = b" table:"  # it stays set for as long as its hand lasts


async def late_alarms(store: Store, service: str) -> list[Alarm]:
    """Those of "table" or "tournament" that are over `LATE_AFTER` late, the oldest first."""
    now = store.now()
    parts = await asyncio.gather(*(_in_shard(store, service, s, now) for s in range(keys.SHARDS)))
    return sorted((alarm for part in parts for alarm in part), key=lambda alarm: alarm.due)


async def _in_shard(store: Store, service: str, shard: int, now: Millis) -> list[Alarm]:
    times, long_ago = keys.alarm_times(shard, service), now - LATE_AFTER
    flat = await store.call(
        *("ZRANGEBYSCORE", times, 0, now + _PUT_OFF_AT_MOST, "WITHSCORES"),
        *("LIMIT", 0, _MOST_IN_A_SHARD),
    )
    names = [
        name
        for name, next_try in zip(flat[::2], flat[1::2], strict=True)
        if _ORDER not in name or int(next_try) < long_ago
    ]
    bodies = await store.call("HMGET", keys.alarm_bodies(shard, service), *names) if names else ()
    return [alarm for alarm in map(Alarm.FromString, filter(None, bodies)) if alarm.due < long_ago]
