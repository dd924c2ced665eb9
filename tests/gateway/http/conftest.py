import pytest

from tests.e2e.cardroom import Cardroom, operator_token
from tests.gateway.http.curl import Curl


@pytest.fixture
def curl(stack):
    """As the operator. Whatever it sends, the gateway must not log an error."""
    log = stack.log_dir / "gateway.log"
    before = len(log.read_text())
    yield Curl(stack.http_url, operator_token(stack.secret))
    assert '"level": "error"' not in log.read_text()[before:], log.read_text()[before:]


@pytest.fixture
async def room(stack):
    async with Cardroom(stack.address, operator_token(stack.secret)) as operator:
        yield operator
