"""What every call passes first: who is it, and have they asked too much?"""

import ipaddress
from dataclasses import dataclass
from urllib.parse import unquote

from handforhand.gateway import access
from handforhand.gateway.auth import Auth
from handforhand.gateway.limits import Limiter
from handforhand.gateway.tokens import Grant
from handforhand.runtime.failures import Unauthenticated
from handforhand.runtime.serving import Arrival
from handforhand.v1.auth_service_pb2 import ROLE_OBSERVER


@dataclass(frozen=True, slots=True)
class Door:
    auth: Auth
    limiter: Limiter
    public_watching: bool

    async def let_in(self, call: Arrival) -> Grant:
        try:
            grant = self._identify(call)
        except Unauthenticated:
            await self.limiter.before_refusing(Grant.public(origin(call.peer())))
            raise
        await self.limiter.begin(grant, call.method.streams_responses)
        return grant

    def _identify(self, call: Arrival) -> Grant:
        open_to_all = self.public_watching and ROLE_OBSERVER in access.RULES[call.method.name].roles
        if open_to_all and "authorization" not in call.metadata:
            return Grant.public(origin(call.peer()))
        return self.auth.authenticate(call.metadata)


def origin(peer: str) -> str:
    """A peer without its port. In IPv6 one subscriber has a whole /64, so that counts as one."""
    family, _, place = unquote(peer).partition(":")
    host = place.rpartition(":")[0]
    if family != "ipv6":
        return host
    address = ipaddress.IPv6Address(host.strip("[]").partition("%")[0])
    return str(address.ipv4_mapped or ipaddress.IPv6Network((address, 64), strict=False))
