import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from handforhand.cli.remote.contents import GROUPS

CHECKOUT = Path(__file__).parents[3]


def commands_of(group, path):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands_of(command, f"{path} {name}")
        else:
            yield f"{path} {name}", command


@pytest.fixture(scope="module")
def commands():
    groups = ((typer.main.get_group(app), f"handforhand {name}") for name, app in GROUPS.items())
    return dict(each for group, path in groups for each in commands_of(group, path))


def parse_examples(text, path, command):
    examples = re.findall(rf"^(?:Example: )?{path}( .*|)$", text, re.MULTILINE)
    return [command.make_context(path, shlex.split(line, comments=True)) for line in examples]


def test_every_command_has_an_example_that_parses(commands):
    assert [path for path, c in commands.items() if not parse_examples(c.help, path, c)] == []


def test_every_command_in_the_manual_parses(commands):
    pages = [CHECKOUT / "README.md", *CHECKOUT.glob("docs/*.md")]
    manual = "\n".join(page.read_text() for page in pages)
    parsed = sum(len(parse_examples(manual, *each)) for each in commands.items())
    assert parsed == len(re.findall(f"^handforhand (?:{'|'.join(GROUPS)}) ", manual, re.MULTILINE))


def test_other_commands_start_without_grpc_or_protobuf():
    command = [sys.executable, "-X", "importtime", "-m", "handforhand.cli", "--help"]
    started = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "tournament" in started.stdout
    assert not re.search(r"\| +(grpc|google\.protobuf)$", started.stderr, re.MULTILINE)
