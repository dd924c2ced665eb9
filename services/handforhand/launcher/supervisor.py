"""Starts programs in stages, restarts those that die, and stops the stages in reverse.

A stage is tended by the thread that launches it until it is ready, and by the supervisor's own
thread from then on. A program that gives up before its stage is ready would only do so again, so
that fails the launch. One that somebody kills is restarted at any time.
"""

import signal
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self, TypeAlias

from handforhand.launcher.child import Child, Program
from handforhand.launcher.failure import LaunchFailed
from handforhand.launcher.logfile import LogFile
from handforhand.launcher.watchdog import Watchdog

Report: TypeAlias = Callable[[str], None]

_TICK_SECONDS = 0.05
_KILLED_FROM_OUTSIDE = (-signal.SIGKILL, -signal.SIGTERM)


@dataclass(slots=True)
class _Stage:
    children: list[Child]
    ready: bool = False


class Supervisor:
    def __init__(
        self,
        log_dir: Path,
        report: Report,
        *,
        inherited_files: Sequence[int] = (),
        grace_seconds: float = 10.0,
        log_bytes: int = 10_000_000,
    ) -> None:
        self._log_dir = log_dir
        self._report = report
        self._inherited_files = inherited_files
        self._grace_seconds = grace_seconds
        self._log_bytes = log_bytes
        self._stages: list[_Stage] = []
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._supervise, name="supervisor", daemon=True)

    def __enter__(self) -> Self:
        self._log_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._watchdog = Watchdog()
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self._stopping.set()
            self._thread.join()
            for stage in reversed(self._stages):
                self._stop(stage)
        finally:  # a second Ctrl-C skips the grace
            self._watchdog.kill_group()

    def launch(
        self, programs: Sequence[Program], *, until: Callable[[], bool], timeout: float
    ) -> None:
        """Starts the programs together, and returns once `until` holds."""
        stage = _Stage([self._child_for(program) for program in programs])
        self._stages.append(stage)
        deadline = time.monotonic() + timeout
        while time.monotonic() < deadline:
            for child in stage.children:
                self._tend(child, launching=True)
            if until():
                stage.ready = True
                return
            time.sleep(_TICK_SECONDS)
        logs = "".join(_quote_log(child) for child in stage.children)
        raise LaunchFailed(f"Not ready after {timeout:g} seconds.{logs}")

    def pids(self) -> dict[str, int]:
        """A program that is waiting for its restart is left out."""
        return {
            child.name: process.pid
            for stage in self._stages
            for child in stage.children
            if (process := child.process)
        }

    def _child_for(self, program: Program) -> Child:
        log = LogFile(self._log_dir / f"{program.name}.log", self._log_bytes)
        return Child(program, log, self._inherited_files)

    def _supervise(self) -> None:
        while not self._stopping.wait(_TICK_SECONDS):
            for stage in self._stages:
                if stage.ready:
                    for child in stage.children:
                        self._tend(child, launching=False)

    def _tend(self, child: Child, *, launching: bool) -> None:
        child.log.rotate_if_full()
        if (status := child.exit_status()) is not None:
            if launching and status not in _KILLED_FROM_OUTSIDE:
                raise LaunchFailed(f"{child.name} {_ending(status)} on start.{_quote_log(child)}")
            self._restart_later(child, _ending(status))
        try:
            child.start_if_due(self._watchdog.guarded_group())
        except OSError as error:
            if launching:
                raise LaunchFailed(f"{child.name} could not be started: {error}") from error
            self._restart_later(child, f"could not be started ({error})")

    def _restart_later(self, child: Child, what_happened: str) -> None:
        wait = child.schedule_restart()
        when = f" in {wait:g} s" if wait else ""
        with suppress(OSError):  # a closed terminal must not end the supervision
            self._report(f"{child.name} {what_happened}; restarting it{when}. See {child.log.path}")

    def _stop(self, stage: _Stage) -> None:
        deadline = time.monotonic() + self._grace_seconds
        for child in stage.children:
            child.ask_to_stop()
        for child in stage.children:
            child.wait_or_kill(deadline)


def _ending(status: int) -> str:
    return f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"


def _quote_log(child: Child) -> str:
    if lines := child.log.last_lines():
        return "\n  ".join([f"\nThe end of {child.log.path}:", *lines])
    return f"\n{child.name} wrote nothing to {child.log.path}."
