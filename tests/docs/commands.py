"""Running the commands of a page as a reader would."""

import os
import re
import sysconfig
from pathlib import Path

from tests.tools import require

ROOT = Path(__file__).parents[2]
BASH = ("bash", "-euo", "pipefail", "-c")


def commands_in(page, heading="", until=""):
    """Its `sh` blocks as one script, or only those under a heading, or those before one."""
    text = page.read_text()
    if heading:
        text = text.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    if until:
        text, _ = text.split(f"\n## {until}\n")
    blocks = re.findall(r"(?ms)^```sh\n(.*?)^```", text)
    assert blocks, f"{page} has no commands under {heading!r}"
    return "".join(blocks)


def terminal(stack, *programs):
    """The variables of a shell beside this server, with `handforhand` and the programs at hand."""
    places = [sysconfig.get_path("scripts"), *(str(Path(require(p)).parent) for p in programs)]
    ours = {name: value for name, value in os.environ.items() if "HANDFORHAND" not in name}
    return ours | {
        "PATH": os.pathsep.join([*places, *os.get_exec_path()]),
        "HANDFORHAND_SERVER": stack.address,
        "HANDFORHAND_SECRET": stack.secret,
    }
