"""The data directory: who may use it, and the secret that is kept in it."""

import fcntl
import os
import secrets
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import platformdirs

from handforhand.launcher.failure import LaunchFailed
from handforhand.runtime.process.settings import UnusableSetting, text_of

INVENTORY = Path("inventory.json")

_LEFTOVERS_SECONDS = 15.0


def default_data_dir() -> Path:
    return platformdirs.user_data_path("handforhand")


@contextmanager
def claim(data_dir: Path) -> Iterator[int]:
    """Keeps other stacks out, and yields a file descriptor that every child must inherit.

    There are two locks, both of which the kernel frees. The launcher alone holds the first, so a
    second stack is refused at once. Its children share the other, so a stack that follows a killed
    one waits until the old Valkey can no longer write.
    """
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (
        (data_dir / "launcher.lock").open("a+") as launcher,
        (data_dir / "children.lock").open("a") as children,
    ):
        if not _try_lock(launcher):
            launcher.seek(0)
            raise LaunchFailed(
                f"Another handforhand (process {launcher.read() or 'unknown'}) is using "
                f"{data_dir}. Stop it, or choose another --data-dir."
            )
        launcher.truncate(0)
        with suppress(OSError):  # a full disk gets a message of its own
            os.write(launcher.fileno(), b"%d" % os.getpid())
        deadline = time.monotonic() + _LEFTOVERS_SECONDS
        while not _try_lock(children):
            if time.monotonic() > deadline:
                raise LaunchFailed(
                    f"Processes of an earlier handforhand are still using {data_dir}. "
                    f"Stop those that `lsof {children.name}` lists."
                )
            time.sleep(0.02)
        yield children.fileno()


def secret_file(data_dir: Path) -> Path:
    """It has a secret a line. The first signs, and the others are still accepted."""
    return data_dir / "secret"


def read_secret(data_dir: Path) -> str:
    return _read_secrets(data_dir)[0]


def read_or_create_secret(data_dir: Path) -> str:
    if not secret_file(data_dir).exists():
        create_secret(data_dir)
    return read_secret(data_dir)


def create_secret(data_dir: Path) -> None:
    _write_secrets(data_dir, _new_secret())


def rotate_secret(data_dir: Path) -> None:
    """In a directory that has been served, it also replaces a secret that is lost."""
    is_lost = (data_dir / INVENTORY).exists() and not secret_file(data_dir).exists()
    _write_secrets(data_dir, _new_secret(), *([] if is_lost else _read_secrets(data_dir)))


def retire_secrets(data_dir: Path) -> int:
    """Drops all but the one that signs, and says how many that was."""
    current, *others = _read_secrets(data_dir)
    _write_secrets(data_dir, current)
    return len(others)


def _new_secret() -> str:
    return secrets.token_urlsafe(48)


def _write_secrets(data_dir: Path, *lines: str) -> None:
    write_private(secret_file(data_dir), "".join(f"{line}\n" for line in lines))


def _read_secrets(data_dir: Path) -> list[str]:
    path = secret_file(data_dir)
    try:
        found = list(filter(None, map(str.strip, text_of(path).splitlines())))
    except FileNotFoundError:
        raise LaunchFailed(
            f"There is no secret in {data_dir}. The first `handforhand serve` there creates it."
        ) from None
    except (OSError, UnicodeError, UnusableSetting) as error:
        raise LaunchFailed(f"Cannot read {path}: {error}") from error
    if not found:
        raise LaunchFailed(f"{path} is empty. Put back a copy, or delete it and start again.")
    return found


def write_private(path: Path, text: str) -> None:
    """The file is whole or absent, and never readable by another user."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def new_aside(data_dir: Path, why: str) -> Path:
    """A directory for files that are out of use. Only the operator deletes it."""
    return Path(tempfile.mkdtemp(dir=data_dir, prefix=time.strftime(f"{why}-%Y-%m-%d-%H%M-")))


def _try_lock(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
