"""Opening and accepting an invitation. Each step of accepting can be repeated."""

import asyncio
from dataclasses import dataclass
from typing import Final
from weakref import WeakValueDictionary

from handforhand.engine.people import NameTaken
from handforhand.engine.profile import Profile
from handforhand.engine.refusals import NotNow
from handforhand.engine.text import LONGEST_NAME, require_line, require_name
from handforhand.gateway.invitations import names, newcomers
from handforhand.gateway.invitations.codes import Code, InvitationNotFound
from handforhand.gateway.invitations.join_links import Links
from handforhand.gateway.invitations.personal import PersonalLinks
from handforhand.gateway.invitations.venues import Venue, Venues
from handforhand.gateway.routing import Router
from handforhand.gateway.security.auth import Auth
from handforhand.gateway.security.overload import require_room
from handforhand.gateway.security.tokens import Grant
from handforhand.kinds import profiles
from handforhand.runtime.process.guest_lists import GuestList, change
from handforhand.runtime.rpc.failures import PermissionDenied, Relayed, is_our_fault
from handforhand.v1 import invitation_service_pb2 as pb
from handforhand.v1.auth_service_pb2 import ROLE_PLAYER
from handforhand.views import stages

MOST_APPLICANTS: Final = 200


class InvitationFull(NotNow):
    def __init__(self, most: int) -> None:
        super().__init__(f"this invitation has let in all that it may, {most:,}: ask the director")
        self.most = most


class GuestDeclined(PermissionDenied):
    def __init__(self) -> None:
        super().__init__("the director has not let this player in")


class TooManyApplicants(NotNow):
    def __init__(self) -> None:
        super().__init__(f"{MOST_APPLICANTS} wait for the director already: try again later")
        self.most = MOST_APPLICANTS


class DateNotOpen(NotNow):
    def __init__(self) -> None:
        super().__init__("that date takes no entries now: open the invitation again for the next")


@dataclass(frozen=True, slots=True)
class _Visit:
    host: str  # the event whose invitation it is
    guests: GuestList
    venue: Venue
    player: Grant | None  # none for a stranger with no key
    is_newcomer: bool  # so has no token yet
    profile: Profile


