"""The back office's feed, as Redis keeps it.

Each shard has a list, to which a commit appends along with its events. So the feed has exactly
what was committed, and a place in it is a count for each shard. Each element starts with a random
stamp, which shows whether the list is still the one that a reader counted in: a failover or a
restore may have shortened it since. Deleting an event leaves only the stamps of its elements.
"""

import asyncio
import base64
import hashlib
import secrets
import struct
from collections.abc import Iterator, Sequence
from typing import Final

from handforhand.engine.refusals import InvalidField, NotNow
from handforhand.engine.units import Millis
from handforhand.runtime import keys
from handforhand.runtime.store import Command, Script, Store
from handforhand.v1.feed_service_pb2 import EventDeleted, FeedItem, WatchFeedResponse
from handforhand.views import wire

MOST_ITEMS: Final = 1000

_STAMP: Final = 16  # bytes. Then come the id of the event that owns the element, and its items.
_HEADER: Final = _STAMP + 17
_NOBODY: Final = "-" * 17
_ITEMS_IN_AN_ELEMENT: Final = 100
_ELEMENTS_AT_ONCE: Final = 50
_MOST_BYTES: Final = 2**20
_CURSOR: Final = struct.Struct(f">{keys.SHARDS}I8s")

# Goes through ARGV[3] elements from index ARGV[2], and says how many there were.
_SCRUB: Final = Script(f"""#!lua flags=allow-oom
local elements = redis.call('LRANGE', KEYS[1], ARGV[2], ARGV[2] + ARGV[3] - 1)
for n, element in ipairs(elements) do
  if string.sub(element, {_STAMP + 1}, {_HEADER}) == ARGV[1] then
    redis.call('LSET', KEYS[1], ARGV[2] + n - 1, string.sub(element, 1, {_STAMP}))
  end
end
return #elements
""")


class FeedRolledBack(NotNow):
    def __init__(self) -> None:
        super().__init__(
            "the feed no longer has all that this cursor has passed, as after a restore: "
            "reconcile your books, and read it again with no cursor"
        )


def writes(event: str, items: Sequence[FeedItem], now: Millis) -> Iterator[Command]:
    for start in range(0, len(items), _ITEMS_IN_AN_ELEMENT):
        element = _element(event, event, items[start : start + _ITEMS_IN_AN_ELEMENT], now)
        yield "RPUSH", keys.feed(keys.shard_of(event)), element


def notice_of_deletion(event: str, now: Millis) -> bytes:
    """An element that outlasts its event, so that no reader misses the others in silence."""
    return _element(_NOBODY, event, [FeedItem(event_deleted=EventDeleted())], now)


async def scrub(store: Store, event: str) -> None:
    key, start = keys.feed(keys.shard_of(event)), 0
    while count := await store.run(_SCRUB, [key], [event, start, 4 * _ELEMENTS_AT_ONCE]):
        start += count


def _element(owner: str, event: str, items: Sequence[FeedItem], now: Millis) -> bytes:
    stamp, time = secrets.token_hex(_STAMP // 2), wire.timestamp(now)
    some = WatchFeedResponse(items=items)
    for number, item in enumerate(some.items, start=1):
        item.MergeFrom(FeedItem(id=f"{stamp}-{number}", event_id=event, time=time))
    return f"{stamp}{owner}".encode() + some.SerializeToString()


class Reader:
    """A place in the feed."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._counts = [0] * keys.SHARDS
        self._stamps = [b""] * keys.SHARDS  # of the last element read
        self._first = 0  # the shard whose turn it is, so that a busy one starves no other

    @property
    def cursor(self) -> str:
        return base64.urlsafe_b64encode(_CURSOR.pack(*self._counts, self._digest())).decode()

    async def go_to(self, cursor: str) -> None:
        try:
            *self._counts, digest = _CURSOR.unpack(base64.b64decode(cursor, "-_", validate=True))
        except (ValueError, struct.error):
            raise InvalidField("cursor", "is not one that the feed gave") from None
        self._stamps = await asyncio.gather(*map(self._stamp_before, range(keys.SHARDS)))
        if digest != self._digest():
            raise FeedRolledBack

    async def read(self) -> WatchFeedResponse:
        """Whatever comes next, which may be nothing."""
        shards = [(self._first + n) % keys.SHARDS for n in range(keys.SHARDS)]
        lengths = await asyncio.gather(*(self._store.call("LLEN", keys.feed(s)) for s in shards))
        response, room = WatchFeedResponse(), _MOST_BYTES
        for shard, length in zip(shards, lengths, strict=True):
            while length != self._counts[shard] and (elements := await self._elements(shard)):
                for element in elements:
                    if room <= 0 or len(response.items) > MOST_ITEMS - _ITEMS_IN_AN_ELEMENT:
                        self._first = shard + 1
                        response.cursor = self.cursor
                        return response
                    response.MergeFromString(element[_HEADER:])
                    room -= len(element)
                    self._counts[shard] += 1
                    self._stamps[shard] = element[:_STAMP]
        response.cursor, response.caught_up = self.cursor, True
        return response

    async def _elements(self, shard: int) -> list[bytes]:
        """The next ones. The last one read comes too, to see that it is still there."""
        count = self._counts[shard]
        start = max(0, count - 1)
        found: list[bytes] = await self._store.call(
            "LRANGE", keys.feed(shard), start, start + _ELEMENTS_AT_ONCE
        )
        if count and not (found and found.pop(0).startswith(self._stamps[shard])):
            raise FeedRolledBack
        return found

    async def _stamp_before(self, shard: int) -> bytes:
        if not (count := self._counts[shard]):
            return b""
        element: bytes | None = await self._store.call("LINDEX", keys.feed(shard), count - 1)
        if element is None:
            raise FeedRolledBack
        return element[:_STAMP]

    def _digest(self) -> bytes:
        return hashlib.blake2b(b" ".join(self._stamps), digest_size=8).digest()
