"""Whether a server will do. Every connection asks before it carries a command, and now and then.

So a replica that takes over, or a server that comes back with other settings, is held to the same
terms as the one that was there at the start.
"""

import re
from dataclasses import dataclass
from typing import Any, Final, TypeAlias

from redis.asyncio import Connection
from redis.exceptions import NoPermissionError, ResponseError

from handforhand.runtime.redis import rights
from handforhand.runtime.redis.location import UnusableStore
from handforhand.runtime.redis.pipeline import Command, StoreReadOnly, send

Info: TypeAlias = dict[str, str]

_OLDEST_VERSION: Final = 7
_DURABLE: Final = {"appendonly": "yes", "appendfsync": "always", "no-appendfsync-on-rewrite": "no"}
_KEEPS_UP: Final = re.compile(r"state=online,.*\blag=[01]\b")  # a replica reports once a second
_OR_ELSEWHERE: Final = (
    "or give --durability-elsewhere (HANDFORHAND_DURABILITY_ELSEWHERE=1)"
    " if something else keeps its writes"
)


@dataclass(frozen=True, slots=True)
class Terms:
    wait_for_replicas: int = 0
    durability_elsewhere: bool = False

    def replicas_wanted(self, info: Info) -> int:
        """To confirm each of this primary's commits.

        Unless a number is set, it is one while any keeps up. So the loss of the primary loses
        nothing that was acknowledged, and the loss of a replica does not end play.
        """
        if self.wait_for_replicas or self.durability_elsewhere:
            return self.wait_for_replicas
        return int(any(map(_KEEPS_UP.search, info.values())))

    async def check_primary(self, connection: Connection) -> Info:
        info = await _info(connection)
        if info.get("role") == "slave":
            raise StoreReadOnly(f"{_name(connection)} is a replica")
        await self._check(connection, info, f"Redis at {_name(connection)}")
        return info

    async def check_replica(self, connection: Connection) -> None:
        info = await _info(connection)
        if info.get("slave_priority") != "0":  # which is never promoted
            await self._check(connection, info, f"the Redis replica at {_name(connection)}")

    async def _check(self, connection: Connection, info: Info, server: str) -> None:
        version = info["redis_version"]
        if int(version.partition(".")[0]) < _OLDEST_VERSION:
            raise UnusableStore(f"{server} is too old: it is {version}, and must be 7.0 or later")
        if "sentinel_masters" in info:
            raise UnusableStore(f"{server} is a sentinel: its URL must begin redis+sentinel://")
        if info.get("maxmemory_policy", "noeviction") != "noeviction":
            raise UnusableStore(f"{server} could evict hands: set maxmemory-policy to noeviction")
        if forbidden := await self._forbidden(connection, info):
            raise UnusableStore(
                f"{server} does not let this user run {', '.join(forbidden)}:"
                " its ACL must allow that, with the keys ~hfh:* and the channels &hfh:*"
            )
        if not self.durability_elsewhere:
            _require_durable(server, await _durability(connection, info))

    async def _forbidden(self, connection: Connection, info: Info) -> list[str]:
        calls = [*rights.ALWAYS]
        calls += rights.IN_A_CLUSTER if info.get("cluster_enabled") == "1" else ()
        calls += rights.WITH_REPLICAS if self.replicas_wanted(info) else ()
        try:
            forbidden = await _ask(connection, ("EVAL", rights.FORBIDDEN, 0, *calls))
        except NoPermissionError:
            return ["EVAL"]
        return rights.names(map(bytes.decode, forbidden))


def parsed(info: bytes) -> Info:
    lines = info.decode(errors="replace").splitlines()
    return dict(line.split(":", 1) for line in lines if ":" in line)


async def _info(connection: Connection) -> Info:
    return parsed(await _ask(connection, ("INFO",)))  # Redis 6 refuses a list of sections


async def _durability(connection: Connection, info: Info) -> dict[str, str]:
    """Managed servers forbid or rename CONFIG. INFO has the first setting, and not the others."""
    try:
        flat = await _ask(connection, ("CONFIG", "GET", *_DURABLE))
    except ResponseError as error:
        if str(error).startswith("BUSY"):
            raise
        return {"appendonly": "no"} if info.get("aof_enabled") == "0" else {}
    return dict(zip(map(bytes.decode, flat[::2]), map(bytes.decode, flat[1::2]), strict=True))


def _require_durable(server: str, settings: dict[str, str]) -> None:
    wrong = [
        f"{name} {right}" for name, right in _DURABLE.items() if settings.get(name, right) != right
    ]
    if wrong:
        raise UnusableStore(
            f"{server} could lose acknowledged play in a crash:"
            f" set {' and '.join(wrong)}, {_OR_ELSEWHERE}"
        )
    if not settings.keys() >= {"appendonly", "appendfsync"}:
        raise UnusableStore(
            f"{server} will not say whether it has appendonly yes and appendfsync always:"
            f" allow CONFIG GET, {_OR_ELSEWHERE}"
        )


async def _ask(connection: Connection, command: Command) -> Any:
    await send(connection, [command])
    return await connection.read_response()


def _name(connection: Connection) -> str:
    return getattr(connection, "path", None) or f"{connection.host}:{connection.port}"
