"""Every stored format that has been released still opens."""

import json
from pathlib import Path

import pytest
from redis import Redis

from handforhand.history.address import FILE_NAME
from handforhand.kinds import KINDS
from handforhand.launcher.stack import LocalStack
from handforhand.launcher.supervisor import Supervisor
from handforhand.launcher.valkey import launch_valkey
from handforhand.runtime.journal.commits import FORMAT
from handforhand.runtime.journal.kind import kind_of
from handforhand.runtime.redis.keys import JournalKeys
from tests.e2e.cardroom import Cardroom, operator_token, refused
from tests.stored import besides, club, dump, midway


def test_the_newest_saved_store_has_a_journal_of_every_kind():
    keys = json.loads((Path(__file__).parent / f"format-{FORMAT}" / "store.json").read_text())[
        "keys"
    ]
    journals = [key.split(":")[2] for key in keys if key.endswith(":head")]
    assert {kind_of(each, KINDS).name for each in journals} == {kind.name for kind in KINDS}


@pytest.mark.parametrize("format", range(1, FORMAT + 1))
async def test_a_store_saved_mid_hand_plays_to_the_end(format, tmp_path):
    folder = Path(__file__).parent / f"format-{format}"
    saved = json.loads((folder / "store.json").read_text())
    id = saved["tournament"]
    if format > 1:
        history = (folder / "history.sql").read_text("utf-8")
        dump.load_history(tmp_path / "stack" / FILE_NAME, history)
    with Supervisor(tmp_path, print) as supervisor:
        url = launch_valkey(supervisor, tmp_path / "valkey", print).url()
        with Redis.from_url(url) as redis:
            dump.load(redis, saved["keys"])
            with LocalStack(tmp_path / "stack", redis_url=url, secret=club.SECRET) as stack:
                async with Cardroom(stack.address, operator_token(stack.secret)) as room:
                    assert await midway.cards_in(room, id) == saved["cards"]
                    await besides.check(room, stack.secret, saved)
                    if format > 1:
                        besides.compare(
                            saved["club_records"], await club.records(room, saved["club"])
                        )
                        await club.play_on(room, saved["club"])
                    await midway.play_to_the_end(room, id)

                    newer = "t" + 16 * "0"
                    redis.hset(JournalKeys(newer).head, "format", FORMAT + 1)
                    with refused("NEWER_FORMAT"):
                        await midway.audit(room, newer)
