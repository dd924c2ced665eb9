"""What guest lists mean for a player's other calls."""

from dataclasses import dataclass, replace
from typing import Final

from google.protobuf.message import Message

from handforhand.gateway.routing import Router
from handforhand.gateway.security import earlier_hands
from handforhand.gateway.security.auth import Auth, SeatReassigned
from handforhand.gateway.security.permissions import RULES
from handforhand.gateway.security.tokens import Grant
from handforhand.runtime.process.guest_lists import GuestList
from handforhand.runtime.rpc.failures import PermissionDenied
from handforhand.runtime.rpc.methods import Method
from handforhand.v1.auth_service_pb2 import ROLE_OBSERVER, ROLE_PLAYER
from handforhand.views import ids

_WAYS_IN: Final = ("Register", "SitDown")


class NotInvited(PermissionDenied):
    def __init__(self) -> None:
        super().__init__(
            "this player came by an invitation, and needs this event's own to enter it"
        )


@dataclass(frozen=True)
class Doorkeeper:
    router: Router
    auth: Auth

    async def vet(self, method: Method, request: Message, grant: Grant) -> Grant:
        """The rights with which a unary call goes on, once its rule of access has allowed it."""
        field, id = ids.named_in(request)
        if grant.role != ROLE_PLAYER or not (event := ids.event_of(id)):
            return grant
        try:
            await self.auth.require_seat(event, grant)
        except SeatReassigned:
            if ROLE_OBSERVER not in RULES[method.name].roles:
                raise
            return replace(grant, role=ROLE_OBSERVER)
        if field == "hand_id":
            return earlier_hands.viewer_of(id, grant)
        if method.name not in _WAYS_IN or not grant.is_guest or grant.event_id:
            return grant
        if not await self._is_invited(event, grant.subject):
            raise NotInvited
        return replace(grant, event_id=event)

    async def _is_invited(self, event: str, player: str) -> bool:
        registry = self.router.node.registry
        guests = GuestList(registry, event)
        invitee = await guests.invitee(player)
        if invitee.admitted or (await guests.personal_link(player)).used:
            return True
        if invitee.decided or not ids.is_tournament(event):
            return False
        seen = (await self.router.snapshot(event, player)).snapshot
        if (whole := seen.tournament.stage.whole_event_id) not in ("", event):
            if await self._is_invited(whole, player):
                return True
            invitee = await GuestList(registry, whole).invitee(player)
        elif recurrence := seen.tournament.recurrence_id:
            invitee = await GuestList(registry, recurrence).invitee(player)
        return invitee.admitted or (seen.HasField("entry") and not invitee.decided)
