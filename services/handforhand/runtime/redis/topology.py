"""Finding out which server has which keys."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Final

from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot
from redis.exceptions import RedisError, ResponseError

from handforhand.runtime.redis.location import Address, Location
from handforhand.runtime.redis.pipeline import StoreUnavailable, Word

_ASK_SECONDS: Final = 1  # during play, when the next server may know better
_FIRST_ASK_SECONDS: Final = 5  # a busy machine may take over a second for its first TLS handshake


@dataclass(frozen=True, slots=True)
class Topology:
    ranges: tuple[tuple[int, Address], ...]  # each one's last slot and its primary, in order
    is_cluster: bool = False

    @classmethod
    def of_one(cls, primary: Address) -> "Topology":
        return cls(((REDIS_CLUSTER_HASH_SLOTS, primary),))

    @property
    def primaries(self) -> set[Address]:
        return {primary for _, primary in self.ranges}

    def home_of(self, key: Word) -> Address:
        if len(self.ranges) == 1:
            return self.ranges[0][1]
        slot = _slot_of(key)
        return next((primary for last, primary in self.ranges if slot <= last), self.ranges[-1][1])


async def discover(location: Location, known: Topology | None) -> Topology:
    """From the first server that answers."""
    candidates = list(location.seeds)
    if known and known.is_cluster:
        candidates += sorted(known.primaries - set(candidates))
    ask = _ask_sentinel if location.sentinel_name else _ask_server
    for candidate in candidates:
        try:
            return await ask(location, candidate, _ASK_SECONDS if known else _FIRST_ASK_SECONDS)
        except (RedisError, OSError) as error:
            failure = error
    raise StoreUnavailable(failure)


async def _ask_sentinel(location: Location, sentinel: Address, seconds: float) -> Topology:
    login = {"username": None, "password": location.sentinel_password, "db": 0}
    question = "SENTINEL", "GET-MASTER-ADDR-BY-NAME", location.sentinel_name
    primary = await _ask(location, sentinel, question, seconds, **login)
    if primary is None:
        raise ResponseError(f"the sentinels watch nothing called {location.sentinel_name!r}")
    return Topology.of_one((primary[0].decode(), int(primary[1])))


async def _ask_server(location: Location, server: Address, seconds: float) -> Topology:
    if b"cluster_enabled:1" not in await _ask(location, server, ("INFO", "cluster"), seconds):
        return Topology.of_one(server)
    slots = await _ask(location, server, ("CLUSTER", "SLOTS"), seconds)
    ranges = [
        (last, (host.decode() if host else server[0], port))  # null behind a load balancer
        for _, last, (host, port, *_), *_ in slots
    ]
    if not ranges:
        raise ResponseError("the cluster has no slots assigned yet")
    return Topology(tuple(sorted(ranges)), is_cluster=True)


async def _ask(
    location: Location, server: Address, command: tuple[str, ...], seconds: float, **login: Any
) -> Any:
    patience = {"socket_timeout": seconds, "socket_connect_timeout": seconds}
    connection = location.connection(server, **patience, **login)
    try:
        await connection.send_command(*command)
        return await connection.read_response()
    finally:
        await connection.disconnect(nowait=True)


@lru_cache(maxsize=4096)
def _slot_of(key: Word) -> int:
    return key_slot(key if isinstance(key, bytes) else str(key).encode())
