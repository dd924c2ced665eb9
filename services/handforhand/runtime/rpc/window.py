"""Writing to a relay no faster than its other end reads.

A process reads one message in a few turns of its event loop, however many are waiting. When it is
busy its turns are long, and small messages would pile up inside gRPC until every call was overdue.
So each message says how many its writer has read, and what is not yet welcome waits here, where it
can share the next message.
"""

from typing import Final, TypeVar

from handforhand.internal.v1.relay_pb2 import Answer, Call
from handforhand.runtime.rpc.outbox import Outbox

Part = TypeVar("Part", Call, Answer)

MOST_UNREAD: Final = 2  # with one, even a quiet relay would write twice for each call
_BYTES_IN_A_MESSAGE: Final = 2**20  # and one part more


class Window(Outbox[Part]):
    """Each batch is one message. An empty one only tells `read`, and is not itself counted."""

    def __init__(self) -> None:
        super().__init__()
        self.read = self._told = 0
        self._written = self._read_there = 0

    def heard(self, parts: int, read_there: int) -> None:
        """Of a message from the other end."""
        self.read += parts > 0
        self._read_there = read_there
        if self._waiting or self._holds_up_the_other:
            self._bell.set()

    @property
    def _holds_up_the_other(self) -> bool:
        return self.read - self._told >= MOST_UNREAD

    def _take(self) -> list[Part] | None:
        parts = self._one_message() if self._written - self._read_there < MOST_UNREAD else []
        if not (parts or self._holds_up_the_other):
            return None
        self._written += bool(parts)
        self._told = self.read
        return parts

    def _one_message(self) -> list[Part]:
        count = size = 0
        for part in self._waiting:
            if size > _BYTES_IN_A_MESSAGE:
                self._bell.set()
                break
            count, size = count + 1, size + part.ByteSize()
        parts, self._waiting = self._waiting[:count], self._waiting[count:]
        return parts
