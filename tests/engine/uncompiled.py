"""Running the engine's sources, in an environment that has it compiled."""

import json
import os
import subprocess
import sys
from pathlib import Path

_CALL = """
import json, runpy, sys
from handforhand.engine.hand import betting
assert betting.__file__.endswith(".py")
print(json.dumps(runpy.run_path(sys.argv[1])[sys.argv[2]]()))
"""


def uncompiled(function):
    """What a test file's function returns in another process, by way of JSON."""
    printed = subprocess.check_output(
        [sys.executable, "-c", _CALL, function.__code__.co_filename, function.__name__],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"HANDFORHAND_COMPILE": "never"},
    )
    return json.loads(printed)
