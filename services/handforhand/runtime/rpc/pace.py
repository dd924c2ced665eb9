"""Writing to a relay no faster than its other end can read.

A process reads one message in a few turns of its event loop, however many are waiting. When it is
busy its turns are long, and small messages would pile up inside gRPC without limit. A write takes
as many turns as a read, so each end times its writes, and asks the other to leave such a gap.
"""

from collections import deque
from typing import Final

_GAP_SECONDS: Final = (0.04, 1.0)  # the least that is worth asking for, and the most
_WRITES_IN_A_ROW: Final = 3  # one stall must not slow what follows it


class Pace:
    def __init__(self) -> None:
        self.asked_of_us = 0.0  # seconds to leave after each message
        self._writes = deque([0.0], maxlen=_WRITES_IN_A_ROW)

    def wrote_in(self, seconds: float) -> None:
        self._writes.append(seconds)

    def to_ask(self) -> float:
        (least, most), gap = _GAP_SECONDS, 2 * min(self._writes)
        return min(gap, most) if gap >= least else 0
