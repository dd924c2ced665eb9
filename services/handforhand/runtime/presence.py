"""How many of a tournament's seated players are connected. Each gateway reports its own."""

import asyncio
from typing import Final

from handforhand.engine.units import SECOND, Millis
from handforhand.runtime.keys import JournalKeys
from handforhand.runtime.store import Store

REPORT_SECONDS: Final = 1

_STALE_AFTER: Final[Millis] = 3 * SECOND
_KEPT_SECONDS: Final = 30


async def report(store: Store, tournament: str, gateway: str, connected: int) -> None:
    key, now = JournalKeys(tournament).presence, store.now()
    await asyncio.gather(
        store.call("HSET", key, gateway, f"{connected} {now}"),
        store.call("EXPIRE", key, _KEPT_SECONDS),
    )


async def connected(store: Store, tournament: str) -> int:
    """A gateway that has stopped reporting has nobody."""
    reports = await store.call("HVALS", JournalKeys(tournament).presence)
    each = (map(int, report.split()) for report in reports)
    return sum(count for count, at in each if store.now() - at < _STALE_AFTER)
