"""Whom a server that is behind turns away, so that those who are playing can go on.

New entries wait until it has caught up. Spectators are held to a ceiling, which drops quickly while
it is behind and rises slowly afterwards, or they would all return and bring the trouble back.
"""

import math
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import Final, Protocol

import structlog
from prometheus_client import Metric

from handforhand.engine.units import SECOND, Millis
from handforhand.gateway.security.tokens import Grant
from handforhand.runtime.monitoring import metrics
from handforhand.runtime.process.lateness import ServerBusy
from handforhand.runtime.process.node import Node
from handforhand.v1.auth_service_pb2 import ROLE_OBSERVER, ROLE_PLAYER

CALM_FOR: Final[Millis] = 5 * SECOND  # before anybody new comes in
# A refusal costs as much as ten seconds of watching, so a shorter wait would save nothing.
SPECTATORS_WAIT_SECONDS: Final = (20, 55)

_JUST_NOW: Final[Millis] = 1500  # another process's report takes a while to arrive
_WATCHING: Final = ("WatchTable", "WatchTournament")
_LOOKUPS: Final = ("Get", "List")
_ENTERING: Final = ("Register", "SitDown")
# A guest who has a seat may need these to get back to it, and has no player's token until then.
_THE_WAY_BACK: Final = ("OpenInvitation", "AcceptInvitation")
_KEPT_IN_A_SECOND: Final = 0.8
_GROWTH_IN_A_SECOND: Final = 1.02
_ADDED_IN_A_SECOND: Final = 10

log = structlog.get_logger()


class Spectator(Protocol):
    def end_with(self, error: Exception) -> None: ...


def can_wait(grant: Grant) -> bool:
    """Staff are never turned away, whatever they do and on whoever's behalf."""
    return grant.role in (ROLE_PLAYER, ROLE_OBSERVER)


def require_room(node: Node, grant: Grant) -> None:
    if can_wait(grant) and node.replicas.lateness.was_behind_within(CALM_FOR):
        raise ServerBusy(node.chance, stretch=node.replicas.lateness.stretch)


class Overload:
    def __init__(
        self,
        node: Node,
        spectators: Callable[[], Sequence[Spectator]],
        lookups_turn: Callable[[], Awaitable[None]],
    ) -> None:
        """`spectators` gives the streams that watch and can wait, the oldest first."""
        self._node, self._spectators, self._lookups_turn = node, spectators, lookups_turn
        self._ceiling, self._watching = math.inf, 0
        self._all_back_at = -math.inf
        node.tasks.repeat(1, self._adjust)

    async def admit(self, method: str, grant: Grant) -> None:
        if method in _WATCHING:
            if can_wait(grant):
                self._admit_spectator()
        elif method in _ENTERING or (grant.role == ROLE_OBSERVER and method not in _THE_WAY_BACK):
            require_room(self._node, grant)
        if method.startswith(_LOOKUPS) and can_wait(grant):
            await self._lookups_turn()

    async def readings(self) -> Iterable[Metric]:
        return [metrics.OVERLOADED.of(self._ceiling < math.inf)]

    def _admit_spectator(self) -> None:
        if self._watching >= self._ceiling or self._was_behind_within(CALM_FOR):
            raise self._refusal()
        self._watching += 1

    def _was_behind_within(self, length: Millis) -> bool:
        return self._node.replicas.lateness.was_behind_within(length)

    def _refusal(self) -> ServerBusy:
        node = self._node
        refusal = ServerBusy(node.chance, SPECTATORS_WAIT_SECONDS, node.replicas.lateness.stretch)
        back_at = node.clock.elapsed() + refusal.retry_after_ms / SECOND
        self._all_back_at = max(self._all_back_at, back_at)
        return refusal

    async def _adjust(self) -> None:
        if self._was_behind_within(_JUST_NOW):
            if self._ceiling == math.inf:
                log.warning("overloaded: turning away spectators and new entries")
            spectators = self._spectators()
            self._ceiling = self._watching = int(len(spectators) * _KEPT_IN_A_SECOND)
            for spectator in spectators[self._watching :]:
                spectator.end_with(self._refusal())
        elif self._ceiling < math.inf and not self._was_behind_within(CALM_FOR):
            self._watching = len(self._spectators())
            self._ceiling = self._ceiling * _GROWTH_IN_A_SECOND + _ADDED_IN_A_SECOND
            if self._node.clock.elapsed() > self._all_back_at:
                self._ceiling = math.inf  # all who were waiting have come in
                log.info("no longer overloaded")
