"""What the tournament service's groups of calls have in common."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from google.protobuf.message import Message

from handforhand.engine.chance import Chance
from handforhand.engine.tournament import flow, hands
from handforhand.engine.tournament.settings import Settings
from handforhand.engine.tournament.state import Tournament, Window
from handforhand.engine.units import Millis
from handforhand.internal.v1.internal_pb2 import Caller
from handforhand.runtime.journal.commits import Basis
from handforhand.runtime.journal.journals import Journals
from handforhand.runtime.process.node import Node
from handforhand.views import ids

T = TypeVar("T")
M = TypeVar("M", bound=Message)


@dataclass(frozen=True)
class Servicer:
    journals: Journals[Tournament]
    node: Node

    @property
    def chance(self) -> Chance:
        return self.node.chance

    async def _run(self, id: str, command: Callable[[Tournament, Millis], T]) -> T:
        return await self.journals.run(id, lambda t, now: self._flow(t, now, command))

    async def _run_upon(
        self, basis: Basis, id: str, command: Callable[[Tournament, Millis], T]
    ) -> T:
        return await self.journals.run_upon(basis, id, lambda t, now: self._flow(t, now, command))

    async def _answer(
        self,
        id: str,
        request: Message,
        caller: Caller,
        command: Callable[[Tournament, Millis], T],
        reply: Callable[[Tournament, T, Millis], M],
    ) -> M:
        """`reply` sees the tournament after the command and all that follows from it."""

        def run(t: Tournament, now: Millis) -> M:
            if getattr(request, "validate_only", False):
                t.draw_key = b""  # or a preview would tell of the next seat or envelope
            return reply(t, self._flow(t, now, command), now)

        return await self.journals.answer(id, request, caller, run)

    def _flow(self, t: Tournament, now: Millis, command: Callable[[Tournament, Millis], T]) -> T:
        flow.allow_for(t, self.node.replicas.halted_until(), now)
        return flow.run(t, now, self.chance, lambda: command(t, now), self._allowance(t, now))

    def _allowance(self, t: Tournament, now: Millis) -> Millis:
        """Never less than a stall of this service that is too short to count as an outage.

        After a replica is lost it has a limit too, so that one which keeps crashing holds nobody.
        """
        if not (t.busted or t.deal):
            return 0
        replicas, lately = self.node.replicas, now - hands.TIME_TO_REBUY
        if replicas.outage().until > lately:
            return hands.TIME_TO_REBUY
        return max(replicas.silent_after, replicas.allowance_since(lately))

    async def _completion_of(self, settings: Settings) -> Callable[[], Settings]:
        """From the event that it sends players on to. It may refuse, which a retry must not."""
        onward = settings.format.onward()
        if onward is None:
            return lambda: settings
        id = ids.checked("tournament_id", onward.target, "target_tournament_id")
        target, is_open = await self.journals.run(
            id, lambda t, _: (t.settings, Window.REGISTRATION not in t.closed)
        )
        return lambda: settings.format.leading_to(settings, target, is_open)
