import re
import subprocess

from tests.docs.commands import BASH, ROOT, commands_in, terminal
from tests.e2e.cardroom import PATIENCE

PAGE = ROOT / "docs" / "walkthrough.md"


def test_the_walkthrough_prints_what_it_shows(stack, capfd):
    variables = terminal(stack, "grpcurl", "curl", "jq")
    variables["HANDFORHAND_PUBLIC_URL"] = stack.http_url
    capfd.readouterr()
    subprocess.run([*BASH, commands_in(PAGE)], env=variables, timeout=2 * PATIENCE, check=True)

    shown = "".join(re.findall(r"(?ms)^```text\n(.*?)^```", PAGE.read_text()))
    pattern = re.sub("(?m)^…", r"(?s:.+?)", re.escape(shown)).replace("…", ".*")
    printed = capfd.readouterr()
    assert re.fullmatch(pattern, printed.out), printed.out + printed.err
