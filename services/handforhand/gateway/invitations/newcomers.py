"""Somebody with no token, who is known by a key that their device has drawn."""

import math
from typing import Final

from handforhand.engine.refusals import InvalidField, NotNow
from handforhand.engine.text import LONGEST_NAME, require_line
from handforhand.gateway.security.limits import Bucket
from handforhand.gateway.security.tokens import Grant
from handforhand.runtime.process.guest_lists import digest
from handforhand.runtime.process.node import Node
from handforhand.runtime.rpc.failures import OverLimit
from handforhand.v1.auth_service_pb2 import ROLE_PLAYER

SHORTEST_KEY: Final = 32
AT_ONCE: Final = 60  # a whole club may come by one Wi-Fi address. After these, one a second


class DeviceKeySpent(NotNow):
    def __init__(self) -> None:
        super().__init__("the token that this device_key gave has been ended: draw a new key")


class TooManyNewcomers(OverLimit):
    def __init__(self, wait: float) -> None:
        super().__init__(f"too many newcomers from one address: {AT_ONCE}, and then one a second")
        self.limit, self.retry_after_ms = AT_ONCE, math.ceil(wait * 1000)


def checked_key(key: str) -> str:
    require_line("device_key", key, LONGEST_NAME)
    if len(key) < SHORTEST_KEY:
        raise InvalidField(
            "device_key", f"must be {SHORTEST_KEY} or more characters, drawn at random"
        )
    return key


def known_by(key: str) -> Grant:
    player = "guest-" + digest("player", checked_key(key))[:16]
    return guest(player, digest("token", key))


def guest(player: str, token_id: str) -> Grant:
    """For acting on their behalf. It is never signed."""
    return Grant(token_id, ROLE_PLAYER, player, "", 0, is_link=True, is_guest=True)


class Turnstile:
    """For each invitation and each caller."""

    def __init__(self, node: Node) -> None:
        self._elapsed = node.clock.elapsed
        self._buckets: dict[tuple[str, str], Bucket] = {}
        node.tasks.repeat(AT_ONCE, self._forget_the_idle)

    def count(self, event: str, caller: Grant) -> None:
        bucket = self._buckets.setdefault((event, caller.id), Bucket(1, burst_seconds=AT_ONCE))
        if wait := bucket.take(self._elapsed()):
            raise TooManyNewcomers(wait)

    async def _forget_the_idle(self) -> None:
        now = self._elapsed()
        self._buckets = {key: each for key, each in self._buckets.items() if each.full_at > now}
