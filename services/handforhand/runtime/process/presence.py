"""Which of a tournament's seated players are connected. Each gateway reports its own, by name.

Mere counts would not do: a player who has moved to another gateway is, for a while, at both.
"""

from collections.abc import Collection
from typing import Final

from handforhand.engine.units import SECOND, Millis
from handforhand.runtime.process.node import Node

REPORT_SECONDS: Final = 2

_STALE_AFTER: Final[Millis] = 5 * SECOND  # as when a gateway has died
_STALE_IN_AN_OVERLOAD: Final[Millis] = 25 * SECOND  # or a late report would pause the tournament


async def report(node: Node, tournament: str, here: Collection[str], gone: Collection[str]) -> None:
    await node.registry.report_players(tournament, here, gone, node.clock.steady())


async def connected(node: Node, tournament: str) -> int:
    stale_after = _STALE_IN_AN_OVERLOAD if node.replicas.lateness.patience() else _STALE_AFTER
    return await node.registry.count_players(tournament, node.clock.steady() - stale_after)
