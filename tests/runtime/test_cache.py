"""What a replica keeps in memory."""

import gc
import weakref

from handforhand.runtime.journal import journals
from tests.e2e.cardroom import eventually
from tests.runtime.tally import add, replica


async def test_an_idle_journal_leaves_memory_and_comes_back(redis_url, kind, journal, monkeypatch):
    monkeypatch.setattr(journals, "_IDLE_SECONDS", 0.05)
    async with replica(redis_url, kind) as one:
        state = await one.journals.run(journal, lambda tally, _: weakref.ref(tally))

        async def forgotten():
            gc.collect()
            return state() is None

        await eventually(forgotten)
        assert await one.journals.run(journal, add(1)) == 2
