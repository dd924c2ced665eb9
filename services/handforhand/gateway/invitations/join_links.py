"""Join links: players' tokens that can be given out again, for as long as they are not replaced.

Redis keeps what each link's token says, and never the token, which is signed anew each time.
"""

import asyncio
import hashlib
from dataclasses import dataclass
from typing import Final

import structlog

from handforhand.engine.refusals import Missing, NotNow
from handforhand.engine.text import LONGEST_NAME, require_line, require_name
from handforhand.gateway.security import access, tokens
from handforhand.gateway.security.auth import Auth
from handforhand.gateway.security.tokens import LONGEST_SECONDS, Grant, Signer
from handforhand.kinds import profiles
from handforhand.runtime.process.node import Node
from handforhand.runtime.rpc.callers import signature
from handforhand.store.v1.links_pb2 import Link
from handforhand.v1 import auth_service_pb2 as pb
from handforhand.v1.game_pb2 import Player
from handforhand.views import paging, requests, wire

_MOST_PLAYERS: Final = 500
_AT_ONCE: Final = 50

log = structlog.get_logger()


class NoPublicUrl(NotNow):
    def __init__(self) -> None:
        super().__init__("links need an address: start the gateway with --public-url")


class JoinLinkNotFound(Missing):
    def __init__(self, player: str) -> None:
        super().__init__(f"{player!r} has not been issued a join link")


@dataclass(frozen=True)
class Links:
    node: Node
    auth: Auth

    async def get_caller(self, request: pb.GetCallerRequest, grant: Grant) -> pb.GetCallerResponse:
        response = pb.GetCallerResponse(
            role=grant.role,
            subject=grant.subject,
            display_name=grant.name or grant.subject,
            event_id=grant.event_id,
            token_id="" if grant.is_public else grant.id,
            expire_time=None if grant.is_public else wire.timestamp(grant.expires_at * 1000),
            join_link=grant.is_link,
            guest=grant.is_guest,
            calls=grant.calls,
            from_provider=grant.is_provided,
        )
        if grant.role == pb.ROLE_PLAYER:
            profile = await profiles.read(self.node, grant.subject)
            response.display_name = profile.name or response.display_name
        return response

    async def issue_join_links(
        self, request: pb.IssueJoinLinksRequest, grant: Grant
    ) -> pb.IssueJoinLinksResponse:
        requests.check_players(request.players, _MOST_PLAYERS)
        require_address(self.node)
        await self.auth.refresh()
        response = pb.IssueJoinLinksResponse()
        for start in range(0, len(request.players), _AT_ONCE):
            some = request.players[start : start + _AT_ONCE]
            response.links.extend(await asyncio.gather(*(self._issue(p, grant) for p in some)))
        digests = [profiles.id_of(link.player_id) for link in response.links]
        log.info("join links issued", by=_signed(grant), players=digests)
        return response

    async def reissue_join_link(
        self, request: pb.ReissueJoinLinkRequest, grant: Grant
    ) -> pb.ReissueJoinLinkResponse:
        player = request.player_id
        require_name("player_id", player)
        require_line("request_id", request.request_id, LONGEST_NAME)
        require_address(self.node)
        asked = f"{_signed(grant)}\n{player}\n{request.request_id or tokens.new_id()}"
        receipt = hashlib.sha256(asked.encode()).hexdigest()[:32]
        while True:
            if not (stored := await self.node.registry.link(player)):
                raise JoinLinkNotFound(player)
            if await self.node.registry.has_link_receipt(receipt):
                break
            old = Link.FromString(stored)
            # Revoked first: if this stops half way, the old link must not be the one that is left.
            await self.auth.revoke(old.token_id)
            new = self._new(old, grant).SerializeToString()
            if await self.node.registry.replace_link(player, stored, new, receipt):
                log.info("join link reissued", by=_signed(grant), player=profiles.id_of(player))
                break
        await self.auth.refresh()
        link = await self._issue(Player(player_id=player), grant)
        return pb.ReissueJoinLinkResponse(link=link)

    async def list_link_holders(
        self, request: pb.ListLinkHoldersRequest, grant: Grant
    ) -> pb.ListLinkHoldersResponse:
        cursor = int(paging.token(request, "[0-9]{1,19}") or 0)
        await self.auth.refresh()
        found, cursor = await self.node.registry.links(cursor, paging.size(request))
        response = pb.ListLinkHoldersResponse(next_page_token=str(cursor or ""))
        names = await profiles.names(self.node, found)
        for player, link in zip(found, map(Link.FromString, found.values()), strict=True):
            if not self.auth.has_revoked(link.token_id) and link.expires_at > tokens.now():
                response.players.add(player_id=player, display_name=names.get(player, player))
        return response

    async def enrol(self, newcomer: Grant, name: str) -> None:
        """Makes the link of somebody who came by an invitation, unless they have one."""
        link = self._new(Link(display_name=name, guest=True), newcomer)
        link.token_id = newcomer.id
        await self.node.registry.replace_link(newcomer.subject, b"", link.SerializeToString())

    async def has_replaced(self, guest: Grant) -> bool:
        link = Link.FromString(await self.node.registry.link(guest.subject))
        is_another = (link.token_id, link.mark) != (guest.id, self.node.lineage.mark)
        return self.auth.has_revoked(guest.id) or (bool(link.token_id) and is_another)

    async def renewed(self, guest: Grant) -> str:
        """Their token, good for at least half a year. Empty if it has been replaced."""
        if await self.has_replaced(guest):
            return ""
        link = await self._issue(Player(player_id=guest.subject), guest)
        return link.token if link.token_id == guest.id else ""

    async def _issue(self, player: Player, grant: Grant) -> pb.JoinLink:
        while True:
            stored = await self.node.registry.link(player.player_id)
            link, now = Link.FromString(stored), int(tokens.now())
            link.display_name = player.display_name or link.display_name or player.player_id
            is_older = link.mark != self.node.lineage.mark  # than the last restore
            if not stored or is_older or self.auth.has_revoked(link.token_id):
                link = self._new(link, grant)
            elif link.expires_at - now < LONGEST_SECONDS // 2:
                link.expires_at = now + LONGEST_SECONDS  # those handed out keep their own time
            new = link.SerializeToString()
            if new == stored or await self.node.registry.replace_link(
                player.player_id, stored, new
            ):
                return self._signed_link(player.player_id, link)

    def _signed_link(self, player: str, link: Link) -> pb.JoinLink:
        grant = Grant(
            link.token_id,
            pb.ROLE_PLAYER,
            player,
            "",
            link.expires_at,
            is_link=True,
            is_guest=link.guest,
            mark=link.mark,
        )
        token = Signer(self.node.keyring.secrets[0]).sign(grant)
        return pb.JoinLink(
            player_id=player,
            display_name=link.display_name,
            url=f"{self.node.settings.public_url}/#/join/{token}",
            token=token,
            token_id=link.token_id,
            expire_time=wire.timestamp(link.expires_at * 1000),
            create_time=wire.timestamp(link.created_at),
            created_by=link.created_by,
        )

    def _new(self, old: Link, by: Grant) -> Link:
        now = tokens.now()
        return Link(
            token_id=tokens.new_id(),
            display_name=old.display_name,
            guest=old.guest,
            expires_at=int(now) + LONGEST_SECONDS,
            created_at=int(now * 1000),
            created_by=_signed(by),
            mark=self.node.lineage.mark,
        )


def require_address(node: Node) -> None:
    if not node.settings.public_url:
        raise NoPublicUrl


def _signed(grant: Grant) -> str:
    return signature(access.caller_of(grant)).by
