"""Lists of journals, newest first. Each shard keeps its own part, written by its own commits."""

import asyncio
from typing import Final

from handforhand.engine.units import Millis
from handforhand.runtime import keys
from handforhand.runtime.journal.game import Listing
from handforhand.runtime.store import Command, Store

TOURNAMENTS: Final = "tournaments"
OPEN_TOURNAMENTS: Final = "open-tournaments"
TABLES: Final = "tables"
OPEN_TABLES: Final = "open-tables"


def entered_by(player: str) -> str:
    return (
        f"entered-by:{player.encode().hex()}"  # whatever is in the id stays out of the key's form
    )


def line(journal: str, created_at: Millis) -> str:
    return f"{created_at:015}.{journal}"


def write(journal: str, listing: Listing) -> Command:
    key = keys.directory(keys.shard_of(journal), listing.directory)
    its_line = line(journal, listing.created_at)
    return ("ZADD", key, 0, its_line) if listing.listed else ("ZREM", key, its_line)


async def page(store: Store, directory: str, size: int, token: str) -> tuple[list[str], str]:
    """Some journals, and the token for the next page if there is one."""
    start = f"({token}" if token else "+"
    parts = await asyncio.gather(
        *(
            store.call("ZREVRANGEBYLEX", key, start, "-", "LIMIT", 0, size + 1)
            for key in (keys.directory(shard, directory) for shard in range(keys.SHARDS))
        )
    )
    lines = sorted((line.decode() for part in parts for line in part), reverse=True)
    journals = [line.partition(".")[2] for line in lines[:size]]
    return journals, lines[size - 1] if len(lines) > size else ""


async def holds(store: Store, directory: str, journal: str) -> bool:
    key, cursor = keys.directory(keys.shard_of(journal), directory), b"0"
    while True:
        cursor, found = await store.call(
            "ZSCAN", key, cursor, "MATCH", f"*.{journal}", "COUNT", 1000
        )
        if found or cursor == b"0":
            return bool(found)
