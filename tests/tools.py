"""Finds the programs that tests need beyond Python."""

import os
import shutil
from pathlib import Path

import pytest

INSTALLED = Path(__file__).parent.parent / ".tools" / "bin"  # by scripts/install-tools.sh


def require(*names):
    """The path of the first of these programs that there is. With none, the test is skipped."""
    if str(INSTALLED) not in os.get_exec_path():  # one program may call another: npm calls node
        os.environ["PATH"] = os.pathsep.join([str(INSTALLED), *os.get_exec_path()])
    found = next(filter(None, map(shutil.which, names)), None)
    if not found:
        missing(" or ".join(names))
    return found


def missing(what):
    """Skips the test, or fails it where every test must run."""
    reason = f"this needs {what}: on Debian or Ubuntu, `make tools` installs it"
    if os.environ.get("HANDFORHAND_TEST_TOOLS") == "required":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason, allow_module_level=True)
