"""A join link's seat in an event is at one device at a time: the last to ask for it afresh.

Redis has each link's device, and a count of the takeovers in the event. A gateway looks at its own
streams again only when that count has changed.

Any player's stream ends too when a personal link takes their seat.

Apart from that, digests of a player's last few browsers are kept for a while, for a review.
"""

import asyncio
import secrets
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Final, TypeAlias

from handforhand.engine.refusals import NotNow
from handforhand.engine.text import LONGEST_NAME, require_line
from handforhand.engine.units import HOUR, Millis, PlayerId
from handforhand.gateway.security.auth import Auth, SeatReassigned
from handforhand.gateway.security.tokens import Grant
from handforhand.runtime.process.guest_lists import digest
from handforhand.runtime.process.node import Node
from handforhand.v1.play_service_pb2 import FollowRequest

End: TypeAlias = Callable[[Exception], None]  # ends one stream

_LOOK_SECONDS: Final = 0.5
_AT_ONCE: Final = 500
_BROWSERS_KEPT_FOR: Final[Millis] = 30 * 24 * HOUR


class SeatTakenOver(NotNow):
    def __init__(self) -> None:
        super().__init__("this join link was opened on another device, which now has the seat")


@dataclass(slots=True, eq=False)
class _Holder:
    grant: Grant
    end: End
    device: str = ""  # once a link has claimed the seat
    takeovers: int = 0  # when it was last known to have it


class Devices:
    def __init__(self, node: Node, auth: Auth) -> None:
        self._registry, self._clock, self._auth = node.registry, node.clock, auth
        self._revocations = auth.revocations  # when the seats were last looked at
        self._holders: dict[str, dict[End, _Holder]] = {}  # by event
        self._linked: set[str] = set()  # those of the events in which a link has claimed a seat
        node.tasks.repeat(_LOOK_SECONDS, self._look)

    async def seat(self, join: FollowRequest, grant: Grant, end: End) -> None:
        """`end` is called if another device takes over. Even if this fails, `leave` must follow."""
        holder = self._holders.setdefault(join.event_id, {})[end] = _Holder(grant, end)
        await self._auth.require_seat(join.event_id, grant)
        if grant.is_link:
            await self._claim(join, holder)
        if join.browser_id and not join.cursor:  # one that resumes has been noted
            await self._note_browser(grant.subject, join.browser_id)

    def leave(self, event: str, end: End) -> None:
        holders = self._holders.get(event, {})
        if holders.pop(end, None) and not holders:
            del self._holders[event]
            self._linked.discard(event)

    async def _claim(self, join: FollowRequest, holder: _Holder) -> None:
        require_line("device_id", join.device_id, LONGEST_NAME)
        device, resumes = (
            join.device_id or secrets.token_hex(8),
            bool(join.cursor and join.device_id),
        )
        takeovers = await self._registry.claim_seat(join.event_id, holder.grant.id, device, resumes)
        if takeovers is None:
            raise SeatTakenOver
        holder.device, holder.takeovers = device, takeovers
        self._linked.add(join.event_id)

    async def _note_browser(self, player: PlayerId, browser: str) -> None:
        require_line("browser_id", browser, LONGEST_NAME)
        now = self._clock.steady()
        await self._registry.note_browser(
            digest(player), digest(browser), now, now - _BROWSERS_KEPT_FOR
        )

    async def _look(self) -> None:
        if (revocations := self._auth.revocations) != self._revocations:
            for event in list(filter(self._auth.has_reassigned_seats, self._holders)):
                await self._end_the_reassigned(event)
            self._revocations = revocations
        await asyncio.gather(*map(self._look_in, sorted(self._linked)))

    async def _end_the_reassigned(self, event: str) -> None:
        async def check(holder: _Holder) -> None:
            try:
                await self._auth.require_seat(event, holder.grant)
            except SeatReassigned as refusal:
                holder.end(refusal)

        holders = list(self._holders.get(event, {}).values())
        for start in range(0, len(holders), _AT_ONCE):
            await asyncio.gather(*map(check, holders[start : start + _AT_ONCE]))

    async def _look_in(self, event: str) -> None:
        takeovers = await self._registry.takeovers(event)
        holders = self._holders.get(event, {}).values()
        unsure = [each for each in holders if each.device and each.takeovers != takeovers]
        for start in range(0, len(unsure), _AT_ONCE):
            some = unsure[start : start + _AT_ONCE]
            devices = await self._registry.devices(event, [holder.grant.id for holder in some])
            for holder, device in zip(some, devices, strict=True):
                holder.takeovers = takeovers
                if device not in (holder.device, None):
                    holder.end(SeatTakenOver())


async def sharers(node: Node, players: Sequence[PlayerId]) -> list[list[PlayerId]]:
    """For each browser that several of them have used, who."""
    since, users = node.clock.steady() - _BROWSERS_KEPT_FOR, defaultdict(list)
    for start in range(0, len(players), _AT_ONCE):
        some = players[start : start + _AT_ONCE]
        used = await asyncio.gather(*(node.registry.browsers(digest(id), since) for id in some))
        for player, browsers in zip(some, used, strict=True):
            for browser in browsers:
                users[browser].append(player)
    return [some for some in users.values() if len(some) > 1]
