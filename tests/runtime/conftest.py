import uuid

import pytest

from tests.runtime.tally import add, new_kind, replica


@pytest.fixture
def kind():
    return new_kind()


@pytest.fixture
async def one(redis_url, kind):
    async with replica(redis_url, kind) as running:
        yield running


@pytest.fixture
async def other(redis_url, kind):
    async with replica(redis_url, kind) as running:
        yield running


@pytest.fixture
async def journal(redis_url, kind):
    """A new one, whose total is 1."""
    id = uuid.uuid4().hex
    async with replica(redis_url, kind) as creator:
        await creator.journals.run(id, add(1), creates=True)
    return id
