from handforhand.engine.rules import Blinds
from handforhand.simulation import runs
from handforhand.simulation.forecast import Forecast, Spread
from handforhand.simulation.timeline import LevelStart, Milestone, Moment, Timeline
from tests.simulation.events import event


def run_of(*players_left):
    """A level lasts 10, and the run ends halfway through its last."""
    starts = [LevelStart(10 * n, Blinds(1, 2), p, 90 // p) for n, p in enumerate(players_left)]
    end = Moment(starts[-1].elapsed + 5, len(starts))
    sizes = [(start.elapsed, start.players_left) for start in starts] + [(end.elapsed, 0)]
    return Timeline({Milestone.END: end}, starts, sizes)


FORECAST = Forecast([run_of(9, 5, 2), run_of(9, 3), run_of(9, 6, 3)])


def test_a_level_counts_only_the_runs_that_reach_it():
    assert [(level.runs, level.players_left) for level in FORECAST.levels()] == [
        (3, Spread(9, 9, 9)),
        (3, Spread(3, 5, 6)),
        (2, Spread(2, 2, 3)),
    ]


def test_a_run_that_has_ended_has_no_players_left():
    assert FORECAST.length() == Spread(15, 25, 25)
    assert FORECAST.players_left(20) == Spread(0, 2, 3)


def test_a_milestone_that_no_run_reaches_has_no_time():
    assert FORECAST.when(Milestone.FINAL_TABLE) is None


def test_runs_are_the_same_in_other_processes(monkeypatch):
    monkeypatch.setattr(runs, "_WORTH_MORE_PROCESSES", 0)
    series = runs.Series(event(), players=4, seed=7)
    with runs.after_the_first(series, runs=3) as others:
        timelines = list(others)
    assert timelines == [series.timeline(number) for number in (2, 3)]
    assert timelines[0] != timelines[1]
