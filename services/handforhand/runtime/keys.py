"""Where everything is in Redis.

A journal's keys, its alarms and its listings carry one hash tag, so one commit stays in one slot.
"""

import zlib
from typing import Final

SHARDS: Final = 32  # part of the stored format
REVOKED_TOKENS: Final = "hfh:{auth}:revoked"
REVOCATIONS: Final = "hfh:{auth}:revocations"  # a count, which says when to read those again
JOIN_LINKS: Final = "hfh:{auth}:links"


def shard_of(journal: str) -> int:
    return zlib.crc32(journal.encode()) % SHARDS


def _in_shard(shard: int, name: str) -> str:
    return f"hfh:{{{shard}}}:{name}"


class JournalKeys:
    def __init__(self, journal: str) -> None:
        self.shard = shard_of(journal)
        self._prefix = _in_shard(self.shard, journal)
        self.head = f"{self._prefix}:head"
        self.log = f"{self._prefix}:log"
        self.snapshot = f"{self._prefix}:snapshot"
        self.presence = f"{self._prefix}:presence"
        self.devices = f"{self._prefix}:devices"
        self.channel = f"{self._prefix}:commits"

    def shelf(self, name: str) -> str:
        return f"{self._prefix}:shelf:{name}"

    def receipt(self, digest: str) -> str:
        return f"{self._prefix}:receipt:{digest}"


def alarm_times(shard: int, service: str) -> str:
    return _in_shard(shard, f"alarms:{service}:times")


def alarm_bodies(shard: int, service: str) -> str:
    return _in_shard(shard, f"alarms:{service}:bodies")


def directory(shard: int, name: str) -> str:
    return _in_shard(shard, f"directory:{name}")


def feed(shard: int) -> str:
    return _in_shard(shard, "feed")


def reissue_receipt(digest: str) -> str:
    return f"{JOIN_LINKS}:receipt:{digest}"


def roster(service: str) -> str:
    return f"hfh:roster:{service}"
