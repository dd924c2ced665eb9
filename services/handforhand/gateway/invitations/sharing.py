"""A link as it is handed on: its URL, its QR code, and whether another machine can open it."""

import asyncio
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import urlsplit

import segno

from handforhand.gateway.invitations.join_links import require_address
from handforhand.gateway.security.tokens import Grant, Signer
from handforhand.runtime.process.node import Node
from handforhand.runtime.rpc.addresses import is_loopback
from handforhand.v1 import invitation_service_pb2 as pb


async def fill_in(
    link: pb.Invitation | pb.PersonalLink | pb.GetOwnLinkResponse,
    node: Node,
    path: str,
    with_qr_code: bool = True,
) -> None:
    """The path goes after "#", which a browser sends to no server, not even as a referrer."""
    require_address(node)
    link.url = f"{node.settings.public_url}/#/{path}"
    link.local_only = is_loopback(urlsplit(link.url).hostname or "")
    if with_qr_code:
        link.qr_code.rows.extend(await asyncio.to_thread(_rows, link.url))


@lru_cache(maxsize=1024)
def _rows(url: str) -> tuple[str, ...]:
    """Any mask can be read, and looking for the best takes five times as long."""
    return tuple("".join(map(str, row)) for row in segno.make_qr(url, mask=2).matrix)


@dataclass(frozen=True)
class OwnLinks:
    node: Node

    async def get_own_link(
        self, request: pb.GetOwnLinkRequest, grant: Grant
    ) -> pb.GetOwnLinkResponse:
        link = pb.GetOwnLinkResponse()
        signer = Signer(grant.signed_with or self.node.keyring.secrets[0])
        await fill_in(link, self.node, f"join/{signer.sign(grant)}")
        return link
