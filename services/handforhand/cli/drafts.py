"""Writing a file so that it is whole, or else as it was."""

import errno
import os
import signal
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, Final

from handforhand.cli.printing import fail

_FAILED_WRITES: Final = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EPIPE)


@contextmanager
def whole_or_unchanged(path: Path, private: bool = False) -> Iterator[BinaryIO]:
    """A bad path ends the command at once. A pipe or a device is written as it is."""
    in_callers_hands = False
    try:
        if path.is_dir():
            fail(f"cannot write {path}: it is a directory")
        in_place = path.exists() and not path.is_file()
        with path.open("wb") if in_place else _draft_of(path, private) as file:
            in_callers_hands = True
            yield file
            in_callers_hands = False
    except OSError as error:
        if in_callers_hands and error.errno not in _FAILED_WRITES:
            raise
        fail(f"cannot write {path}: {str(error.strerror).lower()}")


@contextmanager
def _draft_of(path: Path, private: bool) -> Iterator[BinaryIO]:
    path = Path(os.path.realpath(path))  # a link stays a link
    with _unwinding_on_sigterm(), tempfile.TemporaryDirectory(".part", ".", path.parent) as folder:
        draft = Path(folder, "draft")
        draft.touch(0o600 if private else 0o666)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


@contextmanager
def _unwinding_on_sigterm() -> Iterator[None]:
    """As on Ctrl-C, so that the draft is removed."""
    ours = threading.current_thread() is threading.main_thread()
    if not ours or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
