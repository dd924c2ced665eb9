"""The bots that an author enters, and how they did."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from statistics import fmean
from typing import Any

from handforhand.cli.printing import counted, money, print_table, say
from handforhand.client.bots.script import BotFile
from handforhand.engine.text import LONGEST_NAME, folded
from handforhand.engine.units import PlayerId
from handforhand.simulation.confidence import CONFIDENCE, Estimate
from handforhand.simulation.runs import Series
from handforhand.simulation.scores import Score, cost_of_entry, score
from handforhand.simulation.timeline import Timeline


def guests(named: Sequence[str]) -> dict[PlayerId, BotFile]:
    """Each plays under its file's name, with a number if that is taken."""
    entered: dict[PlayerId, BotFile] = {}
    for file in map(BotFile.read, named):
        name = "".join(filter(str.isprintable, file.name)).strip()[: LONGEST_NAME - 10] or "bot"
        choices = (name, *(f"{name}-{n + 2}" for n in range(len(entered))))
        taken = set(map(folded, entered))
        entered[next(each for each in choices if folded(each) not in taken)] = file
    return entered


def as_json(series: Series, runs: Sequence[Timeline]) -> list[dict[str, Any]]:
    terms = {"cost": cost_of_entry(series.settings), "confidence": CONFIDENCE}
    return [
        {"player": name, "file": str(series.guests[name]), **terms, **asdict(each)}
        for name, each in _scores(series, runs).items()
    ]


def print_scores(series: Series, runs: Sequence[Timeline]) -> None:
    settings, scores = series.settings, _scores(series, runs)
    cost, totals = cost_of_entry(settings), [run.totals for run in runs]

    def cash(amount: float) -> str:
        return money(round(amount), settings.currency)

    def row(
        title: str, field: str, shown: Callable[[float], str], chance: float | None
    ) -> list[str]:
        figures = (_ranged(getattr(each, field), shown) for each in scores.values())
        return [title, *figures, "" if chance is None else shown(chance)]

    share, figure = "{:.1%}".format, "{:,.1f}".format
    rows = [
        row("Winnings", "winnings", cash, None),
        row(
            "In the money", "in_the_money", share, fmean(t.paid_places / t.entries for t in totals)
        ),
        row("First place", "first_place", share, fmean(1 / t.entries for t in totals)),
        row("Average place", "place", figure, fmean((t.entries + 1) / 2 for t in totals)),
    ]
    if cost:
        rows.insert(0, row("Return on entry", "roi", "{:+.1%}".format, None))
    say(
        f"{settings.name}: {counted(len(runs), 'tournament')} of {series.players:,} players with "
        f"seed {series.seed}. An entry costs {cash(cost)}.",
        "",
    )
    headings = ["Per tournament", *scores, "By chance"]
    note = f"In brackets: {CONFIDENCE:.0%} confidence. Four times the --runs about halves them."
    print_table(headings, rows, note, text=headings)
    say(*(_verdict(name, each.roi) for name, each in scores.items() if each.roi))


def _scores(series: Series, runs: Sequence[Timeline]) -> Mapping[PlayerId, Score]:
    return {name: score(name, runs, cost_of_entry(series.settings)) for name in series.guests}


def _ranged(of: Estimate, shown: Callable[[float], str]) -> str:
    return f"{shown(of.mean)} ({shown(of.low)} to {shown(of.high)})"


def _verdict(name: PlayerId, roi: Estimate) -> str:
    if roi.low <= 0 <= roi.high:
        return f"These runs do not show whether {name} makes or loses money in this field."
    return f"{name} {'makes' if roi.low > 0 else 'loses'} money in this field."
