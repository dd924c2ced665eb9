"""A child's output. It goes straight to a file, so a busy launcher never holds up a service."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

_TAIL_BYTES = 4096
_TAIL_LINES = 12


class LogFile:
    def __init__(self, path: Path, most_bytes: int) -> None:
        self.path = path
        self._most_bytes = most_bytes
        self._run_starts_at = 0

    def open_for_run(self) -> BinaryIO:
        file = self.path.open("ab")
        self._run_starts_at = file.tell()
        return file

    def rotate_if_full(self) -> None:
        """Copies and truncates, as the child keeps the file open. A line in between may be lost."""
        with suppress(OSError):  # a deleted log or a full disk is no reason to stop supervising
            if self.path.stat().st_size > self._most_bytes:
                try:
                    shutil.copyfile(self.path, f"{self.path}.1")
                finally:
                    os.truncate(self.path, 0)
                    self._run_starts_at = 0

    def last_lines(self) -> list[str]:
        """The end of what the latest run wrote."""
        try:
            with self.path.open("rb") as file:
                file.seek(max(self._run_starts_at, file.seek(0, os.SEEK_END) - _TAIL_BYTES))
                text = file.read(_TAIL_BYTES).decode(errors="replace")
        except OSError:
            return []
        return [line for line in text.splitlines() if line.strip()][-_TAIL_LINES:]
