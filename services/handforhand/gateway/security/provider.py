"""Tokens from the operator's own identity provider."""

from collections.abc import Mapping
from typing import Any, Final

import jwt

from handforhand.engine.refusals import InvalidField
from handforhand.engine.text import require_name
from handforhand.gateway.security import tokens
from handforhand.gateway.security.jwks import REST_SECONDS, KeySet
from handforhand.gateway.security.tokens import Grant, TokenExpired, TokenInvalid
from handforhand.runtime.process.guest_lists import digest
from handforhand.runtime.process.node import Node
from handforhand.runtime.rpc.failures import Unavailable
from handforhand.v1.auth_service_pb2 import ROLE_PLAYER, Role

_ALGORITHMS: Final = [
    "EdDSA",
    *(kind + bits for kind in ("RS", "PS", "ES") for bits in ("256", "384", "512")),
]
_AHEAD_SECONDS: Final = 60  # that the provider's clock may be
_LONGEST_TOKEN: Final = 8192
_OUR_OWN_IDS: Final = ("guest-", "erased-")


class ProviderKeyUnknown(Unavailable):
    def __init__(self) -> None:
        super().__init__(
            "the key that signed this token is not known here, and the identity provider cannot "
            "be asked just now: try again"
        )
        self.retry_after_ms = REST_SECONDS * 1000


class Provider:
    def __init__(self, node: Node) -> None:
        self._settings, self._lineage = node.settings.provider, node.lineage
        self.key_set = KeySet(node)

    def may_have_signed(self, token: str) -> bool:
        if not (self._settings.issuer and token.isascii()):
            return False
        try:
            return jwt.get_unverified_header(token).get("alg") in _ALGORITHMS
        except jwt.PyJWTError:
            return False

    def verify(self, token: str) -> Grant:
        """By the keys that are known now."""
        if len(token) > _LONGEST_TOKEN:
            raise _refused(f"it is over {_LONGEST_TOKEN:,} characters")
        claims = self._claims(token)  # first, so that what is not for us causes no fetch
        header = jwt.get_unverified_header(token)
        algorithm, id = header["alg"], header.get("kid")
        keys = {
            text: key for text, key in self.key_set.keys.items() if id in (None, key.get("kid"))
        }
        for text, key in keys.items():
            if _has_signed(key, algorithm, token):
                return self._grant(claims, text)
        raise _refused("its signature is wrong") if keys and id else ProviderKeyUnknown

    def _claims(self, token: str) -> dict[str, Any]:
        checks: Any = {f"verify_{claim}": True for claim in ("iss", "aud", "exp", "nbf", "iat")}
        try:
            claims = jwt.decode(
                token,
                options=checks | {"verify_signature": False, "require": ["exp", "iat"]},
                issuer=[self._settings.issuer],
                audience=self._settings.audience,
                leeway=_AHEAD_SECONDS,
            )
            lifetime = int(claims["exp"]) - int(claims["iat"])
        except jwt.ExpiredSignatureError:
            raise TokenExpired(is_provided=True) from None
        except (jwt.PyJWTError, OverflowError, TypeError, ValueError) as error:
            raise _refused(str(error)) from None
        if lifetime > tokens.LONGEST_SECONDS:  # it would outlast a revocation
            raise _refused("it lasts more than 366 days")
        if "events" in claims:
            raise _refused("it tells of an event, such as a logout")
        return claims

    def _grant(self, claims: Mapping[str, Any], key: str) -> Grant:
        subject, role = self._subject(claims), self._role(claims)
        minted_at = int(claims["iat"]) * 1000
        if minted_at < self._lineage.restored_at:
            raise _refused("it is older than the server's restore from a backup: sign in again")
        return Grant(
            digest("provided", Role.Name(role), subject),  # so a new token brings no new limits
            role,
            subject,
            "",
            int(claims["exp"]),
            mark=self._lineage.mark,
            minted_at=minted_at,
            is_provided=True,
            provider_key=key,
            name=_as_name(_claim(claims, self._settings.name_claim)).strip(),
        )

    def _subject(self, claims: Mapping[str, Any]) -> str:
        prefix, claim = self._settings.player_id
        said = _claim(claims, claim)
        said = _as_name(str(said) if type(said) is int else said)
        if not (said and _as_name(prefix + said)) or (prefix + said).startswith(_OUR_OWN_IDS):
            raise _refused(f"its claim {claim!r} is missing, or makes no player id")
        if claim == "email" and claims.get("email_verified") is not True:
            raise _refused("its email is not verified")
        return prefix + said

    def _role(self, claims: Mapping[str, Any]) -> "Role.ValueType":
        said = _claim(claims, self._settings.roles_claim)
        held = said if isinstance(said, list) else [said]
        return next((role for value, role in self._settings.roles if value in held), ROLE_PLAYER)


def _has_signed(key: dict[str, Any], algorithm: str, token: str) -> bool:
    try:
        verifier = jwt.PyJWS(
            _ALGORITHMS, {"verify_signature": True, "enforce_minimum_key_length": True}
        )
        verifier.decode(token, jwt.PyJWK(key, algorithm), [key.get("alg", algorithm)])
    except (jwt.PyJWTError, AttributeError, LookupError, TypeError, ValueError):
        return False
    return True


def _claim(claims: Mapping[str, Any], name: str) -> object:
    """A name with dots, unless a claim has it whole, leads into objects."""
    if name in claims:
        return claims[name]
    first, _, rest = name.partition(".")
    return _claim(inner, rest) if isinstance(inner := claims.get(first), dict) else None


def _as_name(said: object) -> str:
    """Empty if it cannot be one."""
    try:
        require_name("name", text := said if isinstance(said, str) else "")
    except InvalidField:
        return ""
    return text


def _refused(why: str) -> TokenInvalid:
    return TokenInvalid(f"the identity provider's token is refused: {why}")
