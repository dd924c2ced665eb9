"""A way to a client that takes a message without being awaited, as a WebSocket does.

A stream that has one sends by it while its task sleeps. That task is woken only when the client is
behind, the log must be read, or the stream ends.
"""

from contextvars import ContextVar
from typing import Final, Protocol


class Outlet(Protocol):
    def is_clear(self) -> bool:
        """Whether the client has kept up with what was sent."""

    def send(self, message: bytes) -> None: ...


# For the stream that the current task goes on to open. All that it yields must go the same way.
OUTLET: Final[ContextVar[Outlet | None]] = ContextVar("outlet", default=None)
