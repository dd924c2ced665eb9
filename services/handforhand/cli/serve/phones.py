"""The address by which phones on the room's network know this machine."""

import ipaddress
import socket
from contextlib import suppress
from typing import Final
from urllib.parse import urlsplit

import psutil

from handforhand.cli.printing import warn
from handforhand.launcher.ports import available_port
from handforhand.runtime.process.settings import ServiceSettings
from handforhand.runtime.rpc import addresses

_PRIVATE: Final = tuple(
    map(ipaddress.ip_network, ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"))
)
_OF_GUEST_MACHINES: Final = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vboxnet", "lx")


def where_to_meet(host: str, port: int, settings: ServiceSettings) -> tuple[int, str]:
    """The HTTP port, and the URL for links. With none, they have the machine's name.

    Few phones can look that name up, but it is what a certificate has.
    """
    if not addresses.is_every_interface(host) or settings.tls.cert:
        return port, settings.public_url
    own = _own_addresses()
    if settings.public_url:
        if own and _is_a_neighbour(settings.public_url, port, own):
            warn(f"links lead to {settings.public_url}, but this machine is {' or '.join(own)}")
        return port, settings.public_url
    if not own:
        return port, ""
    port = port or available_port(host.strip("[]"))
    first, *others = (addresses.url(each, port) for each in own)
    if others:
        warn(f"links lead to {first}. If phones cannot open it: --public-url {' or '.join(others)}")
    return port, first


def _own_addresses() -> list[str]:
    """The likeliest first: homes and clubs mostly use 192.168. A tunnel has no broadcast."""
    running = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = {
        each.address
        for name, its in psutil.net_if_addrs().items()
        if name in running and not name.startswith(_OF_GUEST_MACHINES)
        for each in its
        if each.family == socket.AF_INET and each.broadcast and _is_private(each.address)
    }
    return sorted(found, reverse=True)


def _is_a_neighbour(url: str, port: int, own: list[str]) -> bool:
    """As when an example was copied, or the router has given this machine another address."""
    parts = urlsplit(url)
    return parts.port == port and parts.hostname not in own and _is_private(parts.hostname or "")


def _is_private(host: str) -> bool:
    with suppress(ValueError):
        return any(ipaddress.ip_address(host) in network for network in _PRIVATE)
    return False
