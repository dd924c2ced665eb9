import uuid

import pytest

from tests.runtime.tally import add, new_game, replica


@pytest.fixture
def game():
    return new_game()


@pytest.fixture
async def one(redis_url, game):
    async with replica(redis_url, game) as running:
        yield running


@pytest.fixture
async def other(redis_url, game):
    async with replica(redis_url, game) as running:
        yield running


@pytest.fixture
async def journal(redis_url, game):
    """A new one, whose total is 1."""
    id = uuid.uuid4().hex
    async with replica(redis_url, game) as creator:
        await creator.journals.run(id, add(1), creates=True)
    return id
