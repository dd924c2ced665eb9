"""A word on standard error about long work: in place on a terminal, else a line now and then."""

import sys
import time
from typing import Final, Self

import typer

_ERASE_LINE: Final = "\r\x1b[K"
SECONDS_BETWEEN_LINES: Final = 5


class Ticker:
    def __init__(self, silent: bool = False) -> None:
        self._silent, self._in_place = silent, sys.stderr.isatty() and not silent
        self._seconds_between = 0.2 if self._in_place else SECONDS_BETWEEN_LINES
        self._due = time.monotonic() + self._seconds_between

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._erase()

    def say(self, news: str) -> None:
        if time.monotonic() >= self._due and not self._silent:
            self._due = time.monotonic() + self._seconds_between
            self._erase()
            typer.echo(news, err=True, nl=not self._in_place)

    def count(self, verb: str, done: int, total: int, things: str) -> None:
        """`total` is 0 if it is not known."""
        if done <= total > 0:
            self.say(f"{verb} {done:,} of {total:,} {things} ({done / total:.0%}).")
        else:
            self.say(f"{verb} {done:,} {things}.")

    def _erase(self) -> None:
        if self._in_place:
            typer.echo(_ERASE_LINE, err=True, nl=False)
