"""What every call passes first: who is it, have they asked too much, and is there room?"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Final
from urllib.parse import unquote

from handforhand.gateway.security import jobs
from handforhand.gateway.security.auth import Auth
from handforhand.gateway.security.limits import Limiter
from handforhand.gateway.security.overload import Overload
from handforhand.gateway.security.permissions import RULES
from handforhand.gateway.security.provider import ProviderKeyUnknown
from handforhand.gateway.security.tokens import Grant
from handforhand.runtime.monitoring import metrics, tracing
from handforhand.runtime.rpc.addresses import Network, subscriber
from handforhand.runtime.rpc.failures import Unauthenticated
from handforhand.runtime.rpc.serving import Arrival
from handforhand.v1.auth_service_pb2 import ROLE_OBSERVER

_NAMING: Final = ("Register", "SitDown", "AcceptInvitation", "RenewToken")
_calls_of: Final = cache(metrics.CALLS.labels)


@dataclass(frozen=True, slots=True)
class Door:
    auth: Auth
    limiter: Limiter
    overload: Overload
    public_watching: bool
    trusted_proxies: Sequence[Network] = ()

    async def let_in(self, call: Arrival) -> Grant:
        _calls_of(call.method.name).inc()
        tracing.resume(call.metadata.get("traceparent", ""))
        try:
            grant = await self._identify(call)
        except (Unauthenticated, ProviderKeyUnknown):
            await self.limiter.before_refusing(self._stranger(call))
            raise
        await self.limiter.begin(grant, call.method.streams_responses)
        jobs.require_allowed(call.method.name, grant)
        await self.overload.admit(call.method.name, grant)
        if call.method.name in _NAMING:
            await self.auth.introduce(grant)
        return grant

    async def _identify(self, call: Arrival) -> Grant:
        rule = RULES[call.method.name]
        open_to_all = rule.needs_no_token or (self.public_watching and ROLE_OBSERVER in rule.roles)
        if open_to_all and "authorization" not in call.metadata:
            return self._stranger(call)
        return await self.auth.authenticate(call.metadata)

    def _stranger(self, call: Arrival) -> Grant:
        forwarded_for = call.metadata.get("x-forwarded-for", "")
        return Grant.public(origin(call.peer(), forwarded_for, self.trusted_proxies))


def origin(peer: str, forwarded_for: str = "", proxies: Sequence[Network] = ()) -> str:
    """The caller's address.

    Each proxy adds to `forwarded_for` whoever called it, and is believed only if it is trusted.
    """
    address = _address(unquote(peer).partition(":")[2].rpartition(":")[0])
    hops = forwarded_for.split(",")
    while address and hops and any(address in network for network in proxies):
        if not (named := _address(hops.pop())):
            break
        address = named
    return subscriber(str(address or ""))


def _address(host: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(host.strip(" []").partition("%")[0])
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
