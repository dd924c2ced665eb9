"""Has a wheel's engine compiled, where that can be done. Elsewhere the same code runs as it is.

With HANDFORHAND_COMPILE=never it does not try, and with `required` a failure stops the build.
"""

import os
import shlex
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

TOOLS = ["mypy==2.5.0", "setuptools>=77"]


class CompileTheEngine(BuildHookInterface):
    def dependencies(self) -> list[str]:
        return TOOLS if _wish() != "never" and _has_a_compiler_and_headers() else []

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable" or _wish() == "never":  # an edit would leave compiled code stale
            return
        if not _has_a_compiler_and_headers():
            self._go_without("that needs a C compiler and Python's headers")
            return
        self._scratch = tempfile.TemporaryDirectory()  # removed as the build exits
        built = Path(self._scratch.name)
        script = Path(self.root, "scripts/compile_engine.py")
        if subprocess.run([sys.executable, script, built]).returncode:
            self._go_without("the compiler failed, as it says above")
            return
        for file in built.rglob("*.so"):
            build_data["force_include"][str(file)] = str(file.relative_to(built))
        build_data.update(pure_python=False, infer_tag=True)

    def _go_without(self, why: str) -> None:
        if _wish() == "required":
            raise SystemExit(f"The engine could not be compiled: {why}.")
        self.app.display_warning(f"The engine will run uncompiled: {why}.")


def _wish() -> str:
    wish = os.environ.get("HANDFORHAND_COMPILE") or "auto"
    if wish not in ("auto", "never", "required"):
        raise SystemExit(f"HANDFORHAND_COMPILE must be auto, never or required, not {wish!r}.")
    return wish


def _has_a_compiler_and_headers() -> bool:
    compiler = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc")
    trial = [*compiler, "-fsyntax-only", "-I", sysconfig.get_path("include"), "-x", "c", "-"]
    try:
        return not subprocess.run(
            trial, input=b"#include <Python.h>\n", capture_output=True
        ).returncode
    except OSError:
        return False
