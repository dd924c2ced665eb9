"""Personal links. Nothing is stored of one until it is accepted or reissued."""

from dataclasses import replace
from typing import Final

from handforhand.engine.refusals import InvalidField, NotNow
from handforhand.engine.text import require_name
from handforhand.engine.tournament.formats.stages import LAST
from handforhand.gateway.invitations import newcomers, sharing
from handforhand.gateway.invitations.codes import Code
from handforhand.gateway.invitations.join_links import require_address
from handforhand.gateway.invitations.venues import Venues, is_recurrence
from handforhand.gateway.routing import Router
from handforhand.gateway.security import earlier_hands, tokens
from handforhand.gateway.security.access import WrongEvent
from handforhand.gateway.security.auth import Auth
from handforhand.gateway.security.overload import require_room
from handforhand.gateway.security.tokens import Grant, Signer
from handforhand.kinds import profiles
from handforhand.runtime.process.guest_lists import GuestList, change, digest
from handforhand.store.v1.links_pb2 import PersonalLink
from handforhand.v1 import invitation_service_pb2 as pb
from handforhand.v1.auth_service_pb2 import ROLE_PLAYER
from handforhand.views import ids, stages

_MOST_PLAYERS: Final = 500


class PersonalLinkUsed(NotNow):
    def __init__(self) -> None:
        super().__init__(
            "this personal link has been used, and works only once: if that was not you, "
            "ask the director to reissue it"
        )


