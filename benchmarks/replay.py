"""`handforhand replay` against pokerkit reading and replaying the same files.

Each is timed as a whole process, from start to exit, with its bytecode already compiled. Ours uses
every core and pokerkit one, so CPU time, which counts child processes, is given beside wall time.
Ours is over too soon to meet the same noise, so it runs before and after and the mean is taken.
"""

import argparse
import os
import resource
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Final

MUST_REACH: Final = 6
AIM: Final = 12

CHECKOUT: Final = Path(__file__).resolve().parents[1]
PLURIBUS: Final = CHECKOUT.parent / "shared" / "hands" / "pluribus"
HANDFORHAND: Final = (sys.executable, "-m", "handforhand.cli", "replay")
POKERKIT: Final = (sys.executable, "-m", "benchmarks.pokerkit_replay")
RUNS_ON_EACH_SIDE: Final = 2


@dataclass(frozen=True, slots=True)
class Run:
    hands: int
    wall_seconds: float
    cpu_seconds: float

    def __str__(self) -> str:
        return f"{self.wall_seconds:6.2f} s wall, {self.cpu_seconds:6.2f} s CPU"


def execute(command: list[str], bytecode: str) -> str:
    """What the command printed. It keeps its compiled modules in the folder `bytecode`."""
    environment = os.environ | {"PYTHONPYCACHEPREFIX": bytecode, "PYTHONDONTWRITEBYTECODE": ""}
    done = subprocess.run(command, cwd=CHECKOUT, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{command[2]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def measure(command: list[str], bytecode: str) -> Run:
    wall, cpu = time.perf_counter(), cpu_seconds_of_children()
    printed = execute(command, bytecode)
    wall, cpu = time.perf_counter() - wall, cpu_seconds_of_children() - cpu
    count = printed.splitlines()[-1].split()[0]  # both end with a line that starts with it
    return Run(int(count.replace(",", "")), wall, cpu)


def cpu_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def files_asked_for() -> list[str]:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.replay", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=PLURIBUS, help="of PHH files")
    parser.add_argument("--files", type=int, metavar="N", help="take only the first N files")
    arguments = parser.parse_args()
    if arguments.files is not None and arguments.files < 1:
        parser.error("--files must be at least 1")
    found = arguments.folder.resolve().rglob("*")
    files = sorted(str(file) for file in found if file.suffix.lower() in (".phh", ".phhs"))
    if not files:
        parser.error(
            f"no .phh or .phhs files in {arguments.folder}. Name a folder of hand histories, "
            "such as the Pluribus hands of github.com/uoftcprg/phh-dataset"
        )
    return files[: arguments.files]


def main() -> None:
    files = files_asked_for()
    with TemporaryDirectory() as bytecode:
        execute([*HANDFORHAND, *files], bytecode)
        execute([*POKERKIT], bytecode)
        runs = [measure([*HANDFORHAND, *files], bytecode) for _ in range(RUNS_ON_EACH_SIDE)]
        theirs = measure([*POKERKIT, *files], bytecode)
        runs += [measure([*HANDFORHAND, *files], bytecode) for _ in range(RUNS_ON_EACH_SIDE)]
    ours = Run(
        runs[0].hands,
        fmean(run.wall_seconds for run in runs),
        fmean(run.cpu_seconds for run in runs),
    )
    if ours.hands != theirs.hands:
        raise SystemExit(f"handforhand played {ours.hands:,} hands, but pokerkit {theirs.hands:,}.")

    print(f"Replay: {ours.hands:,} hands, whole process, {os.cpu_count()} cores")
    print(f"  handforhand {ours}")
    print(f"  pokerkit    {theirs}")
    print(
        f"  {theirs.wall_seconds / ours.wall_seconds:.1f} times as fast by wall time, "
        f"{theirs.cpu_seconds / ours.cpu_seconds:.1f} by CPU time "
        f"(must reach {MUST_REACH}, aim {AIM})"
    )


if __name__ == "__main__":
    main()
