"""Garbage collection that does not stall play.

A full collection looks at every object, which takes most of a second with 10,000 streams open. So
only the young generations are collected. Python does that when the heap has grown, but streams
replace their objects without growing it, and the young pile up: so it is also done by the clock.

A full collection is the last resort, for when the heap has doubled since the one before. That
bounds whatever cycles have grown old. A crowd that arrives doubles it too, and is no garbage: so
each running task is allowed its share of the heap.
"""

import asyncio
import gc
import sys
import time
from typing import Final

_NEVER: Final = 2**31 - 1
_YOUNG_OBJECTS: Final = 2000
_YOUNG_SECONDS: Final = 0.05
_IDLE_SECONDS: Final = 0.25
_IDLE_WORK_SECONDS: Final = 0.005  # of CPU, in which few objects can have been replaced
_SMALL_HEAP: Final = 1_000_000  # blocks
_BLOCKS_A_TASK: Final = 70  # a gRPC stream's have about 55, and a WebSocket's 95
_HEAP_SECONDS: Final = 10


def keep_pauses_short() -> None:
    """For as long as the running event loop lasts."""
    gc.freeze()  # the imports, which stay
    gc.set_threshold(_YOUNG_OBJECTS, 0, _NEVER)
    _collect_the_young()
    _collect_all_if_doubled(_SMALL_HEAP)


def _collect_the_young(worked_before: float = 0) -> None:
    gc.collect(1)
    worked = time.process_time()
    wait = _IDLE_SECONDS if worked - worked_before < _IDLE_WORK_SECONDS else _YOUNG_SECONDS
    asyncio.get_running_loop().call_later(wait, _collect_the_young, worked)


def _collect_all_if_doubled(blocks: int) -> None:
    if sys.getallocatedblocks() > 2 * blocks:  # only then, since counting 30,000 tasks takes 25 ms
        blocks = max(blocks, _BLOCKS_A_TASK * len(asyncio.all_tasks()))
    if sys.getallocatedblocks() > 2 * blocks:
        gc.collect()
        blocks = max(_SMALL_HEAP, sys.getallocatedblocks())
    asyncio.get_running_loop().call_later(_HEAP_SECONDS, _collect_all_if_doubled, blocks)
