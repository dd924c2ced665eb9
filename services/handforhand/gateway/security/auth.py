"""Knowing who calls, and minting, listing and revoking their tokens."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Final

from handforhand.engine.refusals import InvalidField
from handforhand.engine.text import LONGEST_NAME, require_line, require_name
from handforhand.engine.tournament.formats.stages import LAST
from handforhand.gateway.security import jobs, tokens
from handforhand.gateway.security.provider import Provider, ProviderKeyUnknown
from handforhand.gateway.security.token_list import TokenList
from handforhand.gateway.security.tokens import Grant, Signer, TokenExpired, TokenInvalid
from handforhand.kinds import check_id, profiles
from handforhand.runtime.process import guest_lists, revocations
from handforhand.runtime.process.node import Node
from handforhand.runtime.rpc.failures import PermissionDenied, Unauthenticated
from handforhand.runtime.rpc.serving import Metadata
from handforhand.store.v1.links_pb2 import Link
from handforhand.v1 import auth_service_pb2 as pb
from handforhand.views import stages, wire

_NOTING_SECONDS: Final = 5
_NOT_THE_PROVIDERS: Final = "the token was not signed with a key that the identity provider has now"
_TOKENS_REMEMBERED: Final = 2**15  # those that were good: checking a signature is slow


@lru_cache(maxsize=4096)
def _seats_of(event: str) -> str:
    return guest_lists.digest("seats", event)


class TokenMissing(Unauthenticated):
    def __init__(self) -> None:
        super().__init__('this call needs the header "authorization: Bearer TOKEN"')


class TokenRevoked(Unauthenticated):
    def __init__(self, why: str = "the token has been revoked") -> None:
        super().__init__(why)


class PersonalLinkReplaced(Unauthenticated):
    def __init__(self) -> None:
        super().__init__("staff have replaced this personal link: ask the director for the new one")


class SeatReassigned(PermissionDenied):
    def __init__(self) -> None:
        super().__init__(
            "a director has given out a personal link for this player's seat, and only that plays "
            "in this event now: ask the director for it"
        )


class TokenNotRenewable(PermissionDenied):
    def __init__(self) -> None:
        super().__init__(
            "only the identity provider's own token can be renewed, and an operator's that was "
            "minted with no --lifetime"
        )


class Auth:
    def __init__(self, node: Node) -> None:
        self._node, self._registry = node, node.registry
        self._keyring, self._lineage = node.keyring, node.lineage
        self._provider, self._list = Provider(node), TokenList(node)
        self._verified = lru_cache(_TOKENS_REMEMBERED)(self._verify)
        self._revoked: dict[str, float] = {}  # until when each is remembered
        self._used: dict[str, Grant] = {}  # in the last few seconds
        self.revocations = 0  # a count, which changes with each
        node.tasks.repeat(_NOTING_SECONDS, self._note_use)

    async def authenticate(self, metadata: Metadata) -> Grant:
        scheme, _, token = metadata.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not token:
            raise TokenMissing
        self._keyring.refresh()
        try:
            grant = self._verified(token.strip())
        except ProviderKeyUnknown:
            if not await self._provider.key_set.look_again():
                raise
            try:
                grant = self._verified(token.strip())
            except ProviderKeyUnknown:
                raise TokenInvalid(_NOT_THE_PROVIDERS) from None
        self.require_still_valid(grant)
        return grant

    def require_still_valid(self, grant: Grant) -> None:
        """At each call, and for a stream when it expires or the `terms` change."""
        if not grant.is_public:
            if refusal := self._why_ended(grant):
                raise refusal
            self._used[grant.id] = grant

    def terms(self) -> object:
        """While this stays equal, a token that was valid can end only by expiring."""
        keys = *self._keyring.secrets, *self._provider.key_set.keys
        return self.revocations, len(self._revoked), keys

    async def introduce(self, grant: Grant) -> None:
        """Keeps the name that the provider gave, for a player who has none."""
        if grant.name and grant.role == pb.ROLE_PLAYER:
            known = await profiles.read(self._node, grant.subject)
            await profiles.introduce(self._node, grant.subject, grant.name, known)

    async def require_seat(self, event: str, grant: Grant) -> None:
        """Refuses a player's token, if a personal link has taken their seat in this event."""
        if self._revoked and (listed := self._with_reassigned_seats(event)):
            link = await guest_lists.GuestList(self._registry, listed).personal_link(grant.subject)
            if link.exclusive and link.token_id != grant.id:
                raise SeatReassigned

    async def note_reassigned_seat(self, event: str) -> None:
        """It travels as a revocation, so that calls in all other events need not ask the store."""
        await self.revoke(_seats_of(event))

    def has_reassigned_seats(self, event: str) -> bool:
        return bool(self._with_reassigned_seats(event))

    def _with_reassigned_seats(self, event: str) -> str:
        """A stage's personal links are kept with its whole event."""
        either = event, stages.id_of(event, LAST)
        return next((each for each in either if _seats_of(each) in self._revoked), "")

    async def refresh(self) -> None:
        """Learn of revocations at other gateways, and of retired secrets."""
        self._keyring.refresh()
        count = await self._registry.revocations()
        if count != self.revocations:
            self._revoked, self.revocations = await self._registry.revoked(), count

    async def create_token(
        self, request: pb.CreateTokenRequest, caller: Grant
    ) -> pb.CreateTokenResponse:
        role, calls = jobs.rights(request)
        if role == pb.ROLE_PLAYER and not request.subject:
            raise InvalidField("subject", "is required for a player: it is their player id")
        if request.event_id:
            check_id("event_id", request.event_id)
        seconds = request.lifetime.seconds if request.HasField("lifetime") else tokens.DAY_SECONDS
        grant, secret = (
            Grant.new(role, request.subject, request.event_id, seconds),
            self._keyring.secrets[0],
        )
        grant = replace(grant, calls=calls, mark=self._lineage.mark, signed_with=secret)
        await self._list.add([grant])
        return pb.CreateTokenResponse(
            token=Signer(secret).sign(grant),
            token_id=grant.id,
            expire_time=wire.timestamp(grant.expires_at * 1000),
        )

    async def renew_token(
        self, request: pb.RenewTokenRequest, caller: Grant
    ) -> pb.RenewTokenResponse:
        """With the secret that signed it, so that retiring that one still ends it."""
        if caller.provider_key:
            until = caller.minted_at // 1000 + self._node.settings.provider.session_hours * 3600
        elif caller.is_renewable:
            until = int(tokens.now()) + tokens.RENEWAL_SECONDS
        else:
            raise TokenNotRenewable
        renewed = replace(caller, expires_at=max(until, caller.expires_at))
        return pb.RenewTokenResponse(
            token=Signer(caller.signed_with or self._keyring.secrets[0]).sign(renewed),
            expire_time=wire.timestamp(renewed.expires_at * 1000),
        )

    async def list_tokens(
        self, request: pb.ListTokensRequest, caller: Grant
    ) -> pb.ListTokensResponse:
        require_line("subject", request.subject, LONGEST_NAME)
        _check_role(request.role)
        await self.refresh()
        await self._note_use()
        found, more = await self._list.page(request)
        listed = (
            pb.Token(
                token_id=grant.id,
                role=grant.role,
                subject=grant.subject,
                event_id=grant.event_id,
                calls=grant.calls,
                create_time=wire.timestamp(grant.minted_at) if grant.minted_at else None,
                expire_time=wire.timestamp(grant.expires_at * 1000),
                last_use_time=wire.timestamp(used_at) if used_at else None,
                revoked=bool(self._why_ended(grant)) or not grant.is_for(self._lineage),
                join_link=grant.is_link,
                from_provider=grant.is_provided,
            )
            for grant, used_at in found
        )
        return pb.ListTokensResponse(tokens=listed, next_page_token=more)

    async def revoke_token(
        self, request: pb.RevokeTokenRequest, caller: Grant
    ) -> pb.RevokeTokenResponse:
        await self.revoke(tokens.checked_id(request.token_id))
        return pb.RevokeTokenResponse()

    async def revoke_subject(
        self, request: pb.RevokeSubjectRequest, caller: Grant
    ) -> pb.RevokeSubjectResponse:
        require_name("subject", subject := request.subject)
        require_line("request_id", request.request_id, LONGEST_NAME)
        _check_role(request.role)
        asked = caller.subject, subject, str(request.role), request.request_id or tokens.new_id()
        receipt = guest_lists.digest("revoked", *asked)
        await self.refresh()
        if not self.has_revoked(receipt):
            link = Link.FromString(await self._registry.link(subject))
            if link.token_id and request.role in (0, pb.ROLE_PLAYER):
                await self.revoke(link.token_id)
            await self.revoke(revocations.id_of(subject, request.role))
            await self._registry.revoke(receipt, tokens.now(), tokens.now() + tokens.DAY_SECONDS)
        return pb.RevokeSubjectResponse()

    async def revoke(self, id: str) -> None:
        await revocations.revoke(self._registry, id, now := tokens.now())
        self._revoked[id] = now + revocations.KEPT_SECONDS

    def has_revoked(self, id: str) -> bool:
        return id in self._revoked

    def _why_ended(self, grant: Grant) -> Unauthenticated | None:
        if grant.provider_key:
            if grant.provider_key not in self._provider.key_set.keys:
                return TokenInvalid(_NOT_THE_PROVIDERS)
        elif grant.signed_with not in self._keyring.secrets:
            return TokenInvalid()
        if self._is_revoked(grant):
            return PersonalLinkReplaced() if grant.is_link and grant.event_id else TokenRevoked()
        return TokenExpired(grant.is_provided) if grant.expires_at <= tokens.now() else None

    def _is_revoked(self, grant: Grant) -> bool:
        """An id that many tokens share ends only those that were minted before it was revoked."""
        if not self._revoked:
            return False
        if grant.id in self._revoked and not grant.is_provided:
            return True
        if grant.is_link and not grant.event_id:
            return False  # a player has one at a time, which is revoked by its own id
        subject = grant.subject
        shared = grant.id, revocations.id_of(subject), revocations.id_of(subject, grant.role)
        until = max(self._revoked.get(id, 0) for id in shared)
        return grant.minted_at < (until - revocations.KEPT_SECONDS) * 1000

    async def _note_use(self) -> None:
        """Not of one that has been revoked since, whose player may have been erased."""
        used, self._used = self._used.values(), {}
        await self._list.note_use(each for each in used if not self._is_revoked(each))

    def _verify(self, token: str) -> Grant:
        if self._provider.may_have_signed(token):
            return self._provider.verify(token)
        for secret in self._keyring.secrets:
            with suppress(TokenInvalid):
                return self._of_this_store(Signer(secret).verify(token))
        if self._lineage.mark:  # a restore changes the secret too
            self._of_this_store(tokens.unverified(token))
        raise TokenInvalid

    def _of_this_store(self, grant: Grant) -> Grant:
        if grant.is_for(self._lineage):
            return grant
        if not self._lineage.mark:
            raise TokenRevoked("the token is for a restored copy of this server")
        remedy = "ask the operator for a new one"
        if grant.is_provided:
            remedy = "sign in again"
        elif grant.is_from_the_secret:
            remedy = "mint a new one with `handforhand token operator`"
        what = "join link" if grant.is_link else "token"
        raise TokenRevoked(
            f"the server was restored from a backup, and no older {what} works: {remedy}"
        )


def _check_role(role: int) -> None:
    if role not in pb.Role.values():
        raise InvalidField("role", "is not a role")
