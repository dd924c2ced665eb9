"""Several runs of one event, on as many cores as there are."""

import multiprocessing
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Final

from handforhand.engine.tournament.settings import Settings
from handforhand.simulation.rehearsal import Rehearsal
from handforhand.simulation.timeline import Timeline

_WORTH_MORE_PROCESSES: Final = 150  # players in the later runs: fewer are done before one starts


def nth_run(settings: Settings, players: int, seed: int, number: int) -> Rehearsal:
    """Runs count from 1. Each is the same however many others there are."""
    return Rehearsal(settings, players, f"{seed}/{number}")


@contextmanager
def after_the_first(
    settings: Settings, players: int, seed: int, runs: int
) -> Iterator[Iterator[Timeline]]:
    """Their timelines, in order. They may be under way while the caller plays the first."""
    play, numbers = partial(_play, settings, players, seed), range(2, runs + 1)
    if _cores() == 1 or players * len(numbers) < _WORTH_MORE_PROCESSES:
        yield map(play, numbers)
        return
    processes = min(_cores(), len(numbers))
    with _deaf_to_ctrl_c():  # the workers inherit that, and leave Ctrl-C to us
        pool = multiprocessing.get_context("spawn").Pool(processes)
    with pool:
        yield pool.imap(play, numbers)


def _play(settings: Settings, players: int, seed: int, number: int) -> Timeline:
    return nth_run(settings, players, seed, number).play()


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
