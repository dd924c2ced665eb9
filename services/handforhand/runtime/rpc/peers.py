"""Calling another service."""

import asyncio
from typing import Any, Protocol

from google.protobuf.message import Message

from handforhand.internal.v1.internal_pb2 import Caller
from handforhand.internal.v1.relay_pb2 import Answer, Call
from handforhand.runtime.monitoring import stopwatch, tracing
from handforhand.runtime.process.replicas import Replicas, ServiceDown
from handforhand.runtime.rpc import methods
from handforhand.runtime.rpc.failures import Relayed
from handforhand.runtime.rpc.gathering import Gathering


class NoAnswer(Exception):
    """Nobody knows whether the call took effect."""

    def __init__(self, key_refused: bool = False) -> None:
        self.key_refused = key_refused


class Network(Protocol):
    gathering: Gathering

    async def send(self, address: str, call: Call) -> Answer:
        """Never twice. Raises NoAnswer."""


class Peers:
    def __init__(self, replicas: Replicas, network: Network) -> None:
        self._replicas, self.network = replicas, network

    async def call(
        self, service: str, journal: str, request: Message, caller: Caller | None = None
    ) -> Any:
        """The request's type says which RPC this is."""
        method = methods.taking(type(request))
        call = Call(method=method.name, request=request.SerializeToString(), caller=caller)
        if not tracing.current():
            return method.response.FromString(await self._send(service, journal, call))
        with tracing.span(f"relay {method.name}", "CLIENT", journal):
            call.traceparent = tracing.current()
            return method.response.FromString(await self._send(service, journal, call))

    async def _send(self, service: str, journal: str, call: Call) -> bytes:
        address = self._replicas.choose(service, journal)
        await self._replicas.require_heard(service, address)
        began = asyncio.get_running_loop().time()
        try:
            answer = await self.network.send(address, call)
        except NoAnswer as silence:
            self._replicas.suspect(address)
            raise ServiceDown(service, silence.key_refused) from None
        finally:
            if self._replicas.hears(service, address):  # an outage is not lateness
                self._replicas.lateness.note(service, asyncio.get_running_loop().time() - began)
        if spent := stopwatch.measured():
            spent["journal"] += answer.journal_seconds
            spent["engine"] += answer.engine_seconds
            spent["commit"] += answer.commit_seconds
        if answer.HasField("failure"):
            raise Relayed(answer.failure)
        return answer.response
