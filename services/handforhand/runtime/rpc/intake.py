"""A gRPC server that takes in all the calls that are waiting, and not one at a time.

grpc.aio asks its core for the next call only when it has the last, which takes five turns of the
event loop. In a busy process a turn is long, so new calls would queue where nobody can see, time or
refuse them, a reconnecting player's behind the spectators', until gRPC cancels them after 30 s.

It has no setting for this, so two of its private methods are extended. Any release may change them,
so pyproject.toml allows only those with which tests/runtime/test_intake.py has passed.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Any, Final

import grpc
from grpc._cython import cygrpc  # type: ignore[attr-defined]

AT_ONCE: Final = 200

_USUAL: Final[Any] = cygrpc.AioServer


def server(**options: Any) -> grpc.aio.Server:
    cygrpc.AioServer = _AskingAhead
    try:
        return grpc.aio.server(**options)
    finally:
        cygrpc.AioServer = _USUAL


class _Arrived(asyncio.Future[Any]):
    """`asyncio.wait` gives it back with no turn of the loop."""

    def __init__(self, call: Any) -> None:
        super().__init__()
        self.set_result(call)

    def add_done_callback(self, callback: Callable[[Any], object], /, **_: Any) -> None:
        callback(self)


class _AskingAhead(_USUAL):  # type: ignore[misc]
    def __init__(self, *arguments: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        self._asked = deque[asyncio.Future[Any]]()  # the core answers them in order

    def _make_request_call_future(self, registered_method: bytes | None) -> Any:
        if registered_method:
            return super()._make_request_call_future(registered_method)
        while len(self._asked) < AT_ONCE:
            self._asked.append(super()._make_request_call_future(None))
        first = self._asked.popleft()
        has_come = first.done() and not first.cancelled() and not first.exception()
        return _Arrived(first.result()) if has_come else first

    async def _server_main_loop(self, started: Any) -> None:
        try:
            await super()._server_main_loop(started)
        finally:  # a call that is still held here would keep the server from stopping
            while self._asked:
                self._asked.pop().add_done_callback(lambda it: it.cancelled() or it.exception())
