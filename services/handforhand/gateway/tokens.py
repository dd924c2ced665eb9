"""Tokens: signed JWTs that say who the holder is and what they may do."""

import hmac
import re
import secrets
import time
from dataclasses import dataclass
from typing import Final

import jwt

from handforhand.engine.refusals import InvalidField, require_between
from handforhand.engine.text import require_name
from handforhand.runtime.failures import Unauthenticated
from handforhand.v1.auth_service_pb2 import Role

DAY_SECONDS: Final = 24 * 60 * 60
LONGEST_SECONDS: Final = 366 * DAY_SECONDS

_ALGORITHM: Final = "HS256"


class TokenInvalid(Unauthenticated):
    def __init__(self) -> None:
        super().__init__("the token is damaged, or was not made by this installation")


class TokenExpired(Unauthenticated):
    def __init__(self) -> None:
        super().__init__("the token has expired: ask the operator for a new one")


@dataclass(frozen=True, slots=True)
class Grant:
    """What a token says."""

    id: str
    role: "Role.ValueType"
    subject: str
    event_id: str  # empty for all events
    expires_at: int  # seconds from the Unix epoch

    @classmethod
    def new(
        cls, role: "Role.ValueType", subject: str, event_id: str = "", seconds: int = DAY_SECONDS
    ) -> "Grant":
        id = secrets.token_hex(12)
        require_name("subject", subject or id)
        require_between("lifetime", seconds, 1, LONGEST_SECONDS, " seconds")
        return cls(id, role, subject or id, event_id, int(time.time()) + seconds + 1)


def checked_id(token_id: str) -> str:
    if not re.fullmatch("[0-9a-f]{24}", token_id):
        raise InvalidField("token_id", "must be the id that came with the token, not the token")
    return token_id


class Signer:
    def __init__(self, secret: str) -> None:
        self._key = hmac.digest(secret.encode(), b"tokens", "sha256")

    def sign(self, grant: Grant) -> str:
        claims = {
            "jti": grant.id,
            "role": Role.Name(grant.role),
            "sub": grant.subject,
            "event": grant.event_id,
            "exp": grant.expires_at,
        }
        return jwt.encode(claims, self._key, _ALGORITHM)

    def verify(self, token: str) -> Grant:
        try:
            claims = jwt.decode(token, self._key, [_ALGORITHM])
        except jwt.ExpiredSignatureError:
            raise TokenExpired from None
        except jwt.InvalidTokenError:
            raise TokenInvalid from None
        role = Role.Value(claims["role"])
        return Grant(claims["jti"], role, claims["sub"], claims["event"], claims["exp"])
