"""`handforhand simulate`: rehearse an event with bots, on a virtual clock."""

import gc
import secrets
import signal
from typing import Annotated, Final

import typer

from handforhand.cli import amounts, options
from handforhand.cli.printing import fail, print_json, reporting_refusals
from handforhand.engine.units import MOST_AT_ONCE

_SEEDS_DRAWN: Final = 1_000_000
_RUNS_FOR_A_BOT: Final = 100


def simulate(
    event: Annotated[
        str | None,
        typer.Argument(
            metavar="EVENT.toml",
            help="An event's file; or, for a freezeout, a sheet of blinds, turbo, regular or deep.",
            show_default="the demo's freezeout",
        ),
    ] = None,
    players: Annotated[
        int | None,
        typer.Option(
            min=2,
            max=100_000,
            metavar="N",
            help="How many bots come, late ones included.",
            show_default="27, for each flight, or as near as the event allows",
        ),
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(metavar="S", help="The same seed gives the same play.", show_default="drawn"),
    ] = None,
    runs: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=100_000,
            metavar="R",
            help="Play it this often, for a range.",
            show_default=f"1, or {_RUNS_FOR_A_BOT} with a --bot",
        ),
    ] = None,
    bot: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE.py",
            help="Enter the file's function act(spot), and report how it does. May be repeated.",
            show_default=False,
        ),
    ] = None,
    table_size: Annotated[
        int | None,
        typer.Option(min=2, max=10, help="Seats at each table.", show_default="the event's, or 9"),
    ] = None,
    stack: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=MOST_AT_ONCE,
            metavar="CHIPS",
            help="The starting stack, in chips.",
            show_default="the event's",
        ),
    ] = None,
    level_minutes: options.LevelMinutes = None,
    seat_value: Annotated[
        str | None,
        typer.Option(
            metavar="AMOUNT",
            help=f"What a satellite's seat is worth. {amounts.HELP}",
            show_default="the file's, or ten buy-ins",
        ),
    ] = None,
    histories: options.Histories = None,
    as_json: options.Json = False,
) -> None:
    """Rehearse an event with bots: how long it lasts, and when the bubble and final table come.

    With --bot it reports that bot's results instead, with confidence intervals.

    It needs no server. With several runs, the standings and the histories are of the first.

    Examples:

    handforhand simulate friday.toml --players 60 --runs 20

    handforhand simulate examples/events/flights.toml --players 150

    handforhand simulate blinds.csv --stack 20000 --players 40 --seed 7 --histories friday.phhs

    handforhand simulate --bot examples/bots/tight.py --players 9 --runs 500
    """
    from handforhand.cli import results
    from handforhand.cli.faults import reporting_faults
    from handforhand.cli.simulate import figures, report, scorecard, terms
    from handforhand.cli.simulate.playing import play_runs
    from handforhand.simulation.runs import ProcessDied, Series

    with reporting_faults():
        guests = scorecard.guests(bot or ())
    with reporting_refusals(
        players="--players", level_minutes="--level-minutes", seat_value="--seat-value"
    ):
        settings = terms.settings(event, table_size, stack, level_minutes, seat_value)
        players = terms.field_size(settings, players, len(guests))
    if seed is None:
        seed = secrets.randbelow(_SEEDS_DRAWN)
        typer.echo(f"To repeat this rehearsal, add --seed {seed}.", err=True)
    series, runs = Series(settings, players, seed, guests), runs or (_RUNS_FOR_A_BOT if bot else 1)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    gc.freeze()  # all that was imported, which the collector would search again and again
    with results.history_file(histories) as file, reporting_faults():
        try:
            first, forecast = play_runs(series, runs, file)
        except ProcessDied as death:
            fail(str(death))
    if as_json:
        told = results.as_json(*first.results()) | figures.as_json(seed, forecast)
        print_json(told | {"bots": scorecard.as_json(series, forecast.runs)})
    elif guests:
        scorecard.print_scores(series, forecast.runs)
    else:
        report.print_forecast(settings, players, seed, forecast)
