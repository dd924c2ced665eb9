"""Tokens: signed JWTs that say who the holder is and what they may do."""

import re
import secrets
import sys
import time
from dataclasses import dataclass, field, replace
from typing import Any, Final

import jwt

from handforhand.engine.refusals import InvalidField, require_between
from handforhand.engine.text import require_name
from handforhand.runtime.process.identity import Lineage
from handforhand.runtime.process.keyring import TOKENS, key_for
from handforhand.runtime.rpc.failures import Unauthenticated
from handforhand.v1.auth_service_pb2 import ROLE_OBSERVER, ROLE_OPERATOR, Role

DAY_SECONDS: Final = 24 * 60 * 60
RENEWAL_SECONDS: Final = 90 * DAY_SECONDS  # outlasts a club's summer break
LONGEST_SECONDS: Final = 366 * DAY_SECONDS

_ALGORITHM: Final = "HS256"
_FLAGS: Final = {
    "is_link": "link",
    "is_guest": "guest",
    "is_renewable": "renew",
    "is_provided": "provided",
}  # and their claims


class TokenInvalid(Unauthenticated):
    def __init__(self, why: str = "") -> None:
        super().__init__(
            why or "the token is damaged, or was not signed with a secret that is in use here"
        )


class TokenExpired(Unauthenticated):
    def __init__(self, is_provided: bool = False) -> None:
        remedy = "sign in again" if is_provided else "ask the operator for a new one"
        super().__init__(f"the token has expired: {remedy}")


@dataclass(frozen=True, slots=True)
class Grant:
    """What a token says."""

    id: str
    role: "Role.ValueType"
    subject: str
    event_id: str  # empty for all events
    expires_at: int  # seconds from the Unix epoch
    signed_with: str = field(default="", repr=False, compare=False)  # known once it is verified
    is_public: bool = False
    is_link: bool = False  # so one device at a time has its seat
    is_guest: bool = False  # came by an invitation, so enters only events that invite them
    is_renewable: bool = False
    mark: str = ""  # of the store that gave it
    minted_at: int = 0  # milliseconds; a join link has none, since it is the same each time
    calls: tuple[str, ...] = ()  # that a key is limited to
    is_provided: bool = False  # by the identity provider, or renewed from one that was
    provider_key: str = field(default="", repr=False)  # that signed it, in place of a secret
    name: str = ""  # that the provider gave
    came_after: tuple[tuple[str, int], ...] = ()  # a personal link: these hands of these events

    @classmethod
    def public(cls, origin: str) -> "Grant":
        """For a caller with no token, who is known only by where they call from."""
        return cls(f"from {origin}", ROLE_OBSERVER, "public", "", sys.maxsize, is_public=True)

    @classmethod
    def new(
        cls, role: "Role.ValueType", subject: str, event_id: str = "", seconds: int = DAY_SECONDS
    ) -> "Grant":
        id = new_id()
        require_name("subject", subject or id)
        require_between("lifetime", seconds, 1, LONGEST_SECONDS, " seconds")
        minted_at = int(now() * 1000)
        return cls(id, role, subject or id, event_id, int(now()) + seconds + 1, minted_at=minted_at)

    @property
    def is_from_the_secret(self) -> bool:
        """Minted by a command, with no store at hand."""
        return self.role == ROLE_OPERATOR and not self.calls

    def is_for(self, lineage: Lineage) -> bool:
        """A restored store cannot know which older tokens were revoked, so it takes none."""
        is_newer = self.is_from_the_secret and self.minted_at > lineage.restored_at
        return self.mark == lineage.mark or is_newer


def now() -> float:
    """Tokens go by this machine's clock: commands sign them too, with no store at hand."""
    return time.time()


def new_id() -> str:
    return secrets.token_hex(12)


def checked_id(token_id: str) -> str:
    if not re.fullmatch("[0-9a-f]{24}", token_id):
        raise InvalidField("token_id", "must be the id that came with the token, not the token")
    return token_id


class Signer:
    def __init__(self, secret: str) -> None:
        self._secret, self._key = secret, key_for(TOKENS, secret)

    def sign(self, grant: Grant) -> str:
        return jwt.encode(claims_of(grant), self._key, _ALGORITHM)

    def verify(self, token: str) -> Grant:
        return replace(_read(token, self._key), signed_with=self._secret)


def unverified(token: str) -> Grant:
    """Only for choosing the words of a refusal."""
    return _read(token, None)


def claims_of(grant: Grant) -> dict[str, Any]:
    claims = {
        "jti": grant.id,
        "role": Role.Name(grant.role),
        "sub": grant.subject,
        "event": grant.event_id,
        "exp": grant.expires_at,
    }
    optional = {claim: getattr(grant, flag) for flag, claim in _FLAGS.items()}
    # A reader that does not expect an audience refuses it, so no key passes for its whole role.
    optional |= {"store": grant.mark, "minted": grant.minted_at, "aud": grant.calls}
    optional |= {"after": dict(grant.came_after)}
    return claims | {name: claim for name, claim in optional.items() if claim}


def grant_of(claims: dict[str, Any]) -> Grant:
    said = claims["jti"], Role.Value(claims["role"]), claims["sub"], claims["event"], claims["exp"]
    more: dict[str, Any] = {flag: claim in claims for flag, claim in _FLAGS.items()}
    more |= {"mark": claims.get("store", ""), "minted_at": int(claims.get("minted", 0))}
    more |= {"came_after": tuple(dict(claims.get("after", {})).items())}
    return Grant(*said, calls=tuple(claims.get("aud", ())), **more)


def _read(token: str, key: bytes | None) -> Grant:
    """`Auth` looks at its expiry, as at every call."""
    if not token.isascii():
        raise TokenInvalid
    checks: Any = {"verify_signature": key is not None, "verify_aud": False, "verify_exp": False}
    try:
        claims = jwt.decode(token, key or b"", [_ALGORITHM], checks)
        return grant_of(claims | {"exp": int(claims["exp"])})
    except (jwt.InvalidTokenError, KeyError, OverflowError, TypeError, ValueError):
        raise TokenInvalid from None
