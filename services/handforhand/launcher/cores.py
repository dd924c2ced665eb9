"""How many cores there are to use, and how many of each service they call for."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Final

from handforhand.launcher import memory

MOST_USED: Final = 16  # by then the one Redis is what limits play

_MEMORY_FOR_A_CORE: Final = 500 * 10**6  # its process takes a fifth of that before anybody plays


def usable() -> int:
    """By this process's affinity, its container's quota, and the memory that there is for them."""
    allowed = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return max(1, int(min(allowed, memory.total() / _MEMORY_FOR_A_CORE, *quotas())))


def quotas(
    groups: Path = Path("/proc/self/cgroup"), mounted: Path = Path("/sys/fs/cgroup")
) -> Iterator[float]:
    """In cores, of each control group that this process is within."""
    with suppress(OSError):  # only Linux has them
        for line in groups.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if controllers and "cpu" not in controllers.split(","):
                continue
            files = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)
            for group in (own := Path(path.lstrip("/"))), *own.parents:
                with suppress(OSError, ValueError):  # with no quota it says "max", or -1
                    said = " ".join((mounted / controllers / group / f).read_text() for f in files)
                    quota, period = map(int, said.split())
                    if quota > 0:
                        yield quota / period


def replicas_for(cores: int) -> dict[str, int]:
    """In step with each service's share of the work. A process can use only one core."""
    cores = min(cores, MOST_USED)
    return {
        "table": max(1, (cores + 2) // 4),
        "tournament": max(1, cores // 6),  # one event is kept by one, so these serve many events
        "worker": 1,
        # Only Linux spreads a port's connections among the processes that share it.
        "gateway": max(1, cores // 2) if sys.platform == "linux" else 1,
    }
