import os
import re
import subprocess
import sys
from pathlib import Path

from tests.e2e.cardroom import operator_token

DOCS = Path(__file__).parents[2] / "docs"


def test_the_sdk_example_runs(stack):
    (program,) = re.findall(r"```python\n(.*?)```", (DOCS / "api.md").read_text(), re.DOTALL)
    given = {"HANDFORHAND_SERVER": stack.address, "HANDFORHAND_TOKEN": operator_token(stack.secret)}
    printed = subprocess.check_output([sys.executable, "-c", program], env=os.environ | given)
    assert sorted(printed.decode().split()[1::2]) == ["left", "mine", "right"]
