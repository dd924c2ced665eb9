"""Removing an event from Redis, in small steps that can each be repeated.

The event's own journal goes last, since it says what else there is. Each journal leaves a
tombstone, which refuses a late order or a warm copy's commit, and expires as a receipt does.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Final, TypeVar

from handforhand.engine.units import Millis
from handforhand.runtime import books, directories, feed, keys
from handforhand.runtime.journal import receipts
from handforhand.runtime.journal.game import CHRONICLE, Listing
from handforhand.runtime.keys import JournalKeys
from handforhand.runtime.store import Script, Store, Word
from handforhand.views import ids

T = TypeVar("T")

_AT_ONCE: Final = 100
_SHELVES: Final = (
    *(books.LEDGER, books.DIRECTIVES, books.HAND_IDS, books.HANDS, CHRONICLE),
    *(books.SAMPLES, *books.LOGS.values()),
)

# The feed is told once, before it loses anything.
_CONDEMN: Final = Script("""#!lua flags=allow-oom
if redis.call('HEXISTS', KEYS[1], 'position') == 0 then return end
if redis.call('HSETNX', KEYS[1], 'condemned', 1) == 1 then redis.call('RPUSH', KEYS[2], ARGV[1]) end
""")

# The first ARGV[2] keys are the journal's, from its head. The rest are directories with its line.
_BURY: Final = Script("""#!lua flags=allow-oom
local own = tonumber(ARGV[2])
for at = own + 1, #KEYS do redis.call('ZREM', KEYS[at], ARGV[3]) end
redis.call('UNLINK', unpack(KEYS, 1, own))
redis.call('HSET', KEYS[1], 'deleted', 1)
redis.call('EXPIRE', KEYS[1], ARGV[1])
""")

_CLEAR_ALARMS: Final = Script("""#!lua flags=allow-oom
redis.call('ZREM', KEYS[1], unpack(ARGV))
redis.call('HDEL', KEYS[2], unpack(ARGV))
""")


@dataclass(frozen=True, slots=True)
class Traces:
    """Where an event has written, besides its own journal."""

    created_at: Millis
    lobbies: Sequence[str]  # the directories that list it
    tables: int = 0
    players: Sequence[str] = ()


async def erase(store: Store, event: str, traces: Traces) -> None:
    its, notice = JournalKeys(event), feed.notice_of_deletion(event, store.now())
    await store.run(_CONDEMN, [its.head, keys.feed(its.shard)], [notice], durable=True)
    await feed.scrub(store, event)
    tables = [ids.within(event, number) for number in range(1, traces.tables + 1)]
    await _in_pieces(tables, lambda table: _bury(store, table))
    await _clear_alarms(store, event, "tournament", keys.shard_of(event))
    for shard in {keys.shard_of(journal) for journal in (event, *tables)}:
        await _clear_alarms(store, event, "table", shard)

    def unlist(player: str) -> Awaitable[object]:
        listing = Listing(directories.entered_by(player), traces.created_at, listed=False)
        return store.call(*directories.write(event, listing))

    await _in_pieces(traces.players, unlist)
    await _bury(store, event, traces.lobbies, directories.line(event, traces.created_at))


async def has_begun(store: Store, event: str) -> bool:
    return any(await store.call("HMGET", JournalKeys(event).head, "condemned", "deleted"))


async def _bury(store: Store, journal: str, lobbies: Sequence[str] = (), line: str = "") -> None:
    its = JournalKeys(journal)
    own: list[Word] = [its.head, its.log, its.snapshot, its.presence, its.devices]
    own += map(its.shelf, _SHELVES)
    listed_in = [keys.directory(its.shard, lobby) for lobby in lobbies]
    arguments: list[Word] = [receipts.KEPT_SECONDS, len(own), line]
    await store.run(_BURY, [*own, *listed_in], arguments, durable=True)


async def _clear_alarms(store: Store, event: str, service: str, shard: int) -> None:
    both: list[Word] = [keys.alarm_times(shard, service), keys.alarm_bodies(shard, service)]
    cursor = b"0"
    while True:
        cursor, found = await store.call(
            "ZSCAN", both[0], cursor, "MATCH", f"{event}*", "COUNT", _AT_ONCE
        )
        if found:
            await store.run(_CLEAR_ALARMS, both, found[::2])
        if cursor == b"0":
            return


async def _in_pieces(items: Sequence[T], remove: Callable[[T], Awaitable[object]]) -> None:
    for start in range(0, len(items), _AT_ONCE):
        await asyncio.gather(*map(remove, items[start : start + _AT_ONCE]))
