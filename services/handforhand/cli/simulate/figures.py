"""A forecast as JSON. docs/direct/events.md lists the keys."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from handforhand.engine.units import SECOND
from handforhand.simulation.forecast import Forecast, LevelForecast, Spread, When
from handforhand.simulation.timeline import Milestone, StageFigures


def as_json(seed: int, forecast: Forecast) -> dict[str, Any]:
    return {
        "seed": seed,
        "runs": len(forecast.runs),
        "milestones": {each.value: _when(forecast.when(each)) for each in Milestone},
        "levels": [_level(level) for level in forecast.levels()],
        "totals": {name: _spread(total) for name, total in forecast.totals().items()},
        "stages": [_stage(stage) for stage in forecast.runs[0].stages],
    }


def _stage(stage: StageFigures) -> dict[str, Any]:
    figures = asdict(stage)
    figures["seconds"] = figures.pop("length") // SECOND
    return figures


def _when(when: When | None) -> dict[str, Any] | None:
    if when is None:
        return None
    return {"runs": when.runs, "seconds": _seconds(when.elapsed), "level": _spread(when.level)}


def _level(level: LevelForecast) -> dict[str, Any]:
    blinds = level.blinds
    return {
        "level": level.number,
        "small_blind": blinds.small,
        "big_blind": blinds.big,
        "ante": blinds.ante,
        "runs": level.runs,
        "start_seconds": _seconds(level.elapsed),
        "players_left": _spread(level.players_left),
        "average_stack": _spread(level.average_stack),
        "average_big_blinds": _spread(level.average_stack, lambda n: round(n / blinds.big, 1)),
    }


def _seconds(elapsed: Spread) -> dict[str, float]:
    return _spread(elapsed, lambda millis: millis // SECOND)


def _spread(of: Spread, shown: Callable[[int], float] = int) -> dict[str, float]:
    return {"min": shown(of.least), "median": shown(of.median), "max": shown(of.most)}
