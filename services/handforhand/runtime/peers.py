"""Calling another service. Services prove themselves with a key derived from their secret."""

import asyncio
import hmac
from functools import lru_cache
from typing import Any, Final

import grpc
from google.protobuf.message import Message

from handforhand.internal.v1.internal_pb2 import Caller
from handforhand.internal.v1.relay_pb2 import Call
from handforhand.runtime import methods, serving
from handforhand.runtime.failures import Relayed
from handforhand.runtime.keyring import SERVICES, Keyring, key_for
from handforhand.runtime.link import LARGEST_BATCH, Link
from handforhand.runtime.roster import Roster, ServiceDown
from handforhand.runtime.tasks import Tasks
from handforhand.runtime.tls import Dialler

_CHANNEL_OPTIONS: Final = [
    *serving.KEEPALIVE,
    ("grpc.enable_http_proxy", 0),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
    ("grpc.max_receive_message_length", LARGEST_BATCH),
]


@lru_cache(maxsize=16)
def _service_key(secret: str) -> str:
    return key_for(SERVICES, secret).hex()


class Peers:
    def __init__(self, roster: Roster, keyring: Keyring, dialler: Dialler) -> None:
        self.roster = roster
        self._keyring, self._dialler = keyring, dialler
        self.gathering_seconds = 0.0  # for which calls may wait for others to travel with
        self._channels: dict[str, grpc.aio.Channel] = {}
        self._links: dict[str, Link] = {}
        self._carrying = Tasks()

    def accepts(self, shown: str) -> bool:
        keys = map(_service_key, self._keyring.refresh())
        return shown.isascii() and any(hmac.compare_digest(shown, key) for key in keys)

    async def call(
        self, service: str, journal: str, request: Message, caller: Caller | None = None
    ) -> Any:
        """The request's type says which RPC this is."""
        address, method = self.roster.choose(service, journal), methods.taking(type(request))
        link = self._links.get(address)
        if link is None:
            link = self._links[address] = Link()
            self._carrying.spawn(self._keep(link, address))
        call = Call(method=method.name, request=request.SerializeToString(), caller=caller)
        answer = await link.send(call)
        if answer is None:
            self.roster.suspect(address)
            raise ServiceDown(service, link.key_refused)
        if answer.HasField("failure"):
            raise Relayed(answer.failure)
        return method.response.FromString(answer.response)

    async def close_unused(self) -> None:
        for address in [address for address in self._channels if not self.roster.knows(address)]:
            await self._channels.pop(address).close(None)

    async def close(self) -> None:
        await self._carrying.close()
        while self._channels:
            await self._channels.popitem()[1].close(None)

    async def _keep(self, link: Link, address: str) -> None:
        """Until it breaks, or its replica has frozen and another could answer."""
        if address not in self._channels:
            self._channels[address] = self._dialler.dial(address, _CHANNEL_OPTIONS)
        carrying = asyncio.create_task(
            link.carry(self._channels[address], self._key, lambda: self.gathering_seconds)
        )
        try:
            ends: list[asyncio.Future[None]] = [carrying, self.roster.outlived(address)]
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
            error = carrying.exception() if carrying.done() and not carrying.cancelled() else None
            if isinstance(error, grpc.aio.AioRpcError):
                link.key_refused = error.code() is grpc.StatusCode.UNAUTHENTICATED
        finally:
            carrying.cancel()
            self._links.pop(address).give_up()

    def _key(self) -> str:
        return _service_key(self._keyring.refresh()[0])