class PersonalLinks:
    def __init__(self, router: Router, auth: Auth) -> None:
        self._node, self._auth, self._venues = router.node, auth, Venues(router)

    async def issue_personal_links(
        self, request: pb.IssuePersonalLinksRequest, grant: Grant
    ) -> pb.IssuePersonalLinksResponse:
        event, players = request.event_id, request.player_ids
        if not 1 <= len(players) <= _MOST_PLAYERS:
            problem = f"must number from 1 to {_MOST_PLAYERS}, not {len(players):,}"
            raise InvalidField("player_ids", problem)
        for n, player in enumerate(players):
            require_name(f"player_ids[{n}]", player)
        only = players[0] if len(players) == 1 else ""
        whole, _ = await self._record(request, grant, "issue_personal_links", only)
        links = [await self._shown(event, whole, each, bool(only)) for each in players]
        return pb.IssuePersonalLinksResponse(links=links)

    async def reissue_personal_link(
        self, request: pb.ReissuePersonalLinkRequest, grant: Grant
    ) -> pb.ReissuePersonalLinkResponse:
        event, player = request.event_id, request.player_id
        whole, number = await self._record(request, grant, "reissue_personal_link", player)

        async def reissue(guests: GuestList) -> None:
            link = await guests.personal_link(player)
            if number > link.edition:
                if link.token_id:  # first, since the list that names it does not outlast the event
                    await self._auth.revoke(link.token_id)
                link.CopyFrom(PersonalLink(edition=number, exclusive=True))

        await change(self._node.registry, whole, reissue)
        await self._auth.note_reassigned_seat(whole)
        return pb.ReissuePersonalLinkResponse(link=await self._shown(event, whole, player))

    async def open(self, code: Code, key: str, grant: Grant) -> pb.OpenInvitationResponse:
        link = await self._link_of(code)
        token_id = self._token_id(code, link, key, grant)
        venue = await self._venues.find(code.event, code.player)
        name = (await profiles.read(self._node, code.player)).admit("")
        told = venue.described()
        told.personal, told.display_name = True, venue.name_there or name
        told.signed_in = link.used and token_id in ("", grant.id)
        told.state = pb.GUEST_STATE_ENTERED if venue.name_there else pb.GUEST_STATE_INVITED
        return told

    async def accept(
        self, code: Code, request: pb.AcceptInvitationRequest, grant: Grant
    ) -> pb.AcceptInvitationResponse:
        event, key = code.event, request.device_key
        link = await self._link_of(code)
        token_id = self._token_id(code, link, key, grant)
        if token_id not in ("", grant.id):
            newcomers.checked_key(key)
        player = replace(newcomers.guest(code.player, token_id), event_id=event)
        venue = await self._venues.find(event, code.player)
        name = (await profiles.read(self._node, code.player)).admit(request.display_name.strip())
        if not venue.name_there:
            require_room(self._node, grant)
            await self._venues.enter(venue.id, player, name, request.chips, request.request_id)
        await self._venues.record(
            venue.whole, player, digest(code.seal), "accept_personal_link", code.player
        )

        every = stages.all_ids(venue.id, len(venue.seen.tournament.settings.stages))
        dealt = {id: n for id in every if (n := await earlier_hands.last_dealt(self._node, id))}

        async def use(guests: GuestList) -> PersonalLink:
            link = await guests.personal_link(code.player)
            self._token_id(code, link, key, grant)
            link.used, link.exclusive, link.token_id = True, bool(token_id), token_id
            if not link.minted_at:
                link.minted_at = int(tokens.now() * 1000)
                link.came_after.update(dealt)
            return link

        link = await change(self._node.registry, venue.whole, use)
        response = pb.AcceptInvitationResponse(
            state=pb.GUEST_STATE_ENTERED, event_id=venue.id, player_id=code.player
        )
        if token_id:
            await self._auth.note_reassigned_seat(venue.whole)
            until = int(tokens.now()) + tokens.LONGEST_SECONDS
            given = replace(
                player,
                expires_at=until,
                mark=self._node.lineage.mark,
                minted_at=link.minted_at,
                came_after=tuple(sorted(link.came_after.items())),
            )
            response.token = Signer(self._node.keyring.secrets[0]).sign(given)
        return response

    async def _link_of(self, code: Code) -> PersonalLink:
        """A stage's is kept with its whole event, since its token is good for every stage."""
        link = await GuestList(self._node.registry, code.event).personal_link(code.player)
        whole = stages.id_of(code.event, LAST)
        if ids.is_tournament(code.event) and not (link.edition or link.used):
            return await GuestList(self._node.registry, whole).personal_link(code.player)
        return link

    def _token_id(self, code: Code, link: PersonalLink, key: str, grant: Grant) -> str:
        """Of the token that it gives this caller. Empty if they have the player's own."""
        code.require_sealed(self._node, link.edition)
        is_theirs = grant.role == ROLE_PLAYER and grant.subject == code.player
        if is_theirs and grant.id == link.token_id:
            return link.token_id
        is_own = is_theirs and not grant.event_id
        token_id = "" if is_own else digest("personal", code.seal, key)
        if link.used and (token_id != link.token_id or self._auth.has_revoked(token_id)):
            raise PersonalLinkUsed
        return token_id

    async def _record(
        self,
        request: pb.IssuePersonalLinksRequest | pb.ReissuePersonalLinkRequest,
        grant: Grant,
        command: str,
        player: str,
    ) -> tuple[str, int]:
        """The whole event, if it is a stage that is named, and the directive's number there."""
        if is_recurrence(request.event_id):
            raise InvalidField("event_id", "must be one date's tournament, and not the recurrence")
        require_address(self._node)
        await self._venues.require_not_over(request.event_id)
        whole = await self._venues.whole_of(request.event_id)
        if not stages.covers(grant.event_id, whole, follows_on=False):
            raise WrongEvent(grant)
        return whole, await self._venues.record(whole, grant, request.request_id, command, player)

    async def _shown(
        self, event: str, whole: str, player: str, with_qr_code: bool = True
    ) -> pb.PersonalLink:
        stored = await GuestList(self._node.registry, whole).personal_link(player)
        link = pb.PersonalLink(player_id=player, used=stored.used)
        if not stored.used:
            link.code = str(Code.make(self._node, event, stored.edition, player))
            await sharing.fill_in(link, self._node, f"invite/{link.code}", with_qr_code)
        return link
