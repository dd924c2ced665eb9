"""The services' event loop: uvloop's, and quicker to hear from gRPC.

A thread of grpc.aio writes a byte to a socket for each operation that completes, and the loop reads
one byte in a turn. So a push to a thousand streams would cost a thousand turns. Worse, some 280
bytes fill the socket, and the thread then reports nothing until most are read: in a busy process,
whose turns are long, no call would be answered for seconds.
"""

import socket
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, Final

import uvloop
from grpc._cython import cygrpc  # type: ignore[attr-defined]

_ALL_BYTES: Final = 4096


class Loop(uvloop.Loop):
    def add_reader(  # type: ignore[override]
        self, fd: Any, callback: Callable[..., Any], *args: Any
    ) -> None:
        owner = getattr(callback.func, "__self__", None) if isinstance(callback, partial) else None
        if isinstance(owner, cygrpc.PollerCompletionQueue):
            callback = partial(_empty_first, fd, callback)
        super().add_reader(fd, callback, *args)


def _empty_first(signals: socket.socket, take_completions: Callable[[], None]) -> None:
    """That takes every completion there is, and each was queued before its byte was written."""
    with suppress(BlockingIOError):  # another thread's loop came first
        signals.recv(_ALL_BYTES)
    take_completions()
