"""docs/integrate/sdk.md, and what it says is public."""

import importlib
import re
import subprocess
import sys

import pytest

from handforhand.client import Client, bots
from tests.docs.commands import BASH, ROOT, commands_in, terminal
from tests.e2e.cardroom import operator_token

PAGE = ROOT / "docs/integrate/sdk.md"
BOT, PROGRAM = re.findall(r"(?s)```python\n(.*?)```", PAGE.read_text())
PUBLIC = ["handforhand.client", "handforhand.client.bots", "handforhand.client.bots.odds"]


def test_its_bot_is_measured_by_its_command(stack, tmp_path):
    (tmp_path / "pairs.py").write_text(BOT)
    printed = subprocess.check_output([*BASH, commands_in(PAGE)], cwd=tmp_path, env=terminal(stack))
    assert re.search(r"Per tournament +pairs", printed.decode())


def test_its_program_plays_a_tournament(stack):
    variables = terminal(stack) | {"HANDFORHAND_TOKEN": operator_token(stack.secret)}
    printed = subprocess.check_output([sys.executable, "-c", PROGRAM], env=variables, text=True)
    places = {name: int(place) for place, name in map(str.split, printed.splitlines())}
    assert (sorted(places), min(places.values())) == (["left", "mine", "right"], 1)


@pytest.mark.parametrize("module", PUBLIC)
def test_it_names_all_that_is_public(module):
    names = importlib.import_module(module).__all__
    assert [name for name in names if f"`{name}`" not in PAGE.read_text()] == []


async def test_it_names_every_member_of_a_client_and_a_spot():
    async with Client("127.0.0.1:0") as client:  # which connects only when it is called
        members = [name for name in dir(client) + dir(bots.Spot) if not name.startswith("_")]
    assert [name for name in members if not re.search(rf"[`.]{name}[`(]", PAGE.read_text())] == []


def test_the_examples_import_only_what_is_public():
    sources = [BOT, PROGRAM, *(path.read_text() for path in ROOT.glob("examples/*/*.py"))]
    imported = set(re.findall(r"(?m)^(?:from|import) (handforhand\S*)", "\n".join(sources)))
    assert imported and {name for name in imported if ".v1" not in name} <= set(PUBLIC)
