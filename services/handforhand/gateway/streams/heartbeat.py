"""What a gateway can say of the whole server without asking it anything."""

from typing import Final

from handforhand.runtime.process.node import Node
from handforhand.v1.stream_pb2 import Heartbeat
from handforhand.views import wire

REDIS: Final = "redis"
_BEHIND_THE_GATEWAY: Final = ("table", "tournament", "worker")


def down(node: Node) -> tuple[str, ...]:
    if node.replicas.outage().total:  # this gateway is up, so it is Redis that has not heard of it
        return (REDIS,)
    return tuple(service for service in _BEHIND_THE_GATEWAY if not node.replicas.count(service))


def now(node: Node) -> Heartbeat:
    return Heartbeat(
        time=wire.timestamp(node.clock.now()),
        down=down(node),
        outage_time=wire.timestamp(node.replicas.halted_until()),
    )
