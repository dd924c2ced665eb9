"""What several runs say together."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from statistics import median_low

from handforhand.engine.rules import Blinds
from handforhand.engine.units import Millis
from handforhand.simulation.timeline import LevelStart, Milestone, Timeline, Totals


@dataclass(frozen=True, slots=True)
class Spread:
    """Each of the three is a figure that some run had."""

    least: int
    median: int
    most: int

    @classmethod
    def of(cls, figures: Iterable[int]) -> "Spread":
        in_order = sorted(figures)
        return cls(in_order[0], median_low(in_order), in_order[-1])


@dataclass(frozen=True, slots=True)
class When:
    runs: int  # that got there
    elapsed: Spread
    level: Spread


@dataclass(frozen=True, slots=True)
class LevelForecast:
    """As the level starts."""

    number: int
    blinds: Blinds
    runs: int  # that got there
    elapsed: Spread
    players_left: Spread
    average_stack: Spread


@dataclass(frozen=True, slots=True)
class Forecast:
    runs: Sequence[Timeline]

    def when(self, milestone: Milestone) -> When | None:
        moments = [run.milestones[milestone] for run in self.runs if milestone in run.milestones]
        if not moments:
            return None
        elapsed, levels = (m.elapsed for m in moments), (m.level for m in moments)
        return When(len(moments), Spread.of(elapsed), Spread.of(levels))

    def length(self) -> Spread:
        return Spread.of(run.milestones[Milestone.END].elapsed for run in self.runs)

    def levels(self) -> list[LevelForecast]:
        return [
            _level(n + 1, [run.levels[n] for run in self.runs if n < len(run.levels)])
            for n in range(max(len(run.levels) for run in self.runs))
        ]

    def totals(self) -> dict[str, Spread]:
        """By the names of the fields of `Totals`."""
        return {
            field.name: Spread.of(getattr(run.totals, field.name) for run in self.runs)
            for field in fields(Totals)
        }

    def players_left(self, elapsed: Millis) -> Spread:
        """A run that has ended has none."""
        return Spread.of(
            run.field_sizes[bisect_right(run.field_sizes, elapsed, key=lambda at: at[0]) - 1][1]
            for run in self.runs
        )


def _level(number: int, starts: Sequence[LevelStart]) -> LevelForecast:
    return LevelForecast(
        number,
        starts[0].blinds,
        len(starts),
        Spread.of(start.elapsed for start in starts),
        Spread.of(start.players_left for start in starts),
        Spread.of(start.average_stack for start in starts),
    )
