"""Garbage collection that does not stall play.

A full collection looks at every object, which takes most of a second with 10,000 streams open. So
only the young generations are collected as they fill. A full one is the last resort, for when the
heap has doubled since the one before: that bounds whatever cycles have grown old.
"""

import gc
import sys
from typing import Final

_NEVER: Final = 2**31 - 1
_YOUNG_OBJECTS: Final = 2000
_SMALL_HEAP: Final = 1_000_000  # blocks


def keep_pauses_short() -> None:
    gc.set_threshold(_YOUNG_OBJECTS, 5, _NEVER)


class LastResort:
    def __init__(self) -> None:
        self._blocks_after_last = _SMALL_HEAP

    async def collect_if_doubled(self) -> None:
        if sys.getallocatedblocks() > 2 * self._blocks_after_last:
            gc.collect()
            self._blocks_after_last = max(_SMALL_HEAP, sys.getallocatedblocks())
