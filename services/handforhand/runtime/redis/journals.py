"""The JournalStore in Redis."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Final

from handforhand.engine.units import Millis
from handforhand.runtime.journal.commits import FORMAT, Commit, Position
from handforhand.runtime.journal.history import Listing
from handforhand.runtime.journal.store import (
    CHATTED,
    PAGE,
    RECEIPT_SECONDS,
    Changes,
    Head,
    JournalDamaged,
    Listener,
    Moved,
    Snapshot,
)
from handforhand.runtime.process.tasks import Tasks
from handforhand.runtime.redis import keys
from handforhand.runtime.redis.alarms import RedisAlarms
from handforhand.runtime.redis.client import Redis, Script
from handforhand.runtime.redis.commit import FENCE, commit
from handforhand.runtime.redis.pipeline import KeyUnusable, Word
from handforhand.runtime.redis.subscriber import Subscriber, announcement

_OF_A_HEAD: Final = ("position", "format", "condemned", "deleted", "moved")

_CONDEMN: Final = Script("""#!lua flags=allow-oom
if redis.call('HEXISTS', KEYS[1], 'position') == 0 then return end
if redis.call('HSETNX', KEYS[1], 'condemned', 1) == 1 then redis.call('RPUSH', KEYS[2], ARGV[1]) end
""")

# The keys are the head, the log and the snapshot. ARGV[1] is the position.
_MEND: Final = Script(f"""#!lua
local last = redis.call('XREVRANGE', KEYS[2], '+', '-', 'COUNT', 1)[1]
if not last or string.match(last[2][2], ' (.*)') ~= ARGV[1] then return 0 end
for _, key in ipairs({{KEYS[1], KEYS[3]}}) do
  if redis.call('TYPE', key).ok ~= 'hash' then redis.call('UNLINK', key) end
end
if (tonumber(redis.call('HGET', KEYS[1], 'format')) or 0) > {FORMAT} then return 0 end
redis.call('HSET', KEYS[1], 'position', ARGV[1] .. '{FENCE}', 'format', {FORMAT})
return 1
""")

# The first ARGV[1] keys are the journal's, from its head. The rest are directories, and the rest of
# ARGV are its lines in them. One that was listed is an event, whose id must never be used again.
_DELETE: Final = Script(f"""#!lua flags=allow-oom
local own = tonumber(ARGV[1])
for at = own + 1, #KEYS do redis.call('ZREM', KEYS[at], ARGV[at - own + 1]) end
redis.call('UNLINK', unpack(KEYS, 1, own))
redis.call('HSET', KEYS[1], 'deleted', 1)
if own == #KEYS then redis.call('EXPIRE', KEYS[1], {RECEIPT_SECONDS}) end
""")

# The keys are the head, the chat and the channel.
_REPLACE_CHAT: Final = Script("""#!lua
if redis.call('HEXISTS', KEYS[1], 'deleted') == 1 then return 0 end
if (redis.call('GET', KEYS[2]) or '') ~= ARGV[1] then return 0 end
redis.call('SET', KEYS[2], ARGV[2], 'PX', ARGV[3])
redis.call('SPUBLISH', KEYS[3], ARGV[4])
return 1
""")


@contextmanager
def reading(journal: str) -> Iterator[None]:
    """A key of the wrong type or shape is that journal's trouble alone."""
    try:
        yield
    except (KeyUnusable, ValueError) as error:
        raise JournalDamaged(journal, error) from None


class RedisJournalStore(RedisAlarms):
    def __init__(self, redis: Redis, tasks: Tasks) -> None:
        super().__init__(redis)
        self._tasks, self._subscriber = tasks, Subscriber(redis)
        self._is_subscribing = False  # only gateways need the connections

    @property
    def waits_for_replicas(self) -> bool:
        return self._redis.waits_for_replicas

    async def commit(self, journal: str, head: Position, changes: Changes) -> bool:
        with reading(journal):
            return await commit(self._redis, journal, head, changes)

    async def mend(self, journal: str, last: Position) -> bool:
        its = keys.of(journal)
        own: list[Word] = [its.head, its.log, its.snapshot]
        with reading(journal):
            return bool(await self._redis.run(_MEND, own, [str(last)], durable=True))

    async def head(self, journal: str) -> Head:
        with reading(journal):
            stored, format, condemned, deleted, moved = await self._redis.call(
                "HMGET", keys.of(journal).head, *_OF_A_HEAD
            )
            position = Position.parse(stored and stored.removesuffix(FENCE.encode()))
            flags = bool(condemned), bool(deleted)
            return Head(position, int(format or 0), *flags, Moved(int(moved or 0)))

    async def snapshot(self, journal: str) -> Snapshot | None:
        with reading(journal):
            key = keys.of(journal).snapshot
            position, state = await self._redis.call("HMGET", key, "position", "state")
            return Snapshot(Position.parse(position), state or b"") if position else None

    async def fallback(self, journal: str) -> bytes | None:
        with reading(journal):
            state: bytes | None = await self._redis.call("HGET", keys.of(journal).head, "fallback")
            return state

    async def commits(self, journal: str, first: int) -> list[Commit]:
        with reading(journal):
            key = keys.of(journal).log
            entries = await self._redis.call("XRANGE", key, first, "+", "COUNT", PAGE)
            return [_commit(fields) for _, fields in entries]

    async def last_commit(self, journal: str) -> Commit | None:
        with reading(journal):
            key = keys.of(journal).log
            entries = await self._redis.call("XREVRANGE", key, "+", "-", "COUNT", 1)
            return _commit(entries[0][1]) if entries else None

    async def receipts(self, journal: str, digests: Sequence[str]) -> dict[str, bytes]:
        found = await self._redis.call("MGET", *map(keys.of(journal).receipt, digests))
        return {digest: receipt for digest, receipt in zip(digests, found, strict=True) if receipt}

    async def chat(self, journal: str) -> bytes:
        with reading(journal):
            return bytes(await self._redis.call("GET", keys.of(journal).chat) or b"")

    async def replace_chat(self, journal: str, old: bytes, new: bytes, kept_for: Millis) -> bool:
        its = keys.of(journal)
        own: list[Word] = [its.head, its.chat, its.channel]
        arguments: list[Word] = [old, new, kept_for, announcement(CHATTED)]
        with reading(journal):
            return bool(await self._redis.run(_REPLACE_CHAT, own, arguments, durable=True))

    def follow(self, journal: str, listener: Listener) -> None:
        if not self._is_subscribing:
            self._is_subscribing = True
            self._tasks.spawn(self._subscriber.run())
        self._subscriber.subscribe(keys.of(journal).channel, listener)

    def unfollow(self, journal: str) -> None:
        self._subscriber.unsubscribe(keys.of(journal).channel)

    async def condemn(self, journal: str, notice: bytes) -> None:
        its = keys.of(journal)
        await self._redis.run(_CONDEMN, [its.head, keys.feed(its.shard)], [notice], durable=True)

    async def delete(
        self, journal: str, collections: Sequence[str], listings: Sequence[Listing] = ()
    ) -> None:
        its = keys.of(journal)
        own: list[Word] = [its.head, its.receipts, *its.body(collections)]
        directories = [keys.directory(its.shard, listing.directory) for listing in listings]
        arguments: list[Word] = [len(own), *(listing.line(journal) for listing in listings)]
        await self._redis.run(_DELETE, [*own, *directories], arguments, durable=True)


def _commit(fields: list[bytes]) -> Commit:
    _, link, _, events, _, broadcast = fields
    previous, position = link.split(b" ")
    return Commit(Position.parse(previous), Position.parse(position), events, broadcast)
