"""The one script that adds to a journal, and the writes that it makes."""

import time
from collections.abc import Iterator
from typing import Final, assert_never

from handforhand.runtime.journal.commits import FORMAT, Position
from handforhand.runtime.journal.history import Appended, FeedElement, Kept, Listing, Numbered
from handforhand.runtime.journal.store import RECEIPT_SECONDS, Changes, Moved
from handforhand.runtime.redis import alarms, keys
from handforhand.runtime.redis.client import Redis, Script
from handforhand.runtime.redis.pipeline import Command, Word
from handforhand.runtime.redis.subscriber import announcement

# Follows the position in a head. Processes of format 1 do not check the format as they commit, but
# they compare the position, and with this it is never theirs.
FENCE: Final = "+"

_RECORDS_IN_A_WRITE: Final = 500  # Lua's unpack takes fewer than 8,000

# Each write comes as the count of its arguments, its command and those arguments; its key is the
# next of KEYS. A script that fails half way keeps what it wrote. So it looks at the keys' types
# and the user's rights first, and the shebang makes Redis refuse it up front when it is full.
_BODY: Final = f"""
local head = redis.call('HMGET', KEYS[1], 'position', 'deleted', 'format', 'moved')
local position = head[1] or ''
if position ~= ARGV[1] and position ~= ARGV[1] .. '{FENCE}' then return 0 end
for _ = 1, tonumber(table.remove(ARGV, 3)) do -- each basis, whose log is the next of KEYS
  local basis = table.remove(ARGV, 3)
  local number = string.match(basis, '%d+')
  local found = redis.pcall('XRANGE', table.remove(KEYS, 2), number, '+', 'COUNT', 1)[1]
  if not found then return 0 end
  if found[1] == number .. '-0' and string.match(found[2][2], ' (.*)') ~= basis then return 0 end
end
if head[2] or tonumber(head[3] or 0) > {FORMAT} then return 0 end
if ARGV[1] == ARGV[2] and head[4] == '{Moved.ALL}' then return 1 end -- history has it all
local types, at = {{H = 'hash', R = 'list', X = 'stream', Z = 'zset'}}, 3
for key = 2, #KEYS do
  local wanted = types[string.sub(ARGV[at + 1], 1, 1)]
  local found = wanted and redis.call('TYPE', KEYS[key]).ok
  if found ~= wanted and found ~= 'none' then
    return redis.error_reply('WRONGTYPE ' .. KEYS[key] .. ' is a ' .. found)
  end
  local last = at + 1 + tonumber(ARGV[at])
  if not redis.acl_check_cmd(ARGV[at + 1], KEYS[key], unpack(ARGV, at + 2, last)) then
    return redis.error_reply('NOPERM the ACL forbids ' .. ARGV[at + 1] .. ' ' .. KEYS[key])
  end
  at = last + 1
end
if not redis.acl_check_cmd('HSET', KEYS[1], 'position', '') then
  return redis.error_reply('NOPERM the ACL forbids HSET ' .. KEYS[1])
end
at = 3
for key = 2, #KEYS do
  local last = at + 1 + tonumber(ARGV[at])
  redis.call(ARGV[at + 1], KEYS[key], unpack(ARGV, at + 2, last))
  at = last + 1
end
redis.call('HSET', KEYS[1], 'position', ARGV[2] .. '{FENCE}', 'format', {FORMAT})
return 1
"""
_COMMIT: Final = Script(f"#!lua{_BODY}")
_COMMIT_EVEN_IF_FULL: Final = Script(f"#!lua flags=allow-oom{_BODY}")


async def commit(redis: Redis, journal: str, head: Position, changes: Changes) -> bool:
    new_head = changes.commits[-1].position if changes.commits else head
    bases = [] if redis.topology.is_cluster else changes.rests_on
    key_words: list[Word] = [keys.of(journal).head]
    arguments: list[Word] = [str(head), str(new_head), len(bases)]
    for basis in bases:
        key_words.append(keys.of(basis.journal).log)
        arguments.append(str(basis.position))
    for write in _writes(journal, changes):
        key_words.append(write[1])
        arguments += (len(write) - 2, write[0], *write[2:])
    adds_nothing = not (changes.commits or changes.receipts)
    script = _COMMIT_EVEN_IF_FULL if changes.even_if_full or adds_nothing else _COMMIT
    return bool(await redis.run(script, key_words, arguments, durable=True))


def _writes(journal: str, changes: Changes) -> Iterator[Command]:
    """The log comes first: if it is ahead of its head, that is what fails."""
    its = keys.of(journal)
    for each in changes.commits:
        link = f"{each.previous} {each.position}"
        fields = ("link", link, "events", each.events, "broadcast", each.broadcast)
        yield "XADD", its.log, f"{each.position.number}-0", *fields
    for kept in changes.kept:
        yield from _keeping(journal, kept)
    now = int(time.time())  # if it is wrong, a receipt may stay in Redis until it expires
    for digest, receipt in changes.receipts.items():
        yield "SET", its.receipt(digest), receipt, "EX", RECEIPT_SECONDS
        yield "ZADD", its.receipts, now, digest
    if changes.receipts:
        yield "ZREMRANGEBYSCORE", its.receipts, 0, now - RECEIPT_SECONDS
        yield "EXPIRE", its.receipts, RECEIPT_SECONDS
    for alarm in changes.alarms.values():
        yield from alarms.writes(changes.kind, its.shard, alarm)
    if changes.fallback:
        yield "HSET", its.head, "fallback", changes.fallback
    if snapshot := changes.snapshot:
        yield "HSET", its.snapshot, "position", str(snapshot.position), "state", snapshot.state
        yield "XTRIM", its.log, "MINID", changes.oldest_commit
    for each in changes.commits:
        yield "SPUBLISH", its.channel, announcement(each)


def _keeping(journal: str, kept: Kept) -> Iterator[Command]:
    its = keys.of(journal)
    match kept:
        case Numbered(collection, number, record):
            yield "HSET", its.collection(collection), number, record
        case Appended(collection, records):
            for start in range(0, len(records), _RECORDS_IN_A_WRITE):
                some = records[start : start + _RECORDS_IN_A_WRITE]
                yield "RPUSH", its.collection(collection), *some
        case Listing(directory, _, listed):
            key, line = keys.directory(its.shard, directory), kept.line(journal)
            yield ("ZADD", key, 0, line) if listed else ("ZREM", key, line)
        case FeedElement(data):
            yield "RPUSH", keys.feed(its.shard), data
        case _:
            assert_never(kept)
