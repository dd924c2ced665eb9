"""Firing alarms, at least once each.

An alarm is written by the commit that needs it, and the committer fires it when it is due. Every
replica also sweeps for overdue ones, so nothing depends on the committer staying alive. Whatever
an alarm does must be harmless when it is repeated or stale.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Final, TypeAlias

import structlog

from handforhand.engine.refusals import Refusal
from handforhand.engine.units import SECOND, Millis
from handforhand.runtime import keys
from handforhand.runtime.deliveries import Deliveries
from handforhand.runtime.failures import Relayed, Unavailable
from handforhand.runtime.store import Command, Script, Store, Word
from handforhand.runtime.tasks import Tasks
from handforhand.store.v1.journal_pb2 import Alarm
from handforhand.views import ids

# Returns when to fire again if the alarm is still set by then, or None to clear it.
Handler: TypeAlias = Callable[[Alarm], Awaitable[Millis | None]]

OVERDUE_AFTER: Final[Millis] = SECOND
_CLAIMED_FOR: Final[Millis] = 2 * SECOND
_SWEEP_SECONDS: Final = 0.5
_MOST_CLAIMED_IN_A_SHARD: Final = 50
_FIRST_RETRY: Final[Millis] = 100
_SLOWEST_RETRY: Final[Millis] = 5 * SECOND

_CLAIM: Final = Script("""#!lua flags=allow-oom
local bodies = {}
for _, name in ipairs(redis.call('ZRANGEBYSCORE', KEYS[1], 0, ARGV[1], 'LIMIT', 0, ARGV[3])) do
  redis.call('ZADD', KEYS[1], ARGV[2], name)
  table.insert(bodies, redis.call('HGET', KEYS[2], name))
end
return bodies
""")

# Puts the alarm off until ARGV[3], or clears it if that is 0. Does nothing if it was replaced.
_SETTLE: Final = Script("""#!lua flags=allow-oom
if redis.call('HGET', KEYS[2], ARGV[1]) ~= ARGV[2] then return 0 end
if ARGV[3] ~= '0' then return redis.call('ZADD', KEYS[1], ARGV[3], ARGV[1]) end
redis.call('HDEL', KEYS[2], ARGV[1])
return redis.call('ZREM', KEYS[1], ARGV[1])
""")

log = structlog.get_logger()


def writes(service: str, alarm: Alarm) -> list[Command]:
    times, bodies = _keys(service, keys.shard_of(alarm.journal))
    name = _full_name(alarm)
    if not alarm.message:
        return [("ZREM", times, name), ("HDEL", bodies, name)]
    body = alarm.SerializeToString()
    return [("ZADD", times, alarm.due + OVERDUE_AFTER, name), ("HSET", bodies, name, body)]


class Alarms:
    def __init__(self, service: str, store: Store, tasks: Tasks, lead: Millis = 0) -> None:
        """The handler gets a timed alarm `lead` before it is due."""
        self._service, self._store, self._tasks, self._lead = service, store, tasks, lead
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._firing: set[tuple[str, str]] = set()
        self.deliveries = Deliveries(tasks)

    @contextmanager
    def firing(self, handler: Handler) -> Iterator[None]:
        self._handler = handler
        self._tasks.repeat(_SWEEP_SECONDS, self._sweep)
        try:
            yield
        finally:
            while self._timers:
                self._timers.popitem()[1].cancel()

    def committed(self, alarm: Alarm) -> None:
        name = _full_name(alarm)
        if timer := self._timers.pop(name, None):
            timer.cancel()
        if not alarm.message:
            return
        wait = alarm.due - self._lead - self._store.now()
        if wait > 0:
            self._timers[name] = asyncio.get_running_loop().call_later(
                wait / 1000, self.committed, alarm
            )
        else:
            self._tasks.spawn(self._fire(alarm))

    async def _sweep(self) -> None:
        await asyncio.gather(*map(self._sweep_shard, range(keys.SHARDS)))

    async def _sweep_shard(self, shard: int) -> None:
        now, both = self._store.now(), _keys(self._service, shard)
        if await self._store.call("ZCOUNT", both[0], 0, now):
            claim: list[Word] = [now, now + _CLAIMED_FOR, _MOST_CLAIMED_IN_A_SHARD]
            for body in await self._store.run(_CLAIM, both, claim):
                self._tasks.spawn(self._fire(Alarm.FromString(body)))

    async def _fire(self, alarm: Alarm) -> None:
        identity = _full_name(alarm), alarm.position
        if identity in self._firing:
            return
        self._firing.add(identity)
        try:
            again = await self._handle(alarm)
            if again is None or again > alarm.due + OVERDUE_AFTER:
                both = _keys(self._service, keys.shard_of(alarm.journal))
                settle: list[Word] = [identity[0], alarm.SerializeToString(), again or 0]
                await self._store.run(_SETTLE, both, settle)
        except Unavailable:
            pass  # the alarm is still set, and a sweep will find it
        finally:
            self._firing.discard(identity)

    async def _handle(self, alarm: Alarm) -> Millis | None:
        try:
            with self.deliveries.of(alarm):
                return await self._handler(alarm)
        except (Refusal, Relayed) as error:
            log.warning("alarm will be retried", cause=str(error), **_about(alarm))
        except Exception:
            log.exception("alarm failed", **_about(alarm))
        # The longer it has been failing, the longer the wait.
        now = self._store.now()
        return now + min(_SLOWEST_RETRY, max(_FIRST_RETRY, (now - alarm.due) // 4))


def _about(alarm: Alarm) -> dict[str, str]:
    return {"alarm": alarm.name, **ids.for_logs(alarm.journal)}


def _keys(service: str, shard: int) -> list[Word]:
    return [keys.alarm_times(shard, service), keys.alarm_bodies(shard, service)]


def _full_name(alarm: Alarm) -> str:
    return f"{alarm.journal} {alarm.name}"
