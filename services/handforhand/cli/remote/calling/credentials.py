"""Which server a command talks to, and with which token."""

import getpass
import ipaddress
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Final

from handforhand.cli.options import DEFAULT_PORT
from handforhand.engine.refusals import InvalidField
from handforhand.launcher.data_dir import default_data_dir, read_secret
from handforhand.launcher.failure import LaunchFailed
from handforhand.v1.auth_service_pb2 import ROLE_OPERATOR, CreateTokenResponse

_BORROWED_SECONDS: Final = 300


def address_of(server: str) -> str:
    found = re.fullmatch(r"([\w.-]+|\[[\da-f:.]+\])(?::(\d{1,5}))?", server.strip().lower(), re.A)
    if not found or int(found[2] or 0) > 65535:
        raise InvalidField("--server", f"must be HOST:PORT, such as 127.0.0.1:50051, not {server}")
    return f"{found[1]}:{found[2] or DEFAULT_PORT}"


def for_server(
    address: str, token: str | None, data_dir: Path | None, secret: str | None
) -> Callable[[], str]:
    """The given token; or else a fresh operator's each time, which must not leave this machine."""
    if token is not None:
        if not re.fullmatch("[!-~]+", token.strip()):
            raise InvalidField("--token", "is empty or damaged: a token is one word of plain ASCII")
        return token.strip
    if not is_loopback(address.rpartition(":")[0]):
        raise InvalidField("--token", f"or HANDFORHAND_TOKEN is needed for {address}")
    try:
        known = secret_of(data_dir, secret)
    except LaunchFailed as failure:
        raise LaunchFailed(f"{failure} Or give a --token, or the server's --data-dir.") from None
    return lambda: mint_operator(known, _BORROWED_SECONDS).token


def secret_of(data_dir: Path | None, given: str | None) -> str:
    return given or read_secret(data_dir or default_data_dir())


def mint_operator(
    secret: str, seconds: int, subject: str = "", is_renewable: bool = False
) -> CreateTokenResponse:
    from handforhand.gateway.security.tokens import (  # slow, and needless with a --token
        Grant,
        Signer,
    )

    grant = Grant.new(ROLE_OPERATOR, subject or login_name(), seconds=seconds)
    grant = replace(grant, is_renewable=is_renewable)
    minted = CreateTokenResponse(token=Signer(secret).sign(grant), token_id=grant.id)
    minted.expire_time.FromSeconds(grant.expires_at)
    return minted


def login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "operator"


def is_loopback(host: str) -> bool:
    try:
        return host in ("localhost", "[::1]", "::1") or ipaddress.IPv4Address(host).is_loopback
    except ValueError:
        return False
