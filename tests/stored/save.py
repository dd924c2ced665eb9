"""Saves a small store in the present format: `python -m tests.stored.save`.

Once a format is released, its store is never saved again: later versions must open it as it is.
"""

import asyncio
import json
import tempfile
from pathlib import Path

from redis import Redis

from handforhand.cli.local.stack import LocalStack
from handforhand.runtime.journal.copy import FORMAT
from tests.e2e.cardroom import Cardroom, operator_token
from tests.stored import dump, midway


async def saved(stack):
    async with Cardroom(stack.address, operator_token(stack.secret)) as room:
        id = await midway.play_to_midway(room)
        cards = await midway.cards_in(room, id)
    with Redis.from_url(stack.redis_url) as redis:
        while (keys := dump.dump(redis)) != dump.dump(redis):
            pass  # the clock ticked meanwhile
    return {"tournament": id, "cards": cards, "keys": keys}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory, LocalStack(Path(directory)) as stack:
        store = asyncio.run(saved(stack))
    path = Path(__file__).parent / f"format-{FORMAT}" / "store.json"
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(store, indent=1) + "\n")
