"""What a director does with an event's invitation."""

from typing import Final

from handforhand.engine.refusals import EventOver, Missing, require_between
from handforhand.gateway.invitations import names, sharing
from handforhand.gateway.invitations.codes import Code
from handforhand.gateway.invitations.join_links import Links, require_address
from handforhand.gateway.invitations.newcomers import guest
from handforhand.gateway.invitations.venues import Venues
from handforhand.gateway.routing import Router
from handforhand.gateway.security.auth import Auth
from handforhand.gateway.security.tokens import Grant
from handforhand.runtime.process.guest_lists import GuestList, change
from handforhand.runtime.rpc.failures import Relayed, failure_of, is_our_fault
from handforhand.store.v1.links_pb2 import Applicant, Invitation
from handforhand.v1 import invitation_service_pb2 as pb
from handforhand.views import wire

USUAL_GUESTS: Final = 1000
MOST_GUESTS: Final = 10_000


class GuestNotFound(Missing):
    def __init__(self, player: str) -> None:
        super().__init__(f"{player!r} has not asked to come by this event's invitation")


class Hosting:
    def __init__(self, router: Router, auth: Auth) -> None:
        self._node, self._registry = router.node, router.node.registry
        self._venues, self._links = Venues(router), Links(router.node, auth)

    async def issue_invitation(
        self, request: pb.IssueInvitationRequest, grant: Grant
    ) -> pb.IssueInvitationResponse:
        event = await self._open_event(request.event_id)
        require_between("max_guests", request.max_guests, 0, MOST_GUESTS)
        terms = [name for name in ("max_guests", "approval_required") if request.HasField(name)]
        if terms or not (await GuestList(self._registry, event).invitation()).revised:
            said = " ".join(f"{name}={getattr(request, name)}".lower() for name in terms)
            number = await self._venues.record(
                event, grant, request.request_id, "change_invitation", said
            )

            async def revise(guests: GuestList) -> None:
                invitation = await _made(guests, number)
                if terms and number >= invitation.revised:
                    invitation.revised = number
                    for name in terms:
                        setattr(invitation, name, getattr(request, name))

            await change(self._registry, event, revise)
        return pb.IssueInvitationResponse(invitation=await self._shown(event))

    async def get_invitation(
        self, request: pb.GetInvitationRequest, grant: Grant
    ) -> pb.GetInvitationResponse:
        try:
            await self._venues.require_not_over(request.event_id)
        except EventOver:
            return pb.GetInvitationResponse()
        return pb.GetInvitationResponse(invitation=await self._shown(request.event_id))

    async def replace_invitation(
        self, request: pb.ReplaceInvitationRequest, grant: Grant
    ) -> pb.ReplaceInvitationResponse:
        event = await self._open_event(request.event_id)
        number = await self._venues.record(event, grant, request.request_id, "replace_invitation")

        async def replace(guests: GuestList) -> None:
            invitation = await _made(guests, number)
            if number > invitation.edition:
                invitation.edition = number
                invitation.ClearField("applicants")

        await change(self._registry, event, replace)
        return pb.ReplaceInvitationResponse(invitation=await self._shown(event))

    async def approve_guest(
        self, request: pb.ApproveGuestRequest, grant: Grant
    ) -> pb.ApproveGuestResponse:
        event, player, response = request.event_id, request.player_id, pb.ApproveGuestResponse()
        number = await self._record_decision(request, grant, "approve_guest")
        # They are entered first: until they are off the list of applicants, a retry does it all.
        before = GuestList(self._registry, event)
        if number > (await before.invitee(player)).decided and (
            asked := await before.applicant(player)
        ):
            try:
                await self._enter(asked)
            except Relayed as refusal:
                if is_our_fault(refusal):
                    raise
                response.failure.CopyFrom(failure_of(refusal))

        async def approve(guests: GuestList) -> None:
            invitee, applicant = await guests.invitee(player), await guests.applicant(player)
            if number > invitee.decided:
                invitee.decided = number
                if not invitee.admitted:
                    await guests.admit(
                        player, names.outline(applicant.display_name) if applicant else ""
                    )

        await change(self._registry, event, approve)
        response.invitation.MergeFrom(await self._shown(event) or pb.Invitation())
        return response

    async def decline_guest(
        self, request: pb.DeclineGuestRequest, grant: Grant
    ) -> pb.DeclineGuestResponse:
        number = await self._record_decision(request, grant, "decline_guest")

        async def decline(guests: GuestList) -> None:
            invitee = await guests.invitee(request.player_id)
            if number > invitee.decided:
                invitee.decided = number
                await guests.remove(request.player_id)

        await change(self._registry, request.event_id, decline)
        return pb.DeclineGuestResponse(invitation=await self._shown(request.event_id))

    async def _open_event(self, event: str) -> str:
        require_address(self._node)
        await self._venues.require_not_over(event)
        return event

    async def _record_decision(
        self, request: pb.ApproveGuestRequest | pb.DeclineGuestRequest, grant: Grant, command: str
    ) -> int:
        event, player = await self._open_event(request.event_id), request.player_id
        guests = GuestList(self._registry, event)
        if not (await guests.applicant(player) or (await guests.invitee(player)).ByteSize()):
            raise GuestNotFound(player)
        return await self._venues.record(event, grant, request.request_id, command, player)

    async def _enter(self, asked: Applicant) -> None:
        player = guest(asked.player_id, asked.token_id)
        if asked.token_id:
            await self._links.enrol(player, asked.display_name)
        request_id = f"approved {asked.created_at}"
        await self._venues.enter(
            asked.event_id, player, asked.display_name, asked.chips, request_id
        )

    async def _shown(self, event: str) -> pb.Invitation | None:
        stored = await GuestList(self._registry, event).invitation()
        if not stored.revised:
            return None
        shown = pb.Invitation(
            event_id=event,
            code=str(Code.make(self._node, event, stored.edition)),
            max_guests=stored.max_guests,
            approval_required=stored.approval_required,
            guests=stored.guests,
        )
        for each in stored.applicants:
            shown.applicants.add(
                player_id=each.player_id,
                display_name=each.display_name,
                newcomer=bool(each.token_id),
                create_time=wire.timestamp(each.created_at),
            )
        await sharing.fill_in(shown, self._node, f"invite/{shown.code}")
        return shown


async def _made(guests: GuestList, directive: int) -> Invitation:
    invitation = await guests.invitation()
    if not invitation.revised:
        invitation.revised, invitation.max_guests = directive, USUAL_GUESTS
    return invitation
