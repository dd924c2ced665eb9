"""The whole heap is collected for old garbage, and never for a crowd."""

import asyncio
import gc
import sys

import pytest

from handforhand.runtime.process import garbage


@pytest.fixture
async def heap(monkeypatch):
    """Its size in blocks, which counts as small. It is looked at all the time."""
    thresholds, blocks = gc.get_threshold(), sys.getallocatedblocks()
    monkeypatch.setattr(garbage, "_SMALL_HEAP", blocks)
    monkeypatch.setattr(garbage, "_HEAP_SECONDS", 0.01)
    garbage.keep_pauses_short()
    yield blocks
    gc.set_threshold(*thresholds)


def full_collections():
    return gc.get_stats()[2]["collections"]


async def test_a_crowd_that_doubles_the_heap_does_not_stop_the_process(heap):
    over, before = asyncio.Event(), full_collections()

    async def stream(held):
        await over.wait()

    async with asyncio.TaskGroup() as streams:
        for _ in range(heap // 50):
            streams.create_task(stream([float(n) for n in range(55)]))
        await asyncio.sleep(0)
        await asyncio.sleep(0.05)
        assert sys.getallocatedblocks() > 2 * heap
        assert full_collections() == before
        over.set()


async def test_old_cycles_that_double_the_heap_are_collected(heap):
    cycle = [float(n) for n in range(2 * heap)]
    cycle.append(cycle)
    gc.collect(1)  # which makes it old
    del cycle
    assert sys.getallocatedblocks() > 2 * heap

    await asyncio.sleep(0.05)

    assert sys.getallocatedblocks() < 2 * heap
