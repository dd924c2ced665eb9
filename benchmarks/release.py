"""Running the same thing in this checkout and in the release, so that one run gives their ratio.

Both use this interpreter and its libraries: only the project's own code differs.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Final

RELEASE: Final = "f56025c"


@dataclass(frozen=True, slots=True)
class Finished:
    output: str
    cpu_seconds: float  # with those of the processes that it waited for


@dataclass(frozen=True, slots=True)
class Checkout:
    root: Path

    def start(self, *arguments: str) -> subprocess.Popen[str]:
        """Python on this checkout's code, with a pipe to it and one from it."""
        roots = os.pathsep.join(str(self.root / name) for name in ("engine", "services", ""))
        return subprocess.Popen(
            [sys.executable, *arguments],
            cwd=self.root,
            env=os.environ | {"PYTHONPATH": roots},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def run(self, *arguments: str) -> Finished:
        before = _cpu_of_children()
        with self.start(*arguments) as process:
            output, _ = process.communicate()
        if process.returncode:
            raise SystemExit(f"python {' '.join(arguments)} failed in {self.root}\n{output}")
        return Finished(output, _cpu_of_children() - before)


OURS: Final = Checkout(Path(__file__).resolve().parents[1])


def add_flag(parser: argparse.ArgumentParser) -> None:
    about = f"another checkout's folder, or a git revision (default: the release, {RELEASE})"
    parser.add_argument("--against", default=RELEASE, help=about)


@contextmanager
def checked_out(against: str) -> Iterator[Checkout]:
    if Path(against, "pyproject.toml").exists():
        yield Checkout(Path(against).resolve())
        return
    files = subprocess.run(["git", "archive", against], cwd=OURS.root, stdout=subprocess.PIPE)
    if files.returncode:
        raise SystemExit(f"{against} is neither a checkout's folder nor a revision of this one")
    with tempfile.TemporaryDirectory() as where:
        subprocess.run(["tar", "-x"], input=files.stdout, cwd=where, check=True)
        other = Checkout(Path(where))
        other.run("-m", "compileall", "-q", "engine", "services")  # or its first run would pay
        yield other


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
