"""Saves a small store in the present format: `python -m tests.stored.save`.

Once a format is released, its store is never saved again: later versions must open it as it is.
"""

import asyncio
import json
import tempfile
from pathlib import Path

from redis import Redis

from handforhand.kinds import KINDS
from handforhand.launcher.stack import LocalStack
from handforhand.runtime.journal.commits import FORMAT
from handforhand.runtime.journal.copy import Copy
from handforhand.runtime.journal.kind import kind_of
from handforhand.runtime.journal.store import Changes
from handforhand.runtime.process.running import connect
from handforhand.runtime.process.settings import ServiceSettings
from tests.e2e.cardroom import Cardroom, operator_token
from tests.stored import besides, dump, midway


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


async def saved(stack):
    async with Cardroom(stack.address, operator_token(stack.secret)) as room:
        id = await midway.play_to_midway(room)
        made = await besides.make(room, id)
        await take_snapshots(stack.redis_url, id, f"{id}-1", made["finished"], made["table"])
        records = besides.encoded(await besides.records(room, id, made))
        cards = await midway.cards_in(room, id)
    with Redis.from_url(stack.redis_url) as redis:
        while (keys := dump.dump_all(redis)) != dump.dump_all(redis):
            pass  # the clock ticked meanwhile
    return {"tournament": id, "cards": cards, "made": made, "records": records, "keys": keys}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory, LocalStack(Path(directory)) as stack:
        store = asyncio.run(saved(stack))
    path = Path(__file__).parent / f"format-{FORMAT}" / "store.json"
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(store, indent=1) + "\n")
