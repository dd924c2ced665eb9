"""The real network: a link to each replica, opened with a key derived from the secret."""

import asyncio
import hmac
from functools import lru_cache
from typing import Final

import grpc

from handforhand.internal.v1.relay_pb2 import Answer, Call
from handforhand.runtime.process.keyring import SERVICES, Keyring, key_for
from handforhand.runtime.process.replicas import Replicas, split
from handforhand.runtime.process.tasks import Tasks
from handforhand.runtime.rpc import serving
from handforhand.runtime.rpc.gathering import Gathering
from handforhand.runtime.rpc.link import LARGEST_BATCH, Link
from handforhand.runtime.rpc.peers import NoAnswer
from handforhand.runtime.rpc.tls import Dialler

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


def accepts(keyring: Keyring, shown: str) -> bool:
    keys = map(_service_key, keyring.refresh())
    return shown.isascii() and any(hmac.compare_digest(shown, key) for key in keys)


class Links:
    def __init__(self, replicas: Replicas, keyring: Keyring, dialler: Dialler) -> None:
        self._replicas, self._keyring, self._dialler = replicas, keyring, dialler
        self.gathering = Gathering()
        self._channels: dict[str, grpc.aio.Channel] = {}
        self._links: dict[str, Link] = {}
        self._carrying = Tasks()

    async def send(self, address: str, call: Call) -> Answer:
        link = self._links.get(address)
        if link is None:
            link = self._links[address] = Link(callee=split(address)[1])
            self._carrying.spawn(self._keep(link, address))
        answer = await link.send(call)
        if answer is None:
            raise NoAnswer(link.key_refused)
        return answer

    async def close_unused(self) -> None:
        for address in [address for address in self._channels if not self._replicas.knows(address)]:
            await self._channels.pop(address).close(None)

    async def close(self) -> None:
        await self._carrying.close()
        while self._channels:
            await self._channels.popitem()[1].close(None)

    async def _keep(self, link: Link, address: str) -> None:
        """Until it breaks, or its replica has frozen and another could answer."""
        if address not in self._channels:
            self._channels[address] = self._dialler.dial(split(address)[0], _CHANNEL_OPTIONS)
        carrying = asyncio.create_task(
            link.carry(self._channels[address], self._key, self.gathering)
        )
        try:
            ends: list[asyncio.Future[None]] = [carrying, self._replicas.outlived(address)]
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
            error = carrying.exception() if carrying.done() and not carrying.cancelled() else None
            if isinstance(error, grpc.aio.AioRpcError):
                link.key_refused = error.code() is grpc.StatusCode.UNAUTHENTICATED
        finally:
            carrying.cancel()
            self._links.pop(address).give_up()

    def _key(self) -> str:
        return _service_key(self._keyring.refresh()[0])
