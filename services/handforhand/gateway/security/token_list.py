"""The list of tokens, which is only for people to read: no token needs to be on it to work.

Redis has what each says, and never its signature. A gateway notes a token's use a few seconds after
its first call, and then at most once in five minutes.
"""

import asyncio
import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from typing import Final

from handforhand.gateway.security import tokens
from handforhand.gateway.security.tokens import Grant
from handforhand.runtime.process.keyring import key_for
from handforhand.runtime.process.node import Node
from handforhand.runtime.process.registry import Noted
from handforhand.runtime.process.revocations import PLAYERS, ROLLS, STAFF, id_of
from handforhand.v1 import auth_service_pb2 as pb
from handforhand.views import paging

_MOST_ON_A_ROLL: Final = 50_000
_AT_ONCE: Final = 200
_PRECISION_SECONDS: Final = 300


class TokenList:
    def __init__(self, node: Node) -> None:
        self._registry, self._keyring = node.registry, node.keyring
        self._noted: set[tuple[str, int]] = set()
        self._noted_since = tokens.now()

    async def note_use(self, grants: Iterable[Grant]) -> None:
        if (now := tokens.now()) - self._noted_since >= _PRECISION_SECONDS:
            self._noted, self._noted_since = set(), now
        rest = (each for each in grants if not _is_brief(each))
        while some := list(islice(rest, _AT_ONCE)):
            due = [each for each in some if (each.id, each.expires_at) not in self._noted]
            await self.add(due, used_at=int(now * 1000))
            self._noted.update((each.id, each.expires_at) for each in due)
            await asyncio.sleep(0)  # even to look at ten thousand would hold up their actions

    async def add(self, grants: Sequence[Grant], used_at: int = 0) -> None:
        for roll in ROLLS:
            noted = {
                id_of(each.subject) + each.id: _noted(each, used_at)
                for each in grants
                if roll == (PLAYERS if each.role == pb.ROLE_PLAYER else STAFF)
            }
            if noted:
                await self._registry.note_tokens(roll, noted, int(tokens.now()), _MOST_ON_A_ROLL)

    async def page(self, request: pb.ListTokensRequest) -> tuple[list[tuple[Grant, int]], str]:
        """Each that has not expired, with its last use."""
        first = PLAYERS if request.role == pb.ROLE_PLAYER else STAFF
        token = paging.token(request, f"({STAFF}|{PLAYERS})-[0-9]{{1,19}}") or f"{first}-0"
        roll, _, start = token.partition("-")
        prefix = id_of(request.subject) if request.subject else ""
        found, cursor = await self._registry.tokens(roll, int(start), prefix, paging.size(request))
        onward = f"{PLAYERS}-0" if roll == STAFF and not request.role else ""
        secrets = {_hint(secret): secret for secret in self._keyring.secrets}
        listed = []
        for record, expires_at in found.values():
            claims, hint, used_at = json.loads(record)
            grant = tokens.grant_of(claims | {"exp": expires_at})
            if request.role in (0, grant.role) and expires_at > tokens.now():
                # A provider's own tokens outlast any secret of ours.
                secret = self._keyring.secrets[0] if grant.is_provided else secrets.get(hint, "")
                listed.append((replace(grant, signed_with=secret), used_at))
        return listed, f"{roll}-{cursor}" if cursor else onward


def _noted(grant: Grant, used_at: int) -> Noted:
    record = tokens.claims_of(grant), _hint(grant.signed_with), used_at
    return Noted(json.dumps(record, separators=(",", ":")).encode(), grant.expires_at)


def _hint(secret: str) -> str:
    return key_for(b"the list of tokens", secret).hex()[:4]


def _is_brief(grant: Grant) -> bool:
    """A command on the server's own machine mints one of these each time that it runs."""
    seconds = grant.expires_at - grant.minted_at // 1000
    return grant.is_from_the_secret and seconds <= _PRECISION_SECONDS + 2
