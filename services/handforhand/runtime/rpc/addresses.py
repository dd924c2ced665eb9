"""Hosts, ports and URLs. What reads a setting raises ValueError, to follow the flag's name."""

import ipaddress
import re
import socket
from typing import Final, TypeAlias
from urllib.parse import quote

Network: TypeAlias = ipaddress.IPv4Network | ipaddress.IPv6Network

_EVERY_INTERFACE: Final = ("0.0.0.0", "::")
_ORIGIN: Final = r"(https?)://([\w.-]+|\[[\da-f:.]+\])(?::(\d{1,5}))?"
_USUAL_PORTS: Final = {"http": 80, "https": 443}


def address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def url(host: str, port: int, tls: bool = False) -> str:
    scheme = "https" if tls else "http"
    return f"{scheme}://{address(host, port)}".removesuffix(f":{_USUAL_PORTS[scheme]}")


def reachable(host: str) -> str:
    """What others call a process that listens on `host`."""
    return socket.gethostname() if is_every_interface(host) else host


def is_every_interface(host: str) -> bool:
    return host.strip("[]") in _EVERY_INTERFACE


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


def resolved(name: str) -> str:
    """Its address, unless that is no good to others."""
    try:
        found = socket.gethostbyname(name)
    except (OSError, UnicodeError):
        return name
    return name if ipaddress.ip_address(found).is_loopback else found


def with_password(url: str, password: str) -> str:
    """If it is a Redis URL that has none."""
    found = re.fullmatch(r"(redis[\w+]*://)(?:([^:/@]*):?@)?([^/@]*(?:/.*)?)", url)
    return f"{found[1]}{found[2] or ''}:{quote(password, safe='')}@{found[3]}" if found else url


def bind(host: str, port: int, shared: bool = False) -> socket.socket:
    family, *_, where = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
    both = host == "::" and socket.has_dualstack_ipv6()
    return socket.create_server(where, family=family, dualstack_ipv6=both, reuse_port=shared)


def subscriber(host: str) -> str:
    """In IPv6 one subscriber has a whole /64, so that counts as one address."""
    try:
        found = ipaddress.IPv6Address(host.partition("%")[0])
    except ValueError:
        return host
    return str(found.ipv4_mapped or ipaddress.IPv6Network((found, 64), strict=False))


def listed(text: str) -> tuple[str, ...]:
    return tuple(text.replace(",", " ").split())


def networks(text: str) -> tuple[Network, ...]:
    try:
        return tuple(ipaddress.ip_network(each, strict=False) for each in listed(text))
    except ValueError:
        raise ValueError(f"must be addresses or networks such as 10.0.0.0/8, not {text}") from None


def origins(text: str) -> tuple[str, ...]:
    """As a browser sends them."""
    return tuple(each if each == "*" else _origin(each) for each in listed(text))


def base_url(text: str) -> str:
    """With no slash at its end. It may have a path, for a proxy that takes the path off."""
    found = re.fullmatch(r"([^/]+//[^/]+)((?:/[\w.~%-]+)*)/*", text.strip(), re.A)
    return _origin(found[1]) + found[2] if found else _origin(text)


def safe_url(text: str) -> str:
    """One whose answer nobody on the way can change. It is kept exactly as it is."""
    found = re.fullmatch(_ORIGIN + "(/[!-~]*)?", text, re.A)
    if not (found and (found[1] == "https" or is_loopback(found[2]))):
        raise ValueError(f"must be an https URL, or an http one on this machine, not {text}")
    return text


def _origin(text: str) -> str:
    found = re.fullmatch(_ORIGIN + "/?", text.lower(), re.A)
    if not found or int(found[3] or 0) > 65535:
        raise ValueError(f"must be like https://poker.example.com, not {text}")
    port = int(found[3] or _USUAL_PORTS[found[1]])
    return url(found[2].strip("[]"), port, tls=found[1] == "https")
