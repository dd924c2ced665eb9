"""All the commands, as one document."""

import inspect
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from importlib.metadata import version
from pathlib import Path
from typing import get_args

import pytest
import typer
from typer.testing import CliRunner

from handforhand.cli.main import app

CHECKOUT = Path(__file__).parents[2]
ROSTERS = ("members.csv", "friends.txt")  # these are opened as they are parsed


def commands_under(command, path):
    command.make_context(path, [], resilient_parsing=True)  # which loads a deferred one
    if not hasattr(command, "commands"):
        yield path, command
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands_under(inner, f"{path} {name}")


@pytest.fixture(scope="module")
def commands():
    return dict(commands_under(typer.main.get_command(app), "handforhand"))


@pytest.fixture(autouse=True)
def beside_the_examples_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ROSTERS:
        Path(name).touch()


def examples_in(text, path):
    """The arguments of each, up to any redirection or pipe."""
    lines = re.findall(rf"(?m)^(?:Example: |\$ )?{path}( .*|)$", text.replace("\\\n", " "))
    return [shlex.split(re.split(" [<>|&]", line)[0], comments=True) for line in lines]


def parse(command, path, arguments):
    command.make_context(path, list(arguments)).close()


def test_every_command_has_an_example_and_each_example_parses(commands):
    assert {"handforhand audit", "handforhand tournament deal accept"} < commands.keys()
    for path, command in commands.items():
        examples = examples_in(command.help, path)
        assert examples, f"{path} has no example"
        for arguments in examples:
            parse(command, path, arguments)


def test_every_command_in_the_manual_parses(commands):
    pages = [CHECKOUT / "README.md", *CHECKOUT.glob("docs/**/*.md")]
    prose = "\n".join(page.read_text() for page in pages)
    manual = "".join(re.findall(r"(?ms)^```(?:sh|console)\n(.*?)^```", prose))
    found = [(c, path, each) for path, c in commands.items() for each in examples_in(manual, path)]
    for example in found:
        parse(*example)
    assert len(found) == len(re.findall(r"(?m)^(?:\$ )?handforhand \w", manual))


def test_every_argument_and_option_is_explained(commands):
    bare = [(path, p.name) for path, c in commands.items() for p in c.params if not p.help]
    assert bare == []


def test_an_option_has_the_same_spellings_in_every_command(commands):
    forms = defaultdict(set)
    for command in commands.values():
        for option in command.params:
            if option.opts[0].startswith("--"):
                forms[option.opts[0]].add(tuple(option.opts))
    assert [name for name, each in forms.items() if len(each) > 1] == []


@pytest.mark.parametrize("given", ["20.00", "20.000", "20,000"])
def test_no_whole_number_is_read_from_one_with_a_point_or_a_comma(commands, given):
    tried = 0
    for path, command in commands.items():
        kinds = inspect.signature(command.callback).parameters
        for option in command.params:
            is_whole = get_args(kinds[option.name].annotation)[0] in (int, int | None)
            if is_whole and option.opts[0].startswith("--"):
                tried += 1
                with pytest.raises(typer.BadParameter, match="must be a whole number"):
                    parse(command, path, [option.opts[0], given])
    assert tried > 40


def test_the_version_is_the_packages():
    assert CliRunner().invoke(app, "--version").stdout == f"handforhand {version('handforhand')}\n"


def test_other_commands_start_without_grpc_or_protobuf():
    command = [sys.executable, "-X", "importtime", "-m", "handforhand.cli", "--help"]
    started = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "tournament" in started.stdout
    assert not re.search(r"\| +(grpc|google\.protobuf)$", started.stderr, re.MULTILINE)


def test_a_command_for_a_server_loads_neither_the_servers_code_nor_its_libraries():
    script = "import sys, handforhand.cli.remote.contents; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"handforhand.kinds", "celery", "redis", "sqlalchemy", "structlog"} & set(loaded)
