"""Copying a data directory, whether or not its server is running.

Valkey only ever appends to the files that its manifest names, and replaces the manifest whole. So
those files, opened under one manifest and each cut at any length that it has had, are what a crash
at some moment would have left. Valkey drops a half-written last commit when it loads them.
"""

import gzip
import io
import os
import re
import shutil
import tarfile
import tempfile
import zlib
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Final

from handforhand.launcher.data_dir import claim, read_secret, secret_file
from handforhand.launcher.failure import LaunchFailed

_FILES: Final = Path("valkey", "appendonlydir")
_MANIFEST: Final = _FILES / "appendonly.aof.manifest"
_SECRET: Final = secret_file(Path())
_DATA_FILE: Final = re.compile(rf"{_FILES}/appendonly\.aof\.[\w.]+")
_MOST_TRIES: Final = 20


def back_up(data_dir: Path, output: IO[bytes]) -> None:
    read_secret(data_dir)
    if not (data_dir / _MANIFEST).exists():
        raise LaunchFailed(f"{data_dir} has no games of its own: back up your Redis instead.")
    with ExitStack() as held:
        files = _open_together(data_dir, held)
        with tarfile.open("", "w:gz", output, compresslevel=3) as backup:
            for name, file in files.items():
                member = tarfile.TarInfo(str(name))
                member.mode, member.size = 0o600, file.seek(0, os.SEEK_END)
                file.seek(0)
                backup.addfile(member, file)
    output.flush()


def back_up_to_file(data_dir: Path, output: Path) -> None:
    """The file is whole or absent, and never readable by another user."""
    with tempfile.TemporaryDirectory(dir=output.parent, prefix=".") as scratch:
        draft = Path(scratch, "draft")
        draft.touch(0o600)
        with draft.open("wb") as file:
            back_up(data_dir, file)
            os.fsync(file.fileno())
        draft.replace(output)


def restore(backup: IO[bytes], called: str, data_dir: Path) -> None:
    with claim(data_dir), tempfile.TemporaryDirectory(dir=data_dir) as scratch:
        if (data_dir / _FILES.parent).exists():
            raise LaunchFailed(f"{data_dir} already has games: restore into a new --data-dir.")
        unpacked = Path(scratch)
        try:
            _unpack(backup, unpacked)
        except (tarfile.TarError, gzip.BadGzipFile, EOFError, zlib.error, ValueError) as error:
            raise LaunchFailed(f"{called} is damaged, or is not a backup: {error}.") from None
        for name in _SECRET, _FILES.parent:
            (unpacked / name).replace(data_dir / name)


def _open_together(data_dir: Path, held: ExitStack) -> dict[Path, IO[bytes]]:
    """An open file outlasts a rewrite that deletes it."""
    for _ in range(_MOST_TRIES):
        manifest = (data_dir / _MANIFEST).read_bytes()
        try:
            files: dict[Path, IO[bytes]] = {
                name: held.enter_context((data_dir / name).open("rb"))
                for name in (_SECRET, *_named_in(manifest))
            }
        except FileNotFoundError:
            continue
        if manifest == (data_dir / _MANIFEST).read_bytes():
            return files | {_MANIFEST: io.BytesIO(manifest)}
    raise LaunchFailed(f"The files in {data_dir / _FILES} do not match their manifest.")


def _named_in(manifest: bytes) -> list[Path]:
    """Without those of type h, which a rewrite has replaced."""
    lines = re.findall(r"^file (\S+) .*\btype [bi]\b", manifest.decode(), re.MULTILINE)
    return [_FILES / name for name in lines]


def _unpack(backup: IO[bytes], into: Path) -> None:
    (into / _FILES).mkdir(parents=True)
    (into / _FILES.parent).chmod(0o700)
    with gzip.open(backup) as unzipped, tarfile.open(fileobj=unzipped, mode="r|") as members:
        for member in members:
            ours = member.name == str(_SECRET) or _DATA_FILE.fullmatch(member.name)
            source = members.extractfile(member) if ours and member.isfile() else None
            if source is None:
                raise ValueError(f"it holds {member.name!r}")
            (into / member.name).touch(0o600)
            with (into / member.name).open("wb") as file:
                shutil.copyfileobj(source, file)
        unzipped.read()  # the checksum comes last
    manifest = (into / _MANIFEST).read_bytes() if (into / _MANIFEST).exists() else b""
    for name in _SECRET, _MANIFEST, *_named_in(manifest):
        if not (into / name).exists():
            raise ValueError(f"it lacks {name}")
