"""How a tournament's field and biggest stacks have gone over time.

A sample is kept in a slot, where it replaces any earlier one. Slots widen as the tournament ages,
so their number grows only with the logarithm of its length.
"""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import takewhile
from typing import Final

from handforhand.engine.tournament import places
from handforhand.engine.tournament.events import TournamentEvent, course, entries
from handforhand.engine.tournament.state import Tournament
from handforhand.engine.units import Millis
from handforhand.store.v1.history_pb2 import Sample
from handforhand.v1 import tournament_service_pb2 as pb
from handforhand.views import wire

MOST_SAMPLES: Final = 240

_MOST_STACKS: Final = 500
_SMALL_FIELD: Final = 100  # in which each elimination is worth a sample, and costs little
_SLOT_BITS: Final = 8  # a slot's time keeps this many of its leading bits


def sample_after(
    t: Tournament, events: Sequence[TournamentEvent], now: Millis
) -> tuple[int, Sample] | None:
    """The slot and the sample, if these events call for one. The clock's ticks do."""
    if t.started_at is None:
        return None
    kinds = set(map(type, events))
    if course.Started in kinds and not t.over:
        return 0, _sample(t, now)
    notable = course.ClockSet in kinds or course.Ended in kinds
    if notable or (entries.Placed in kinds and t.left <= _SMALL_FIELD):
        elapsed = max(1, now - t.started_at)
        dropped = max(0, elapsed.bit_length() - _SLOT_BITS)
        return elapsed >> dropped << dropped, _sample(t, now)
    return None


def thinned(slots: Sequence[int]) -> list[int]:
    """The first, and the last in each stretch of time, with stretches as short as will fit."""
    kept, width = sorted(slots), 1
    while len(kept) > MOST_SAMPLES:
        width += width // 4 + 1
        kept[1:] = {slot // width: slot for slot in kept[1:]}.values()
    return kept


def add(history: pb.GetTournamentHistoryResponse, sample: Sample) -> None:
    """With a point for each of the history's entries that the sample has."""
    for line in history.stacks:
        at = bisect_left(sample.entry_ids, line.entry_id)
        if at < len(sample.entry_ids) and sample.entry_ids[at] == line.entry_id:
            line.points.add(sample=len(history.samples), stack=sample.stacks[at])
    history.samples.add(
        time=wire.timestamp(sample.time),
        level=sample.level,
        big_blind=sample.big_blind,
        entries=sample.entries,
        players_left=sample.players_left,
        average_stack=sample.chips // max(1, sample.players_left),
        biggest_stack=sample.biggest_stack,
    )


def _sample(t: Tournament, now: Millis) -> Sample:
    if t.left:
        left, chips = t.left, t.chips
        biggest = [(entry, -negated) for negated, entry in t.by_stack.islice(0, _MOST_STACKS)]
    else:  # the end has given everyone a place, and left the last of them their chips
        last = list(takewhile(lambda entry: entry.stack, places.standings(t)))
        left, chips = len(last), sum(entry.stack for entry in last)
        biggest = [(entry.id, entry.stack) for entry in last[:_MOST_STACKS]]
    biggest.sort()
    stacks = [stack for _, stack in biggest]
    return Sample(
        time=now,
        level=t.clock.level,
        big_blind=t.clock.blinds.big,
        entries=len(t.entries),
        players_left=left,
        chips=chips,
        biggest_stack=max(stacks, default=0),
        entry_ids=[entry for entry, _ in biggest],
        stacks=stacks,
    )
