"""A journal's log in Redis: positions in it, reading it, and the one script that adds to it."""

import asyncio
import re
from collections.abc import Sequence
from random import Random
from typing import Final, NamedTuple

from handforhand.runtime.keys import JournalKeys
from handforhand.runtime.store import Command, Script, Store, Word

PAGE: Final = 200
FORMAT: Final = 2

# Follows the position in a head. Processes of format 1 do not check the format as they commit, but
# they compare the position, and with this it is never theirs.
_FENCE: Final = "+"


class Position(NamedTuple):
    """A commit's number is not enough to name it, since numbers repeat after a failover."""

    number: int
    commit: str

    def __str__(self) -> str:
        return f"{self.number}-{self.commit}" if self.number else ""

    @classmethod
    def parse(cls, text: str | bytes | None) -> "Position":
        if not text:
            return START
        found = _POSITION.fullmatch(text.decode() if isinstance(text, bytes) else text)
        if found is None:
            raise ValueError(f"{text!r} is not a position")
        return cls(int(found[1]), found[2])

    def next(self) -> "Position":
        return Position(self.number + 1, f"{_COMMIT_IDS.getrandbits(32):08x}")


_COMMIT_IDS: Final = Random()  # they need only differ, so they are not worth a system call each
START: Final = Position(0, "")
_POSITION: Final = re.compile(r"([1-9][0-9]{0,17})-([0-9a-f]{8})")


class Commit(NamedTuple):
    previous: Position
    position: Position
    events: bytes
    broadcast: bytes

    def addition(self, keys: JournalKeys) -> Command:
        link = f"{self.previous} {self.position}"
        fields = ("link", link, "events", self.events, "broadcast", self.broadcast)
        return ("XADD", keys.log, f"{self.position.number}-0", *fields)

    def announcement(self, keys: JournalKeys) -> Command:
        return (
            "SPUBLISH",
            keys.channel,
            f"{self.previous} {self.position} ".encode() + self.broadcast,
        )

    @classmethod
    def from_announcement(cls, message: bytes) -> "Commit":
        """It has no events: those are not for gateways."""
        previous, position, broadcast = message.split(b" ", 2)
        return cls(Position.parse(previous), Position.parse(position), b"", broadcast)


class HistoryLost(Exception):
    """What came after a position has been trimmed, or the position was rolled back."""


# Each write comes as the count of its arguments, its command and those arguments; its key is the
# next of KEYS. The shebang makes Redis refuse the whole script up front when it is out of memory,
# since a script that fails half way keeps what it wrote.
_COMMIT: Final = Script(f"""#!lua
local head = redis.call('HMGET', KEYS[1], 'position', 'deleted', 'format')
local position = head[1] or ''
if position ~= ARGV[1] and position ~= ARGV[1] .. '{_FENCE}' then return 0 end
if head[2] or tonumber(head[3] or 0) > {FORMAT} then return 0 end
local at = 3
for key = 2, #KEYS do
  local last = at + 1 + tonumber(ARGV[at])
  redis.call(ARGV[at + 1], KEYS[key], unpack(ARGV, at + 2, last))
  at = last + 1
end
redis.call('HSET', KEYS[1], 'position', ARGV[2] .. '{_FENCE}', 'format', {FORMAT})
return 1
""")


async def write_if_head_is(
    store: Store,
    keys: JournalKeys,
    head: Position,
    writes: Sequence[Command],
    new_head: Position | None = None,
) -> bool:
    """Makes all the writes, or none. This check is the only concurrency control that there is.

    It also fails for a journal in a newer format. Any other is in the present one afterwards.
    """
    key_words: list[Word] = [keys.head]
    arguments: list[Word] = [str(head), str(new_head or head)]
    for command, key, *rest in writes:
        key_words.append(key)
        arguments += (len(rest), command, *rest)
    return bool(await store.run(_COMMIT, key_words, arguments, durable=True))


async def read_head(store: Store, keys: JournalKeys) -> Position:
    stored: bytes | None = await store.call("HGET", keys.head, "position")
    return Position.parse(stored and stored.removesuffix(_FENCE.encode()))


async def read_last(store: Store, keys: JournalKeys) -> Commit | None:
    entries = await store.call("XREVRANGE", keys.log, "+", "-", "COUNT", 1)
    return _commit(entries[0][1]) if entries else None


async def read_after(store: Store, keys: JournalKeys, after: Position) -> list[Commit]:
    """The next commits. Fewer than `PAGE` means that there are no more yet."""
    head, entries = await asyncio.gather(
        read_head(store, keys),
        store.call("XRANGE", keys.log, after.number + 1, "+", "COUNT", PAGE),
    )
    commits = [_commit(fields) for _, fields in entries]
    if (commits[0].previous if commits else head) != after:
        raise HistoryLost
    return commits


def _commit(fields: list[bytes]) -> Commit:
    _, link, _, events, _, broadcast = fields
    previous, position = link.split(b" ")
    return Commit(Position.parse(previous), Position.parse(position), events, broadcast)
