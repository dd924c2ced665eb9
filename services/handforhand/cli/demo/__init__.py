"""`handforhand demo`: the real stack on free ports, and a freezeout played by bots."""

import signal
import tempfile
import threading
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated

import typer

from handforhand.cli import options
from handforhand.cli.printing import fail, print_json


def demo(
    players: Annotated[int, typer.Option(min=2, max=20_000, help="How many enter.")] = 27,
    table_size: options.TableSize = 9,
    watch: Annotated[
        bool, typer.Option("--watch", help="Play at a pace to follow, and print a link to it.")
    ] = False,
    play: Annotated[
        bool, typer.Option("--play", help="Keep a seat for you, print its link, and wait for you.")
    ] = False,
    http_port: Annotated[
        int, typer.Option(min=0, max=65535, help="For those links.", show_default="any free port")
    ] = 0,
    histories: options.Histories = None,
    as_json: options.Json = False,
) -> None:
    """Start the server, and have bots play a tournament on it: fast, unless you watch or play.

    Examples:

    handforhand demo --play --players 6

    handforhand demo --players 200 --histories demo.phhs
    """
    import uvloop

    from handforhand.cli import results
    from handforhand.cli.demo.audience import Audience
    from handforhand.cli.demo.event import play_freezeout
    from handforhand.client import ServerError
    from handforhand.launcher.stack import LaunchFailed, LocalStack

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as running:
        try:
            with results.history_file(histories) as file:
                directory = tempfile.TemporaryDirectory(prefix="handforhand-demo-")
                data_dir = Path(running.enter_context(directory))
                typer.echo("Starting Valkey and the four services…", err=True)
                stack = running.enter_context(LocalStack(data_dir, http_port=http_port))
                audience = Audience(stack.http_url, watch, play) if watch or play else None
                tournament, standings = uvloop.run(
                    play_freezeout(stack.address, stack.secret, players, table_size, file, audience)
                )
        except* (LaunchFailed, ServerError) as failures:
            fail(str(failures.exceptions[0]), trusted=True)
        if as_json:
            print_json(results.as_json(tournament, standings))
        else:
            results.print_standings(tournament, standings)
        if audience:
            with suppress(KeyboardInterrupt):
                typer.echo("The results and hands stay in your browser until Ctrl-C.", err=True)
                threading.Event().wait()
        elif not as_json:
            typer.echo("Next: `demo --play` keeps you a seat, and `serve` runs your own.", err=True)
