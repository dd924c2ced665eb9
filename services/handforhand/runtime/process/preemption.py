"""How a process shares a core."""

import os
import sys
from contextlib import suppress


def wait_for_a_free_core() -> None:
    """From now on this thread, and those that it starts, interrupt no other when they wake.

    gRPC wakes a thread for each message that it has written. On Linux that would take the core
    from the thread with the next message, which costs a busy gateway a tenth of its CPU.
    """
    if sys.platform == "linux":
        with suppress(OSError):  # a sandbox may forbid it
            if os.sched_getscheduler(0) == os.SCHED_OTHER:  # any other is the operator's choice
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
