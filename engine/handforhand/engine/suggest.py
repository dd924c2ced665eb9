"""Proposing a structure that ends at about the time wanted.

An event ends near the level at which all its chips make a certain number of big blinds: more with
longer levels, which leave more hands to go broke in. The blinds climb to that level by even steps
along a ladder of round amounts.
"""

from bisect import bisect_left
from collections.abc import Sequence
from math import sqrt
from typing import Final

from handforhand.engine.refusals import require_between
from handforhand.engine.rules import Blinds
from handforhand.engine.structure import Break, Level, Step
from handforhand.engine.units import HOUR, MINUTE, MOST_CHIPS, Chips, Millis

_USUAL_DEPTH: Final = 100  # big blinds in a starting stack
_GREATEST_DEPTH: Final = 500
_MOST_LEVELS: Final = 200
_BREAK: Final[Millis] = 5 * MINUTE
_PLAY_BETWEEN_BREAKS: Final[Millis] = 55 * MINUTE
_USUAL_MINUTES: Final = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 45, 60, 75, 90, 120)
_SMALL_BLINDS: Final = (
    *(1, 2, 3, 4, 5, 10, 15, 20, 25, 30, 40, 50, 75),
    *(n * 10**zeros for zeros in range(1, 14) for n in (10, 15, 20, 25, 30, 40, 50, 60, 80)),
)


def suggest(
    players: int, stack: Chips, duration: Millis, level_duration: Millis | None = None
) -> tuple[Step, ...]:
    """Levels and breaks that fill `duration`, to the nearest level."""
    require_between("players", players, 2, 10_000_000)
    require_between("stack", stack, 20, MOST_CHIPS // players)
    require_between("duration", duration // MINUTE, 10, 200 * HOUR // MINUTE, " minutes")
    usual = _rung(stack // _USUAL_DEPTH)
    if level_duration is None:
        level_duration = _level_duration(duration, usual, players * stack)
    shortest = max(1, duration // MINUTE // _MOST_LEVELS)
    require_between(
        "level_duration", level_duration // MINUTE, shortest, duration // MINUTE // 2, " minutes"
    )
    levels = _levels_in(duration, level_duration)
    last = _last_rung(usual, players * stack, level_duration)
    # Time to spare goes into a deeper start, and only then into playing the same blinds twice.
    first = max(_rung(stack // _GREATEST_DEPTH), min(usual, last - levels + 1))
    rungs = (first + round((last - first) * n / (levels - 1)) for n in range(levels))
    smalls = (_SMALL_BLINDS[rung] for rung in rungs)
    return timetable([Blinds(small, 2 * small, 2 * small) for small in smalls], level_duration)


def timetable(levels: Sequence[Blinds], level_duration: Millis) -> tuple[Step, ...]:
    """Levels of one length, with a break about every hour."""
    steps: list[Step] = []
    for played, blinds in enumerate(levels):
        if played and played % _levels_between_breaks(level_duration) == 0:
            steps.append(Break(_BREAK))
        steps.append(Level(blinds, level_duration))
    return tuple(steps)


def _levels_between_breaks(level_duration: Millis) -> int:
    return -(-_PLAY_BETWEEN_BREAKS // level_duration)


def _levels_in(duration: Millis, level_duration: Millis) -> int:
    between = _levels_between_breaks(level_duration)
    sessions, rest = divmod(duration, between * level_duration + _BREAK)
    return max(2, sessions * between + min(between, round(rest / level_duration)))


def _last_rung(first: int, chips: Chips, level_duration: Millis) -> int:
    """Fitted to rehearsals: 31 big blinds in play with levels of 5 minutes, and 63 with 20."""
    big_blinds_at_the_end = round(14 * sqrt(level_duration / MINUTE))
    return max(first + 1, _rung(chips // big_blinds_at_the_end))


def _level_duration(duration: Millis, first: int, chips: Chips) -> Millis:
    """The shortest usual length at which every level can have blinds of its own."""
    lengths = [minutes * MINUTE for minutes in _USUAL_MINUTES if 2 * minutes * MINUTE <= duration]
    for each in lengths:
        if _levels_in(duration, each) <= _last_rung(first, chips, each) - first + 1:
            return each
    return lengths[-1]


def _rung(big_blind: Chips) -> int:
    """Where the nearest round blinds are on the ladder."""
    above = bisect_left(_SMALL_BLINDS, big_blind / 2)
    nearby = range(max(0, above - 1), above + 1)
    return min(nearby, key=lambda rung: abs(2 * _SMALL_BLINDS[rung] - big_blind))
