import pytest

from tests.faults.fleet import fleet_in


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    """One replica of each service. A test leaves it whole."""
    with fleet_in(tmp_path_factory.mktemp("fleet")) as running:
        yield running


@pytest.fixture
async def room(fleet):
    fleet.wait_until_whole()
    async with fleet.operator() as operator:
        yield operator
