"""A roster of players, from a file."""

from collections.abc import Iterator, Sequence
from typing import BinaryIO, Final, TypeVar

from handforhand.cli.printing import fail, warn
from handforhand.cli.remote.calling.desk import Desk
from handforhand.sheets.rosters import text_of
from handforhand.v1.game_pb2 import Player
from handforhand.v1.planning_service_pb2 import ReadRosterRequest

T = TypeVar("T")

HELP: Final = (
    "A CSV or text file with a name, or an id and a name, on each line; - is standard input."
)

_MOST_BYTES: Final = 1_000_000


async def read(desk: Desk, file: BinaryIO) -> Sequence[Player]:
    content = file.read(_MOST_BYTES + 1)
    if len(content) > _MOST_BYTES:
        fail(f"a roster is CSV or text of up to {_MOST_BYTES:,} bytes: save it as that")
    request = ReadRosterRequest(text=text_of(content))
    listed = await desk.client.planning.ReadRoster(request)
    for warning in listed.warnings:
        warn(warning)
    return listed.players


def in_batches(players: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (players[start : start + size] for start in range(0, len(players), size))
