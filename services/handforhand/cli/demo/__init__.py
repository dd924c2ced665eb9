"""`handforhand demo`: the real stack on free ports, and a freezeout played by bots."""

import json
import signal
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from handforhand.cli import options
from handforhand.cli.printing import fail


def demo(
    players: Annotated[int, typer.Option(min=2, max=20_000, help="How many bots enter.")] = 27,
    table_size: options.TableSize = 9,
    histories: options.Histories = None,
    as_json: options.Json = False,
) -> None:
    """Start the server, and watch bots play a tournament on it with a fast clock.

    Example: handforhand demo --players 200 --histories demo.phhs
    """
    import uvloop

    from handforhand.cli import results
    from handforhand.cli.demo.event import play_freezeout
    from handforhand.cli.local.stack import LaunchFailed, LocalStack
    from handforhand.client import ServerError

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with (
            results.history_file(histories) as file,
            tempfile.TemporaryDirectory(prefix="handforhand-demo-") as data_dir,
        ):
            typer.echo("Starting Valkey and the four services…", err=True)
            with LocalStack(Path(data_dir)) as stack:
                playing = play_freezeout(stack.address, stack.secret, players, table_size, file)
                tournament, standings = uvloop.run(playing)
    except* (LaunchFailed, ServerError) as failures:
        fail(str(failures.exceptions[0]), trusted=True)
    if as_json:
        typer.echo(json.dumps(results.as_json(tournament, standings)))
    else:
        results.print_standings(tournament, standings)
