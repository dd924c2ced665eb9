"""An exported event: a line that names the format, and then its pages.

Each page is a gzip member of its own, which holds a length and an `ArchivePage`. So an archive is
written and read a page at a time, and a damaged byte fails its page's checksum. Each page is
signed, with its place among the others.

What it unpacks to is bounded by its size, so a small file cannot take much memory or time.
"""

import gzip
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Final, cast

from google.protobuf.message import DecodeError

from handforhand.engine.refusals import Malformed
from handforhand.engine.tournament.entry import Entry
from handforhand.records import audit_trail, signatures
from handforhand.records.codec import Codec
from handforhand.store.v1 import tournament_pb2
from handforhand.store.v1.archive_pb2 import ArchivePage

FORMAT: Final = 2
ENTRY: Final = Codec[Entry, tournament_pb2.Entry](Entry, tournament_pb2.Entry)

LONGEST_PAGE: Final = 256 * 2**20
MOST_EXPANSION: Final = 40
FREE_BYTES: Final = 2**20  # unpacked, however small the file

_FIRST_LINE: Final = re.compile(rb"handforhand archive ([1-9][0-9]{0,5})\n")
_LENGTH_BYTES: Final = 4
_SIGNATURE_FIELD: Final = 66  # bytes, with its tag and its length
_BLOCK: Final = 2**18
_EMPTY_CHAPTER: Final = 32  # it takes as long to audit as this many bytes
_GZIP: Final = 31


class UnreadableArchive(Malformed):
    pass


class _Metered:
    """A file, of which each byte that is read pays for so many to be unpacked."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._credit, self._fruitless = file, FREE_BYTES, 0

    def read(self, size: int) -> bytes:
        packed = self._file.read(size)
        self._credit += MOST_EXPANSION * len(packed)
        self._fruitless += len(packed)
        if self._fruitless > FREE_BYTES:  # gzip would skip zeros without end
            raise UnreadableArchive("it is damaged: a long stretch of it holds nothing")
        return packed

    def spend(self, unpacked: int) -> None:
        self._credit, self._fruitless = self._credit - unpacked, 0
        if self._credit < 0:
            raise UnreadableArchive(
                f"it unpacks to over {MOST_EXPANSION} times its size: export it again"
            )


def encode(page: ArchivePage, key: signatures.SigningKey | None = None) -> bytes:
    body = page.SerializeToString()
    if key:
        body += ArchivePage(public_key=key.public).SerializeToString()
        body += ArchivePage(signature=key.sign(signatures.PAGE, body)).SerializeToString()
    framed, unpacked = len(body).to_bytes(_LENGTH_BYTES) + body, len(body) + sum(_further(page))
    member = gzip.compress(framed, compresslevel=6, mtime=0)
    if 2 * unpacked > MOST_EXPANSION * len(member):  # such as one long reason, again and again
        packer = zlib.compressobj(wbits=_GZIP, strategy=zlib.Z_HUFFMAN_ONLY)
        member = packer.compress(framed) + packer.flush()
    return member if page.token else b"handforhand archive %d\n" % FORMAT + member


def pages(file: IO[bytes], token: str = "") -> Iterator[ArchivePage]:
    """Those in `file`, which starts at the page that `token` names. It may stop after any."""
    if not token:
        _read_first_line(file)
    ended, metered = False, _Metered(file)
    try:
        with gzip.GzipFile(fileobj=cast(IO[bytes], metered), mode="rb") as unzipped:
            while prefix := unzipped.read(_LENGTH_BYTES):
                body = _body(unzipped, int.from_bytes(prefix), metered)
                page = ArchivePage.FromString(body)
                unzipped.peek(1)  # the checksum comes after the page
                _check_signature(page, body)
                for size in _further(page):
                    metered.spend(size)
                if ended or page.token != token:
                    raise UnreadableArchive("a page of it is missing, repeated or out of order")
                token, ended = page.next_token, not page.next_token
                yield page
    except EOFError:
        raise UnreadableArchive("it is cut short: export it again") from None
    except (gzip.BadGzipFile, zlib.error, DecodeError) as error:
        raise UnreadableArchive(f"it is damaged: {error}") from None


def _body(unzipped: gzip.GzipFile, length: int, metered: _Metered) -> bytes:
    if length > LONGEST_PAGE:
        raise UnreadableArchive(f"it is damaged: a page is over {LONGEST_PAGE // 2**20} MiB")
    blocks = []
    while length and (block := unzipped.read(min(length, _BLOCK))):
        metered.spend(len(block))
        blocks.append(block)
        length -= len(block)
    return b"".join(blocks)


def _check_signature(page: ArchivePage, body: bytes) -> None:
    signed = memoryview(body)[:-_SIGNATURE_FIELD]
    if (page.public_key or page.signature) and not signatures.holds(
        page.public_key, page.signature, signatures.PAGE, signed
    ):
        raise UnreadableArchive("a page of it was changed after it was signed")


def _further(page: ArchivePage) -> Iterator[int]:
    """What it costs beyond its bytes: each chapter, and each hand as often as it is counted."""
    yield _EMPTY_CHAPTER * len(page.chapters)
    stored = {(hand.key.table, hand.key.hand): hand.history for hand in page.hands}
    for chapter in page.chapters:
        for key in chapter.hands:
            with suppress(KeyError, zlib.error):  # the audit reports these
                hand = stored[key.table, key.hand]
                yield max(len(hand), len(audit_trail.inflated(hand)))


def _read_first_line(file: IO[bytes]) -> None:
    line = file.readline(64)
    if not line:
        raise UnreadableArchive("it is empty")
    if line.startswith((b"\x1f\x8b", b"PK\x03\x04")):
        raise UnreadableArchive("it is a gzip or zip file: if it holds an archive, unpack it first")
    found = _FIRST_LINE.fullmatch(line)
    if found is None and b"handforhand archive" in line.replace(b"\0", b""):
        raise UnreadableArchive("it was changed as if it were text: copy it as a binary file")
    if found is None:
        raise UnreadableArchive("it is not an archive that `handforhand export` wrote")
    if int(found[1]) > FORMAT:
        raise UnreadableArchive(
            f"it is in format {int(found[1])}, and this version reads up to {FORMAT}: upgrade"
        )
