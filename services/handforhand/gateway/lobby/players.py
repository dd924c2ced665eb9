"""The calls about players. Changes go to the service that keeps their profiles."""

import asyncio
import heapq
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Final

from handforhand.engine.profile import Profile
from handforhand.engine.refusals import InvalidField
from handforhand.engine.text import LONGEST_NAME, folded, require_line
from handforhand.engine.units import PlayerId
from handforhand.gateway.lobby.careers import Careers, limits_of, sort_key
from handforhand.gateway.routing import Router
from handforhand.gateway.security import access
from handforhand.gateway.security.tokens import Grant
from handforhand.kinds import profiles
from handforhand.kinds.profiles import PROFILES, PlayerInEvent, PlayerNotFound
from handforhand.runtime.journal import directories
from handforhand.runtime.rpc.failures import Unavailable
from handforhand.v1 import player_service_pb2 as pb
from handforhand.v1.auth_service_pb2 import ROLE_OPERATOR, ROLE_PLAYER
from handforhand.views import paging, players

_LINE: Final = r"[0-9]{15}\.[a-z0-9]{17}"
_OTHERS: Final = "after-"  # begins a token once those with profiles have all been listed


@dataclass(frozen=True)
class People:
    router: Router

    async def get_player(self, request: pb.GetPlayerRequest, grant: Grant) -> pb.GetPlayerResponse:
        player = request.player_id
        profile = await profiles.read(self.router.node, player)
        results = await (await self._careers(grant)).results(player)
        is_known = results or (profile != Profile() and not grant.event_id)
        if not (is_known or grant.role == ROLE_PLAYER):
            raise PlayerNotFound(player)
        seen = _seen(player, profile, grant, _last_name(results))
        return pb.GetPlayerResponse(profile=seen, winnings=players.winnings(results))

    async def list_players(
        self, request: pb.ListPlayersRequest, grant: Grant
    ) -> pb.ListPlayersResponse:
        require_line("query", request.query, LONGEST_NAME)
        size, query = paging.size(request), folded(request.query)
        token = paging.token(request, f"{_LINE}|{_OTHERS}([0-9a-f]{{2}}){{0,400}}")
        found: list[pb.Profile] = []
        if not (grant.event_id or token.startswith(_OTHERS)):
            found, token = await self._with_profiles(size, token, grant)
            token = token or _OTHERS
        if len(found) < size and (grant.event_id or token.startswith(_OTHERS)):
            others, token = await self._others(size - len(found), token, grant)
            found += others
        wanted = (
            p for p in found if query in folded(p.display_name) or query in folded(p.player_id)
        )
        return pb.ListPlayersResponse(profiles=wanted, next_page_token=token)

    async def list_player_results(
        self, request: pb.ListPlayerResultsRequest, grant: Grant
    ) -> pb.ListPlayerResultsResponse:
        size, before = paging.size(request), paging.token(request, _LINE)
        results = await (await self._careers(grant)).results(request.player_id)
        rest = [result for result in results if not before or sort_key(result) < before]
        return pb.ListPlayerResultsResponse(
            results=rest[:size],
            next_page_token=sort_key(rest[size - 1]) if len(rest) > size else "",
            total_size=len(results),
        )

    async def rename_player(self, request: pb.RenamePlayerRequest, grant: Grant) -> Any:
        if request.HasField("name_fixed") and grant.role != ROLE_OPERATOR:
            raise InvalidField("name_fixed", "is only for the operator")
        return await self._ask_keeper(request, grant)

    async def bar_player(
        self, request: pb.BarPlayerRequest | pb.UnbarPlayerRequest, grant: Grant
    ) -> Any:
        response = await self._ask_keeper(request, grant)
        await self._give_a_name(response.profile)
        return response

    unbar_player = bar_player

    async def erase_player(self, request: pb.ErasePlayerRequest, grant: Grant) -> Any:
        for result in await Careers(self.router).results(request.player_id):
            if result.state == pb.PLAYER_RESULT_STATE_OPEN:
                raise PlayerInEvent(result.event_id, result.event_name)
        return await self._ask_keeper(request, grant)

    async def _careers(self, grant: Grant) -> Careers:
        return Careers(self.router, await limits_of(self.router, grant))

    async def _ask_keeper(self, request: players.Change, grant: Grant) -> Any:
        id, caller = profiles.id_of(request.player_id), access.caller_of(grant)
        return await self.router.node.peers.call(PROFILES.service, id, request, caller)

    async def _give_a_name(self, seen: pb.Profile) -> None:
        """If it has none. A bar must not seem to have failed for want of the database."""
        if not seen.display_name:
            player, name = seen.player_id, ""
            with suppress(Unavailable):
                name = (await profiles.read(self.router.node, player)).name
                name = name or _last_name(await Careers(self.router).results(player))
            seen.display_name = name or player

    async def _with_profiles(
        self, size: int, token: str, grant: Grant
    ) -> tuple[list[pb.Profile], str]:
        node = self.router.node
        ids, token = await directories.page(node.live, PROFILES.directory, size, token)
        stored = await asyncio.gather(*(profiles.stored(node, id) for id in ids))
        found = [
            players.profile(p.player, p, grant.role == ROLE_OPERATOR) for p in stored if p.player
        ]
        for seen in found:
            await self._give_a_name(seen)
        return found, token

    async def _others(self, size: int, token: str, grant: Grant) -> tuple[list[pb.Profile], str]:
        """By id: those who have no profile, or for a limited token all who are in its event."""
        node = self.router.node
        try:
            after = bytes.fromhex(token.removeprefix(_OTHERS)).decode()
        except ValueError:
            raise InvalidField("page_token", "is not one that this call gave") from None
        names = await (await self._careers(grant)).players(after, size + 1)
        linked = () if grant.event_id else await self._link_holders()
        first = heapq.nsmallest(size + 1, {*names, *(each for each in linked if each > after)})
        found = await profiles.read_all(node, first[:size])
        others = [
            _seen(player, profile, grant, names.get(player, ""))
            for player, profile in found.items()
            if grant.event_id or not profile.player
        ]
        return others, _OTHERS + first[size - 1].encode().hex() if len(first) > size else ""

    async def _link_holders(self) -> list[PlayerId]:
        holders, cursor = list[PlayerId](), 0
        while True:
            some, cursor = await self.router.node.registry.links(cursor)
            holders += some
            if not cursor:
                return holders


def _seen(player: PlayerId, profile: Profile, grant: Grant, last_name: str) -> pb.Profile:
    seen = players.profile(player, profile, grant.role == ROLE_OPERATOR)
    seen.display_name = seen.display_name or last_name or player
    return seen


def _last_name(results: list[pb.PlayerResult]) -> str:
    return next((result.display_name for result in results if result.display_name), "")
