import pytest

from tests.cli.terminal import Terminal


@pytest.fixture
def cli(stack, tmp_path):
    return Terminal(stack, tmp_path)
