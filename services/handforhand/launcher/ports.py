"""Ports that a restarted child can have again."""

import random
from contextlib import ExitStack

from handforhand.launcher.failure import LaunchFailed
from handforhand.runtime.rpc.addresses import address, bind

LOOPBACK = "127.0.0.1"

# Below those that the system gives to outgoing connections, one of which could otherwise take a
# child's port in the moment that it is down.
_QUIET_PORTS = range(20_000, 30_000)
_TRIES = 50


class Ports(ExitStack):
    """Holds each until it closes, so that none is given out twice."""

    def take(self, host: str, wanted: int = 0) -> int:
        """`wanted` if nothing listens on it, or any free port if it is 0."""
        if not 0 <= wanted <= 65_535:
            raise LaunchFailed(f"A port is from 0 to 65535, not {wanted}.")
        for port in [wanted] if wanted else random.SystemRandom().sample(_QUIET_PORTS, _TRIES):
            try:
                self.enter_context(bind(host, port))
            except (OSError, UnicodeError) as error:
                cause = error
            else:
                return port
        raise LaunchFailed(f"Cannot listen on {address(host, wanted)}: {cause}")


def available_port(host: str, wanted: int = 0) -> int:
    with Ports() as ports:
        return ports.take(host, wanted)
