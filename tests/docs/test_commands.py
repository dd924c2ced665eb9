"""The commands on the pages for integrators, run in order beside the real services."""

import re
import subprocess

import pytest

from tests.docs.commands import BASH, ROOT, commands_in, terminal
from tests.e2e.cardroom import PATIENCE


def printed_by(script, stack, capfd):
    variables = terminal(stack, "grpcurl", "curl", "jq") | {
        "HANDFORHAND_PUBLIC_URL": stack.http_url
    }
    capfd.readouterr()
    subprocess.run([*BASH, script], env=variables, cwd=ROOT, timeout=2 * PATIENCE, check=True)
    return capfd.readouterr().out


@pytest.mark.parametrize("name", ["walkthrough.md", "back-office.md"])
def test_a_page_prints_what_it_shows(name, stack, capfd):
    page = ROOT / "docs/integrate" / name
    shown = "".join(re.findall(r"(?ms)^```text\n(.*?)^```", page.read_text()))
    pattern = re.sub("(?m)^…", r"(?s:.+?)", re.escape(shown)).replace("…", ".*")
    printed = printed_by(commands_in(page), stack, capfd)
    assert re.fullmatch(pattern, printed), printed


def test_the_guide_makes_a_tournament_by_grpc_and_lists_it_as_json(stack, capfd):
    script = commands_in(ROOT / "docs/integrate/README.md").replace(
        "127.0.0.1:50051", stack.address
    )
    printed = printed_by(script.replace("http://127.0.0.1:8080", stack.http_url), stack, capfd)
    created, listed = printed.split('{"tournaments"')
    (id,) = re.findall(r'"id": "(\w+)"', created)
    assert id in listed
