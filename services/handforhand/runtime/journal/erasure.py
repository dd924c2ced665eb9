"""Removing an event from the store, in small steps that can each be repeated.

The event's own journal goes last, since it says what else there is.
"""

import asyncio
from collections.abc import Iterator, Sequence
from typing import Final, TypeVar

from handforhand.engine.units import Millis
from handforhand.runtime.journal import collections, feed
from handforhand.runtime.journal.history import Listing
from handforhand.runtime.journal.kind import SomeKind, Traces, kind_of
from handforhand.runtime.process.node import Node

T = TypeVar("T")

_AT_ONCE: Final = 100


async def erase(
    node: Node, kinds: Sequence[SomeKind], event: str, created_at: Millis, traces: Traces
) -> None:
    store, history, kind = node.store, node.history, kind_of(event, kinds)

    def listings(*directories: str) -> list[Listing]:
        return [Listing(directory, created_at) for directory in directories]

    # The feed is told before it loses anything.
    await store.condemn(event, feed.notice_of_deletion(event, node.clock.now()))
    await history.scrub_feed(event)
    for parts in _in_pieces(traces.parts):
        await asyncio.gather(*(store.delete(part, collections.ALL) for part in parts))
    for each in kinds:
        await store.clear_alarms(each.name, list(filter(each.has_id, (event, *traces.parts))))
    for directories in _in_pieces(traces.directories):
        await history.unlist(event, listings(*directories))
    await store.delete(event, collections.ALL, listings(kind.directory, kind.open_directory))


def _in_pieces(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return (items[start : start + _AT_ONCE] for start in range(0, len(items), _AT_ONCE))
