"""Lends a checkout the extension modules of a compiled copy, while their sources are the same.

compile-for-venv.sh makes that copy, and has each of the environment's processes import this. After
any edit the checkout's own files run, all of them, so that stale code never does.
"""

import os
import sys
from functools import cached_property
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path


class Finder:
    def __init__(self, copy: Path) -> None:
        self._copy = copy

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name.startswith("handforhand.") and name in self._modules:
            return spec_from_file_location(name, self._modules[name])
        return None

    @cached_property
    def _modules(self) -> dict[str, Path]:
        package, suffix = self._copy / "handforhand", EXTENSION_SUFFIXES[0]
        built = {
            file.relative_to(package).as_posix().removesuffix(suffix): file
            for file in package.rglob(f"*{suffix}")
        }
        # The compiler was shown the whole engine, and copies constants from any part of it.
        shown = {*package.glob("engine/**/*.py"), *(package / f"{name}.py" for name in built)}
        roots = [Path(root) for root in sys.modules["handforhand"].__path__]
        for source in filter(Path.exists, shown):
            ours = next(filter(Path.exists, (r / source.relative_to(package) for r in roots)), None)
            if ours is None or ours.read_bytes() != source.read_bytes():
                return {}
        return {f"handforhand.{name.replace('/', '.')}": file for name, file in built.items()}


if os.environ.get("HANDFORHAND_COMPILE") != "never":
    sys.meta_path.insert(0, Finder(Path(sys.prefix, "compiled")))
