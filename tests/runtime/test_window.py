"""Two ends of a relay, joined by lists that are read only when a test says so."""

import asyncio

import pytest

from handforhand.internal.v1.relay_pb2 import Call
from handforhand.runtime.rpc.window import MOST_UNREAD, Window


class End:
    def __init__(self):
        self.window, self.written = Window(), []
        self.writing = asyncio.create_task(self._write())

    async def _write(self):
        async for parts in self.window.batches_while(asyncio.Event().wait()):
            self.written.append(([part.serial for part in parts], self.window.read))

    async def put(self, *serials, size=0):
        for serial in serials:
            self.window.put(Call(serial=serial, request=bytes(size)))
        await settled()

    async def read_from(self, other):
        messages, other.written = other.written, []
        for parts, read in messages:
            self.window.heard(len(parts), read)
        await settled()
        return [parts for parts, _ in messages]


async def settled():
    for _ in range(5):
        await asyncio.sleep(0)


@pytest.fixture
async def ends():
    both = End(), End()
    yield both
    for end in both:
        end.writing.cancel()


async def test_what_a_busy_reader_has_no_room_for_waits_and_comes_in_one_message(ends):
    quick, busy = ends
    for serial in range(1, 101):
        await quick.put(serial)
    assert await busy.read_from(quick) == [[1], [2]]
    assert await quick.read_from(busy) == [[]]
    assert await busy.read_from(quick) == [list(range(3, 101))]


async def test_a_relay_that_keeps_up_writes_nothing_but_calls_and_answers(ends):
    caller, callee = ends
    for serial in range(1, 10):
        await caller.put(serial)
        assert await callee.read_from(caller) == [[serial]]
        await callee.put(serial)
        assert await caller.read_from(callee) == [[serial]]
    assert (caller.written, callee.written) == ([], [])


async def test_ends_that_have_both_filled_their_windows_free_each_other(ends):
    one, other = ends
    for serial in range(1, MOST_UNREAD + 2):
        await one.put(serial)
        await other.put(serial)
    heard = []
    for _ in range(3):
        heard += await one.read_from(other) + await other.read_from(one)
    assert heard.count([MOST_UNREAD + 1]) == 2
    assert (one.written, other.written) == ([], [])


async def test_large_parts_go_in_several_messages_and_in_order(ends):
    writer, reader = ends
    await writer.put(1, 2, 3, 4, 5, size=600_000)
    assert await reader.read_from(writer) == [[1, 2], [3, 4]]
    await writer.read_from(reader)
    assert await reader.read_from(writer) == [[5]]
