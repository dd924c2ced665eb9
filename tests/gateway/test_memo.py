import asyncio

import pytest

from handforhand.gateway.results.memo import Memo


async def test_an_answer_is_made_once_until_the_least_used_must_make_room():
    memo, made = Memo(most_rows=250, at_once=1), []

    async def recall(key, rows=100):
        async def make():
            made.append(key)
            await asyncio.sleep(0)
            return 1 / key

        return await memo.recall(key, make, lambda answer: rows)

    assert await asyncio.gather(recall(1), recall(1), recall(2)) == [1, 1, 0.5]
    with pytest.raises(ZeroDivisionError):
        await recall(0)
    for key in 1, 4, 1, 2:
        await recall(key)
    assert made == [1, 2, 0, 4, 2]
    assert await recall(5, rows=1000) == 0.2
