"""Trying again while the server is unavailable, or asks for a wait."""

import asyncio
import math
import random
import time
from collections.abc import Callable
from contextvars import ContextVar
from typing import Final

from handforhand.client.errors import OverLimit, ServerError, Unavailable

# Where a person is told of each wait, and can stop it, a busy server is waited for without limit.
ON_BUSY: Final = ContextVar[Callable[[float], None] | None]("on_busy", default=None)

_FIRST_WAIT_SECONDS: Final = 0.05
_LONGEST_WAIT_SECONDS: Final = 1.0


class Backoff:
    def __init__(self, patience: float) -> None:
        """`patience` is for how many seconds of failure in a row to keep trying."""
        self._patience = patience
        self.reset()

    def reset(self) -> None:
        self._give_up_at: float | None = None
        self._wait = _FIRST_WAIT_SECONDS

    async def after(self, error: ServerError, deadline: float = math.inf) -> None:
        """Waits until it is time to try again, or raises the error. `deadline` is monotonic."""
        now = time.monotonic()
        self._give_up_at = self._give_up_at or now + self._patience
        least = _least_wait(error)
        if least and error.reason == "SERVER_BUSY" and (tell := ON_BUSY.get()):
            tell(least)
            self._give_up_at = now + least + self._patience
        if least is None or now >= self._give_up_at or now + least + self._wait >= deadline:
            raise error from None
        spread = self._wait * random.uniform(0.5, 1)  # a crowd must not return in step
        await asyncio.sleep(least + spread)
        self._wait = min(2 * self._wait, _LONGEST_WAIT_SECONDS)


def _least_wait(error: ServerError) -> float | None:
    if isinstance(error, OverLimit):
        return error.retry_after
    return 0 if isinstance(error, Unavailable) else None