class Joining:
    def __init__(self, router: Router, auth: Auth, personal: PersonalLinks) -> None:
        self._node, self._auth, self._personal = router.node, auth, personal
        self._venues, self._links = Venues(router), Links(router.node, auth)
        self._turnstile = newcomers.Turnstile(router.node)
        # Only so that a crowd's changes to one list do not keep undoing each other.
        self._queues = WeakValueDictionary[str, asyncio.Lock]()

    async def open_invitation(
        self, request: pb.OpenInvitationRequest, grant: Grant
    ) -> pb.OpenInvitationResponse:
        code = Code.read(request.code)
        opening = self._personal.open if code.player else self._open
        return await self._venues.as_a_whole(await opening(code, request.device_key, grant))

    async def _open(self, code: Code, key: str, grant: Grant) -> pb.OpenInvitationResponse:
        visit = await self._visit(code, key, grant)
        guests, player = visit.guests, visit.player.subject if visit.player else ""
        invitee, applicant = await guests.invitee(player), await guests.applicant(player)
        told = visit.venue.described()
        told.approval_required = (
            await guests.invitation()
        ).approval_required and not invitee.admitted
        told.signed_in = not visit.is_newcomer
        told.display_name = visit.venue.name_there or visit.profile.name
        if visit.venue.name_there:
            told.state = pb.GUEST_STATE_ENTERED
        elif applicant:
            told.state, told.display_name = pb.GUEST_STATE_APPLIED, applicant.display_name
        elif invitee.decided and not invitee.admitted:
            told.state = pb.GUEST_STATE_DECLINED
        else:
            told.state = pb.GUEST_STATE_INVITED
        return told

    async def accept_invitation(
        self, request: pb.AcceptInvitationRequest, grant: Grant
    ) -> pb.AcceptInvitationResponse:
        require_line("request_id", request.request_id, LONGEST_NAME)
        if request.display_name:
            require_name("display_name", request.display_name)
        if (code := Code.read(request.code)).player:
            return await self._personal.accept(code, request, grant)
        visit = await self._visit(code, request.device_key, grant)
        venue, player = visit.venue, visit.player or newcomers.known_by(request.device_key)
        if not venue.id or request.expected_event_id not in ("", venue.id):
            raise DateNotOpen
        await self._auth.require_seat(venue.id, player)
        response = pb.AcceptInvitationResponse(event_id=venue.id, player_id=player.subject)
        name = venue.name_there or visit.profile.admit(request.display_name.strip())
        if not venue.name_there:
            require_room(self._node, grant)
            if visit.is_newcomer:
                require_name("display_name", name)
                self._turnstile.count(visit.host, grant)
            if not await self._let_in(visit, player, name or player.subject, request):
                response.state = pb.GUEST_STATE_APPLIED
                return response
        if visit.is_newcomer:
            await self._links.enrol(player, name)
        if player.is_guest and not player.event_id:
            response.token = await self._links.renewed(player)
        response.state = pb.GUEST_STATE_ENTERED
        return response

    async def _visit(self, code: Code, key: str, grant: Grant) -> _Visit:
        guests = GuestList(self._node.registry, code.event)
        if not (invitation := await guests.invitation()).revised:
            raise InvitationNotFound
        code.require_sealed(self._node, invitation.edition)
        if grant.role == ROLE_PLAYER:
            venue = await self._venues.find(code.event, grant.subject)
            # A token for another event may be in a director's hands, so it proves nothing here.
            if stages.covers(grant.event_id, venue.id, follows_on=True):
                return _Visit(code.event, guests, venue, grant, False, await self._profile(grant))
        if not key:
            venue = await self._venues.find(code.event)
            return _Visit(code.event, guests, venue, None, True, Profile())
        if await self._links.has_replaced(newcomer := newcomers.known_by(key)):
            raise newcomers.DeviceKeySpent
        venue = await self._venues.find(code.event, newcomer.subject)
        return _Visit(code.event, guests, venue, newcomer, True, await self._profile(newcomer))

    async def _profile(self, player: Grant) -> Profile:
        profile = await profiles.read(self._node, player.subject)
        profile.admit("")  # refuses one who is barred
        return profile

    async def _let_in(
        self, visit: _Visit, player: Grant, name: str, request: pb.AcceptInvitationRequest
    ) -> bool:
        """False if they are to wait for a director."""
        visit.venue.require_taking_entries()
        if name != (visit.profile.name or player.subject):
            await self._require_distinct(visit, player, name)
        was_invited = bool(player.event_id) or (await visit.guests.invitee(player.subject)).admitted
        if not (was_invited or await self._put_on_list(visit, player, name, request.chips)):
            return False
        try:
            await self._venues.enter(
                visit.venue.id, player, name, request.chips, request.request_id
            )
        except Relayed as refusal:
            if not (was_invited or is_our_fault(refusal)):
                await change(self._node.registry, visit.host, lambda g: g.remove(player.subject))
            raise
        return True

    async def _require_distinct(self, visit: _Visit, player: Grant, name: str) -> None:
        names.require_one_alphabet(name)
        waiting = (await visit.guests.invitation()).applicants
        others = await self._venues.others_at(visit.venue, player)
        others += [each.display_name for each in waiting if each.player_id != player.subject]
        outline = names.outline(name)
        if await visit.guests.is_anothers(outline, player.subject) or outline in map(
            names.outline, others
        ):
            raise NameTaken(name)

    async def _put_on_list(self, visit: _Visit, player: Grant, name: str, chips: int) -> bool:
        """False if it is as an applicant."""
        outline = names.outline(name)

        async def put(guests: GuestList) -> bool:
            invitation, invitee = await guests.invitation(), await guests.invitee(player.subject)
            if invitee.admitted or await guests.applicant(player.subject):
                return invitee.admitted
            if invitee.decided:
                raise GuestDeclined
            if invitation.guests >= invitation.max_guests:
                raise InvitationFull(invitation.max_guests)
            if visit.is_newcomer and await guests.is_anothers(outline, player.subject):
                raise NameTaken(name)
            if not invitation.approval_required:
                await guests.admit(player.subject, outline)
                return True
            if len(invitation.applicants) >= MOST_APPLICANTS:
                raise TooManyApplicants
            invitation.applicants.add(
                player_id=player.subject,
                display_name=name,
                token_id=player.id if visit.is_newcomer else "",
                event_id=visit.venue.id,
                chips=chips,
                created_at=self._node.clock.now(),
            )
            return False

        async with self._queues.setdefault(visit.host, asyncio.Lock()):
            return await change(self._node.registry, visit.host, put)
