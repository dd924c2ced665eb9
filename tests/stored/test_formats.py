"""Every stored format that has been released still opens."""

import json
from pathlib import Path

import pytest
from redis import Redis

from handforhand.launcher.stack import LocalStack
from handforhand.launcher.supervisor import Supervisor
from handforhand.launcher.valkey import launch_valkey
from handforhand.runtime.journal.commits import FORMAT
from handforhand.runtime.redis.keys import JournalKeys
from tests.e2e.cardroom import Cardroom, operator_token, refused
from tests.stored import besides, dump, midway


@pytest.mark.parametrize("format", range(1, FORMAT + 1))
async def test_a_store_saved_mid_hand_plays_to_the_end(format, tmp_path):
    saved = json.loads((Path(__file__).parent / f"format-{format}" / "store.json").read_text())
    id = saved["tournament"]
    with Supervisor(tmp_path, print) as supervisor:
        url = launch_valkey(supervisor, tmp_path / "valkey", print).url()
        with Redis.from_url(url) as redis:
            dump.load(redis, saved["keys"])
            with LocalStack(tmp_path / "stack", redis_url=url) as stack:
                async with Cardroom(stack.address, operator_token(stack.secret)) as room:
                    assert await midway.cards_in(room, id) == saved["cards"]
                    await besides.check(room, stack.secret, saved)
                    await midway.play_to_the_end(room, id)

                    newer = "t" + 16 * "0"
                    redis.hset(JournalKeys(newer).head, "format", FORMAT + 1)
                    with refused("NEWER_FORMAT"):
                        await midway.audit(room, newer)
