"""The limit on a process's open files."""

import resource
from contextlib import suppress


def allow_many_connections() -> None:
    """Each is an open file, and shells and containers often start with a limit of 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in 2**20, 2**16, 10_240:  # macOS refuses more than it has, whatever `hard` says
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(wanted, hard)), hard))
            return
