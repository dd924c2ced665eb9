"""Finding a player of whom only the digest is known, as when an erasure is made again."""

from collections.abc import AsyncGenerator, Iterable
from contextlib import aclosing
from functools import partial
from typing import Final

from handforhand.engine.units import PlayerId
from handforhand.history.copying import in_pieces
from handforhand.history.queries import Sql
from handforhand.kinds import KINDS, profiles
from handforhand.runtime.journal import directories, rebuilding
from handforhand.runtime.journal.collections import LEDGER
from handforhand.runtime.process.node import Node
from handforhand.store.v1.books_pb2 import DatedLine

_PAGE: Final = 500


async def player_of(node: Node, profile: str) -> PlayerId:
    """Empty if they have no link, entry or ledger line."""
    async with aclosing(_everyone(node)) as everyone:
        async for some in everyone:
            for player in some:
                if profiles.id_of(player) == profile:
                    return player
    return ""


async def _everyone(node: Node) -> AsyncGenerator[Iterable[PlayerId], None]:
    """Redis comes first, since what it has may move to the database."""
    cursor = None
    while cursor != 0:
        links, cursor = await node.registry.links(cursor or 0)
        yield links
    for kind in (kind for kind in KINDS if kind.is_game):
        for line in await node.live.lines(kind.directory, "", directories.ALL):
            event = directories.split(line)[1]
            state = (await rebuilding.load_and_mend(node.store, event, kind)).state
            yield map(directories.entrant_of, kind.traces(event, state).directories)
            for numbers in in_pieces(await node.live.numbers(event, LEDGER)):
                lines = filter(None, await node.live.numbered(event, LEDGER, numbers))
                yield [DatedLine.FromString(each).line.player for each in lines]
    if await node.database.is_in_use():
        after = ""
        while page := await node.database.run(partial(Sql.players, after=after, most=_PAGE)):
            yield page
            after = sorted(page)[:_PAGE][-1]
