"""Where a client is in a stream. To clients it is opaque."""

from functools import lru_cache
from typing import NamedTuple

from handforhand.engine.refusals import InvalidField
from handforhand.runtime.journal.commits import START, Position


@lru_cache(maxsize=256)  # a whole table is sent the same one
def as_field(journal: str, position: Position, table: int, table_position: Position) -> bytes:
    """A cursor as the first field of any stream's response."""
    text = f"{journal}.{position}.{table}.{table_position}".encode()
    return b"\x0a%c%b" % (len(text), text)  # of under 128 bytes


class Cursor(NamedTuple):
    journal: str
    position: Position
    table: int = 0  # on a player's stream in a tournament: the table that it follows too
    table_position: Position = START

    @classmethod
    def parse(cls, text: str, journal: str) -> "Cursor":
        try:
            named, position, table, table_position = text.split(".")
            cursor = cls(
                named, Position.parse(position), int(table), Position.parse(table_position)
            )
        except ValueError:
            cursor = None
        if cursor is None or cursor.journal != journal or not 0 <= cursor.table < 10**9:
            raise InvalidField("cursor", "is not one that this stream gave")
        return cursor
