"""A backup as a file: a gzipped tar of the store's files, under their names in a data directory."""

import gzip
import shutil
import tarfile
import zlib
from pathlib import Path
from typing import IO, Final, cast

from handforhand.launcher import disk
from handforhand.launcher.aof.manifest import FILES, MANIFEST, PART
from handforhand.launcher.data_dir import secret_file
from handforhand.launcher.disk import MB
from handforhand.launcher.failure import Damaged
from handforhand.launcher.history_file import HISTORY

_MOST_MEMBERS: Final = 1000
_MOST_HEADER_BYTES: Final = 64_000
_USUAL_HEADER_BYTES: Final = 4 * tarfile.BLOCKSIZE  # with extended attributes, and padding
_MOST_SMALL_BYTES: Final = MB
_DIRECTORIES: Final = (FILES, *FILES.parents)
_SECRET: Final = secret_file(Path())  # backups of 0.1.0 have one, which is not used again
_NOT_GZIP: Final = "it is not all gzip. If a download unpacked it to a .tar, gzip that again"


class NoBackup(Damaged):
    """The file itself cannot be unpacked."""


def pack(directory: Path, output: IO[bytes]) -> None:
    paths = [*sorted((directory / FILES).glob("appendonly.*")), *directory.glob(str(HISTORY))]
    with tarfile.open("", "w:gz", output, compresslevel=3) as backup:
        for path in paths:
            member = tarfile.TarInfo(str(path.relative_to(directory)))
            member.mode, member.size = 0o600, path.stat().st_size
            member.mtime = int(path.stat().st_mtime)
            with path.open("rb") as file:
                backup.addfile(member, file)
    output.flush()


def unpack(backup: IO[bytes], into: Path) -> None:
    """In a fixed amount of memory, and only to names of our own, whatever the file says."""
    try:
        with gzip.open(backup) as unzipped:
            _unpack(_Rationed(unzipped), into)
    except gzip.BadGzipFile as error:
        if str(error).startswith("Not a gzipped file"):
            raise NoBackup(_NOT_GZIP) from None
        raise NoBackup(str(error)) from None
    except (tarfile.TarError, EOFError, zlib.error, ValueError) as error:
        raise NoBackup(str(error)) from None
    except (LookupError, OverflowError):  # tarfile's, for some headers
        raise NoBackup("it has a header that cannot be read") from None


class _Rationed:
    """tarfile reads a header into memory, however long it claims to be."""

    def __init__(self, source: gzip.GzipFile) -> None:
        self._source, self.ration = source, _MOST_HEADER_BYTES

    def read(self, size: int) -> bytes:
        data = self._source.read(min(size, self.ration + 1))
        self.ration -= len(data)
        if self.ration < 0:
            raise ValueError("it has more headers or padding than a backup has")
        return data


def _unpack(source: _Rationed, into: Path) -> None:
    with tarfile.open(fileobj=cast(IO[bytes], source), mode="r|") as members:
        for count, member in enumerate(members, 1):
            if count > _MOST_MEMBERS:
                raise ValueError(f"it has more than {_MOST_MEMBERS:,} members")
            members.pax_headers, member.pax_headers = {}, {}  # or they add up
            size = max(member.size, 0) * member.isfile()
            source.ration = min(source.ration, _MOST_HEADER_BYTES) + size + _USUAL_HEADER_BYTES
            if not (member.isdir() and Path(member.name) in _DIRECTORIES):
                _write(members, member, into)
    source.ration = _MOST_SMALL_BYTES
    while source.read(_MOST_SMALL_BYTES):  # the checksum comes last
        pass


def _write(members: tarfile.TarFile, member: tarfile.TarInfo, into: Path) -> None:
    name = Path(member.name)
    is_small = name in (_SECRET, FILES / MANIFEST)
    is_ours = is_small or name == HISTORY or (name.parent == FILES and PART.fullmatch(name.name))
    is_plain = member.isfile() and not member.issparse() and member.size >= 0
    if not (is_ours and is_plain and (source := members.extractfile(member))):
        raise ValueError(f"it holds {member.name[:100]!r}, which is no file of a store")
    if (path := into / name).exists():
        raise ValueError(f"it holds {name} twice")
    if is_small and member.size > _MOST_SMALL_BYTES:
        raise ValueError(f"its {name} is larger than {disk.megabytes(_MOST_SMALL_BYTES)}")
    advice = "Free some space, or restore into a --data-dir on another disk."
    disk.require_room(into.parent, member.size + disk.LEAST_FREE, f"The backup's {name}", advice)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o600)
    with path.open("wb") as file:
        shutil.copyfileobj(source, file)
