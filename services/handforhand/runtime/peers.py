"""Calling another service. Services prove themselves with a key derived from their secret."""

import asyncio
import hmac
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import lru_cache
from typing import Any, Final

import grpc
from google.protobuf.message import Message

from handforhand.internal.v1.internal_pb2 import Caller
from handforhand.runtime import failures, methods, serving
from handforhand.runtime.failures import Unauthenticated
from handforhand.runtime.keyring import SERVICES, Keyring, key_for
from handforhand.runtime.roster import Roster, ServiceDown
from handforhand.runtime.tls import Dialler

CALL_SECONDS: Final = 10

_CHANNEL_OPTIONS: Final = [
    *serving.KEEPALIVE,
    ("grpc.enable_http_proxy", 0),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
    ("grpc.max_receive_message_length", 64 * 2**20),
]


@lru_cache(maxsize=16)
def _service_key(secret: str) -> str:
    return key_for(SERVICES, secret).hex()


class Peers:
    def __init__(self, roster: Roster, keyring: Keyring, dialler: Dialler) -> None:
        self.roster = roster
        self._keyring, self._dialler = keyring, dialler
        self._channels: dict[str, grpc.aio.Channel] = {}

    @property
    def credentials(self) -> tuple[tuple[str, Any], ...]:
        return (("service-key", _service_key(self._keyring.refresh()[0])),)

    async def authenticate(self, call: serving.Arrival) -> Caller:
        shown = call.metadata.get("service-key", "")
        keys = map(_service_key, self._keyring.refresh())
        if not (shown.isascii() and any(hmac.compare_digest(shown, key) for key in keys)):
            raise Unauthenticated("only services with the same secret may call this port")
        return Caller.FromString(call.metadata.get("caller-bin", b""))

    async def call(
        self, service: str, journal: str, request: Message, caller: Caller | None = None
    ) -> Any:
        """The request's type says which RPC this is."""
        address, method = self.roster.choose(service, journal), methods.taking(type(request))
        metadata = self.credentials
        if caller:
            metadata += (("caller-bin", caller.SerializeToString()),)
        start: Any = self.channel(address).unary_unary(method.path)
        call = start(request.SerializeToString(), metadata=metadata, timeout=CALL_SECONDS)
        try:
            async with self.unless_outlived(service, address):
                reply = await call
        except grpc.aio.AioRpcError as error:
            if refusal := failures.refusal_in(error):
                raise refusal from None
            self.roster.suspect(address)
            raise ServiceDown(service) from None
        return method.response.FromString(reply)

    @asynccontextmanager
    async def unless_outlived(self, service: str, address: str) -> AsyncIterator[None]:
        """Stop waiting for a replica that has frozen, as soon as another could answer."""
        outlived = self.roster.outlived(address)
        try:
            async with asyncio.timeout(None) as limit:

                def give_up(_: object) -> None:
                    if waiting:
                        limit.reschedule(0)

                waiting = True
                outlived.add_done_callback(give_up)
                try:
                    yield
                finally:
                    waiting = False
                    outlived.remove_done_callback(give_up)
        except TimeoutError:
            raise ServiceDown(service) from None

    def channel(self, address: str) -> grpc.aio.Channel:
        if address not in self._channels:
            self._channels[address] = self._dialler.dial(address, _CHANNEL_OPTIONS)
        return self._channels[address]

    async def close_unused(self) -> None:
        for address in [address for address in self._channels if not self.roster.knows(address)]:
            await self._channels.pop(address).close(None)

    async def close(self) -> None:
        while self._channels:
            await self._channels.popitem()[1].close(None)
