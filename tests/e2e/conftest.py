import pytest

from tests.e2e.cardroom import Cardroom, operator_token


@pytest.fixture
async def room(stack):
    async with Cardroom(stack.address, operator_token(stack.secret)) as operator:
        yield operator
