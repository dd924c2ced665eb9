"""Which of a tournament's seated players are connected. Each gateway reports its own, by name.

Mere counts would not do: a player who has moved to another gateway is, for a while, at both.
"""

from collections.abc import Collection
from typing import Final

from handforhand.engine.units import SECOND, Millis
from handforhand.runtime.keys import JournalKeys
from handforhand.runtime.store import Store

REPORT_SECONDS: Final = 2

_STALE_AFTER: Final[Millis] = 5 * SECOND  # as when a gateway has died
_KEPT_SECONDS: Final = 30
_PLAYERS_AT_ONCE: Final = 500


async def report(
    store: Store, tournament: str, here: Collection[str], gone: Collection[str]
) -> None:
    key, players = JournalKeys(tournament).presence, list(here)
    if gone:
        await store.call("ZREM", key, *gone)
    for first in range(0, len(players), _PLAYERS_AT_ONCE):
        now, some = store.now(), players[first : first + _PLAYERS_AT_ONCE]
        await store.call("ZADD", key, *(word for player in some for word in (now, player)))
    await store.call("EXPIRE", key, _KEPT_SECONDS)


async def connected(store: Store, tournament: str) -> int:
    key = JournalKeys(tournament).presence
    return int(await store.call("ZCOUNT", key, store.now() - _STALE_AFTER, "+inf"))
