"""From the text of a .phh or .phhs file to its records."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Final

import rtoml

from handforhand.engine.phh.refusals import Unreadable

_REQUIRED: Final = frozenset(
    {"variant", "antes", "blinds_or_straddles", "min_bet", "starting_stacks", "actions"}
)

_PIECE: Final = 10_000  # characters: about twenty hands


@dataclass(frozen=True, slots=True)
class Record:
    """One hand as it is written. Nothing in it has been checked."""

    name: str | None  # its table header, if it has one
    fields: Mapping[str, object]


def read(text: str) -> list[Record]:
    """The hands in the order written. The content tells one hand from many, not the file's name."""
    document = _parse(text)
    tables = [Record(name, table) for name, table in document.items() if isinstance(table, dict)]
    if not _REQUIRED.isdisjoint(document):
        return [Record(None, document), *filter(_is_a_hand, tables)]
    if not any(map(_is_a_hand, tables)):
        raise Unreadable("no hand found: a hand has fields such as variant and actions")
    return tables


def _is_a_hand(record: Record) -> bool:
    return not _REQUIRED.isdisjoint(record.fields)


def _parse(text: str) -> dict[str, object]:
    # Joined files have a byte order mark in the middle, and web pages have no-break spaces.
    text = text.replace("\ufeff", "").replace("\xa0", " ")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if (nul := text.find("\0")) >= 0:
        line = text.count("\n", 0, nul) + 1
        raise Unreadable(f"not plain text: line {line} has a NUL byte")
    try:
        return _parse_in_pieces(text) or rtoml.loads(text)
    except ValueError as error:
        raise Unreadable(f"not valid TOML: {error}{_line_at_fault(text, error)}") from None


def _parse_in_pieces(text: str) -> dict[str, object] | None:
    """Cut before table headers, which spares the parser most of its memory and much of its time.

    None if that may change the meaning: a cut inside a value leaves a piece that does not parse,
    and a cut inside a hand leaves two pieces that share a name.
    """
    document: dict[str, object] = {}
    start = 0
    while start < len(text):
        end = text.find("\n[", start + _PIECE) + 1 or len(text)
        try:
            piece = rtoml.loads(text[start:end])
        except ValueError:
            return None
        if not document.keys().isdisjoint(piece):
            return None
        document |= piece
        start = end
    return document


def _line_at_fault(text: str, error: ValueError) -> str:
    number = re.search(r"at line (\d+)", str(error))
    lines = text.split("\n")
    if not number or int(number[1]) > len(lines):
        return ""
    line = lines[int(number[1]) - 1].strip()
    return f": {line[:60]!r}" if line else ""
