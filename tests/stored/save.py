"""Saves a small store in the present format: `python -m tests.stored.save`.

Once a format is released, its store is never saved again: later versions must open it as it is.
"""

import asyncio
import json
import tempfile
from pathlib import Path

from redis import Redis

from handforhand.history.address import FILE_NAME
from handforhand.kinds import KINDS
from handforhand.launcher.stack import LocalStack
from handforhand.runtime.journal.commits import FORMAT
from handforhand.runtime.journal.copy import Copy
from handforhand.runtime.journal.kind import kind_of
from handforhand.runtime.journal.store import Changes
from handforhand.runtime.process.running import connect
from handforhand.runtime.process.settings import ServiceSettings
from tests.e2e.cardroom import Cardroom, operator_token
from tests.stored import besides, club, dump, midway


async def take_snapshots(url, *journals):
    """As a longer game would have by now."""
    async with connect(ServiceSettings(url, url, "")) as node:
        for journal in journals:
            kind = kind_of(journal, KINDS)
            while True:
                copy = await Copy.load(node.store, journal, kind)
                changes = copy.with_snapshot(Changes(kind.name))
                if await node.store.commit(journal, copy.position, changes):
                    break


async def saved(stack, redis, history):
    async with Cardroom(stack.address, operator_token(stack.secret)) as room:
        added = await club.make(room, redis)
        id = await midway.play_to_midway(room)
        made = await besides.make(room, id)
        await take_snapshots(
            stack.redis_url,
            *(id, f"{id}-1", made["finished"], made["table"]),
            *(added["paused"], f"{added['paused']}-1", added["stages"]),
            *(added["series"], added["skipped"], added["webhook"]),
        )
        store = {
            "tournament": id,
            "made": made,
            "records": besides.encoded(await besides.records(room, id, made)),
            "cards": await midway.cards_in(room, id),
            "club": added,
            "club_records": besides.encoded(await club.records(room, added)),
        }

    def everything():
        return dump.dump_whole(redis), dump.dump_history(history)

    while (dumped := everything()) != everything():
        pass  # the clock ticked meanwhile
    return store | {"keys": dumped[0]}, dumped[1]


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as directory,
        LocalStack(Path(directory), secret=club.SECRET) as stack,
        Redis.from_url(stack.redis_url) as redis,
    ):
        store, history = asyncio.run(saved(stack, redis, Path(directory, FILE_NAME)))
    folder = Path(__file__).parent / f"format-{FORMAT}"
    folder.mkdir(exist_ok=True)
    (folder / "store.json").write_text(json.dumps(store, indent=1) + "\n")
    (folder / "history.sql").write_text(history, "utf-8")
