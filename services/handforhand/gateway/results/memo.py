"""Answers that are slow to make and never change, kept within a bound."""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Hashable
from typing import Any, Final, TypeVar

T = TypeVar("T")

_ROWS_IN_A_KEY: Final = 20  # so that answers with no rows are bounded too


class Memo:
    def __init__(self, most_rows: int, at_once: int) -> None:
        self._kept: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()  # the last used last
        self._room, self._making = most_rows, asyncio.Semaphore(at_once)

    async def recall(
        self, key: Hashable, make: Callable[[], Awaitable[T]], rows: Callable[[T], int]
    ) -> T:
        """`make` must recall nothing itself, since it holds one of the few turns."""
        if key not in self._kept:
            async with self._making:
                if key not in self._kept:
                    made = await make()
                    self._keep(key, made, _ROWS_IN_A_KEY + rows(made))
                    return made
        self._kept.move_to_end(key)
        kept: T = self._kept[key][0]
        return kept

    def _keep(self, key: Hashable, answer: object, rows: int) -> None:
        if key not in self._kept:
            self._kept[key] = answer, rows
            self._room -= rows
        while self._room < 0:
            _, (_, freed) = self._kept.popitem(last=False)
            self._room += freed
