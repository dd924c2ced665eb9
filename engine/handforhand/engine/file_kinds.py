"""Files that are handed in by mistake where plain text is wanted."""

from collections.abc import Callable
from typing import Final

_BY_FIRST_BYTES: Final = {
    b"\x1f\x8b": "it is compressed with gzip: unpack it first",
    b"PK\x03\x04": "it is a zip or an Office file: unpack it, or save it as plain text",
    b"\xd0\xcf\x11\xe0": "it is an Office file: save it as plain text",
    b"{\\rtf": "it is rich text: save it as plain text",
    b"%PDF": "it is a PDF, and not plain text",
    b"handforhand archive": "it is an archive: `handforhand audit` checks those",
}


def require_plain(content: bytes, refusal: Callable[[str], Exception]) -> None:
    for first_bytes, cause in _BY_FIRST_BYTES.items():
        if content.startswith(first_bytes):
            raise refusal(cause)
