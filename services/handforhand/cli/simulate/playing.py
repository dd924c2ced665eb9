"""Playing the runs, with a word on standard error if they take long."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

import typer

from handforhand.cli.results import HistoryFile
from handforhand.simulation.forecast import Forecast
from handforhand.simulation.rehearsal import Rehearsal
from handforhand.simulation.runs import Series, after_the_first

_ERASE_LINE: Final = "\r\x1b[K"


def play_runs(
    series: Series, runs: int, histories: HistoryFile | None
) -> tuple[Rehearsal, Forecast]:
    """The first run, and what all of them say."""
    which = f"Run 1 of {runs:,}. " * (runs > 1)
    with _ticker() as ticker, after_the_first(series, runs) as others:

        def after_hand(first: Rehearsal, table: int) -> None:
            if histories:
                histories.add(first.last_hand_at(table))
            t = first.tournament
            ticker.say(f"{which}Level {t.clock.level}: {t.left:,} players left.")

        first = series.play(1, after_hand)
        timelines = [first.timeline]
        for timeline in others:
            timelines.append(timeline)
            ticker.say(f"{len(timelines):,} of {runs:,} runs played.")
    return first, Forecast(timelines)


class _Ticker:
    """In place on a terminal, else a line now and then."""

    def __init__(self) -> None:
        self._in_place = sys.stderr.isatty()
        self._seconds_between = 0.2 if self._in_place else 5
        self._due = time.monotonic() + self._seconds_between

    def say(self, news: str) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + self._seconds_between
            self.erase()
            typer.echo(news, err=True, nl=not self._in_place)

    def erase(self) -> None:
        if self._in_place:
            typer.echo(_ERASE_LINE, err=True, nl=False)


@contextmanager
def _ticker() -> Iterator[_Ticker]:
    ticker = _Ticker()
    try:
        yield ticker
    finally:
        ticker.erase()
