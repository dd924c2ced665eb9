"""Where everything is in Redis.

A journal's keys, its alarms and its listings carry one hash tag, so one commit stays in one slot.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Final

from handforhand.runtime.journal.history import shard_of

CLOCK: Final = "hfh:clock"
CLOCK_HISTORY: Final = "hfh:history-of:{hfh:clock}"  # in the same slot
LAST_BACKUP: Final = "hfh:last-backup"  # of those that the operator takes
MACHINE: Final = "hfh:machine"
IDENTITY: Final = "hfh:identity"
SIGNING_SECRET: Final = "hfh:signing-secret"
HISTORY: Final = "hfh:history"  # the id of the database that things are moved to
REVOKED_TOKENS: Final = "hfh:{auth}:revoked"
REVOCATIONS: Final = "hfh:{auth}:revocations"  # a count, which says when to read those again
JOIN_LINKS: Final = "hfh:{auth}:links"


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
        self.guest_list = f"{self._prefix}:guests"
        self.chat = f"{self._prefix}:chat"
        self.receipts = f"{self._prefix}:receipts"  # their digests by age, for the move to history
        self.channel = f"{self._prefix}:commits"

    def collection(self, name: str) -> str:
        return f"{self._prefix}:shelf:{name}"

    def body(self, collections: Sequence[str]) -> list[str]:
        """All but its head and its receipts. The collections come first."""
        others = self.log, self.snapshot, self.presence, self.devices, self.guest_list, self.chat
        return [*map(self.collection, collections), *others]

    def receipt(self, digest: str) -> str:
        return f"{self._prefix}:receipt:{digest}"


@lru_cache(maxsize=4096)
def of(journal: str) -> JournalKeys:
    return JournalKeys(journal)


def alarm_times(shard: int, kind: str) -> str:
    return _in_shard(shard, f"alarms:{kind}:times")


def alarm_bodies(shard: int, kind: str) -> str:
    return _in_shard(shard, f"alarms:{kind}:bodies")


def directory(shard: int, name: str) -> str:
    return _in_shard(shard, f"directory:{name}")


def feed(shard: int) -> str:
    return _in_shard(shard, "feed")


def feed_moved(shard: int) -> str:
    """The `count` of its elements that are in history, and the last one's `stamp`."""
    return _in_shard(shard, "feed:moved")


def moved(collection: str) -> str:
    """The field of a head that counts a list's records in history."""
    return f"moved:{collection}"


def reissue_receipt(digest: str) -> str:
    return f"{JOIN_LINKS}:receipt:{digest}"


def tokens(roll: str) -> tuple[str, str]:
    """What each says, and when each expires."""
    return f"hfh:{{auth}}:tokens:{roll}", f"hfh:{{auth}}:tokens:{roll}:expiry"


def browsers(player: str) -> str:
    return f"hfh:browsers:{player}"


def heartbeats(service: str) -> str:
    return f"hfh:roster:{service}"
