"""Ties the lives of child processes to ours, on Linux and macOS alike.

The children share a process group with a tiny shell, which reads a pipe that only we hold open.
However we end, the kernel closes the pipe, and the shell kills the group: the children, their
children and itself. The group also keeps the terminal's Ctrl-C from them, so we stop them in order.
"""

import subprocess
import threading

_KILL_GROUP_AT_END_OF_INPUT = "trap '' HUP INT TERM; read -r line; kill -s KILL 0"
_NEW_GROUP = 0


class Watchdog:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._shell = _start_shell(_NEW_GROUP)
        self._group = self._shell.pid

    def guarded_group(self) -> int:
        """The process group to start children in. Replaces the shell if it has been killed."""
        with self._lock:
            if self._shell.poll() is not None:
                self._shell.communicate()
                try:
                    self._shell = _start_shell(self._group)
                except PermissionError:  # the group ended with its last member
                    self._shell = _start_shell(_NEW_GROUP)
                    self._group = self._shell.pid
            return self._group

    def kill_group(self) -> None:
        self.guarded_group()
        self._shell.communicate()


def _start_shell(group: int) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        ["/bin/sh", "-c", _KILL_GROUP_AT_END_OF_INPUT, "watchdog"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        process_group=group,
    )
