"""An exported event: a line that names the format, and then its pages.

Each page is a gzip member of its own, which holds a length and an `ArchivePage`. So an archive is
written and read a page at a time, and a damaged byte fails its page's checksum.
"""

import gzip
import re
import zlib
from collections.abc import Iterator
from typing import IO, Final

from google.protobuf.message import DecodeError

from handforhand.engine.refusals import Malformed
from handforhand.engine.tournament.entry import Entry
from handforhand.records.codec import Codec
from handforhand.store.v1 import tournament_pb2
from handforhand.store.v1.archive_pb2 import ArchivePage

FORMAT: Final = 2
ENTRY: Final = Codec[Entry, tournament_pb2.Entry](Entry, tournament_pb2.Entry)

_FIRST_LINE: Final = re.compile(rb"handforhand archive ([1-9][0-9]{0,5})\n")
_LENGTH_BYTES: Final = 4
_LONGEST_PAGE: Final = 256 * 2**20


class UnreadableArchive(Malformed):
    pass


def encode(page: ArchivePage) -> bytes:
    body = page.SerializeToString()
    member = gzip.compress(len(body).to_bytes(_LENGTH_BYTES) + body, compresslevel=6, mtime=0)
    return member if page.token else b"handforhand archive %d\n" % FORMAT + member


def pages(file: IO[bytes], token: str = "") -> Iterator[ArchivePage]:
    """Those in `file`, which starts at the page that `token` names. It may stop after any."""
    if not token:
        _read_first_line(file)
    ended = False
    try:
        with gzip.GzipFile(fileobj=file, mode="rb") as unzipped:
            while prefix := unzipped.read(_LENGTH_BYTES):
                if int.from_bytes(prefix) > _LONGEST_PAGE:
                    raise UnreadableArchive("it is damaged: a page has an impossible length")
                page = ArchivePage.FromString(unzipped.read(int.from_bytes(prefix)))
                unzipped.peek(1)  # the checksum comes after the page
                if ended or page.token != token:
                    raise UnreadableArchive("a page of it is missing, repeated or out of order")
                token, ended = page.next_token, not page.next_token
                yield page
    except EOFError:
        raise UnreadableArchive("it is cut short: export it again") from None
    except (gzip.BadGzipFile, zlib.error, DecodeError) as error:
        raise UnreadableArchive(f"it is damaged: {error}") from None


def _read_first_line(file: IO[bytes]) -> None:
    line = file.readline(64)
    if not line:
        raise UnreadableArchive("it is empty")
    found = _FIRST_LINE.fullmatch(line)
    if found is None and b"handforhand archive" in line.replace(b"\0", b""):
        raise UnreadableArchive("it was changed as if it were text: copy it as a binary file")
    if found is None:
        raise UnreadableArchive("it is not an archive that `handforhand export` wrote")
    if int(found[1]) > FORMAT:
        raise UnreadableArchive(
            f"it is in format {int(found[1])}, and this version reads up to {FORMAT}: upgrade"
        )
