"""`handforhand load`: a crowd of players at human pace, to size an installation."""

import signal
import tempfile
from contextlib import ExitStack
from dataclasses import asdict, replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from handforhand.cli import options
from handforhand.cli.printing import fail, print_json, print_table, reporting_refusals

if TYPE_CHECKING:
    from handforhand.load.run import Report


class Transport(StrEnum):
    GRPC = "grpc"
    BROWSER = "browser"
    FALLBACK = "fallback"


def load(
    players: Annotated[int, typer.Option(min=2, max=100_000, help="How many connect.")] = 1000,
    seconds: Annotated[float, typer.Option(min=1, help="For how long they are measured.")] = 60,
    think: Annotated[
        float, typer.Option(min=0, max=10, help="Seconds that a decision takes, on average.")
    ] = 3,
    reconnect_every: Annotated[
        float,
        typer.Option(
            min=0, help="Seconds between a player's reconnections, on average; 0 is never."
        ),
    ] = 300,
    transport: Annotated[
        Transport,
        typer.Option(
            help="Players are programs, 50 to a connection; or each is the web app, on its "
            "WebSocket or on the requests that it falls back to."
        ),
    ] = Transport.GRPC,
    server: Annotated[
        str | None,
        typer.Option(
            metavar="HOST:PORT",
            help="Load this gateway, with its operator's token. It gets a free tournament, "
            "cancelled at the end.",
            show_default="start a server here",
        ),
    ] = None,
    url: Annotated[
        str | None,
        typer.Option(
            help="Where browsers find that gateway's web app.", show_default="its public URL"
        ),
    ] = None,
    token: options.Token = None,
    tls: options.Tls = False,
    tls_ca: options.TlsCa = None,
    data_dir: options.DataDir = None,
    secret: options.Secret = None,
    as_json: options.Json = False,
) -> None:
    """Play one big tournament, and report the latency and what it cost the server.

    Latency runs from when an action was due to when the last player at its table had it.

    Example: handforhand load --players 10000 --seconds 300
    """
    import uvloop

    from handforhand.cli.remote.calling import credentials
    from handforhand.client import ServerError
    from handforhand.launcher import cores
    from handforhand.launcher.stack import LaunchFailed, LocalStack
    from handforhand.load.http2 import Gateway
    from handforhand.load.run import Plan, measure

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if url and not (server and transport != Transport.GRPC):
        fail("--url is for browsers at another server: give --server and --transport browser too")
    if url and not url.startswith(("http://", "https://")):
        fail("--url must start with http:// or https://")
    plan = Plan(players, seconds, think, reconnect_every, transport, url or "")
    try:
        with ExitStack() as running, reporting_refusals():
            pids: list[int] = []
            if server is None:
                directory = running.enter_context(
                    tempfile.TemporaryDirectory(prefix="handforhand-")
                )
                replicas = cores.replicas_for(cores.usable())  # as `serve` would have
                stack = running.enter_context(LocalStack(Path(directory), replicas=replicas))
                server, pids, secret = stack.address, list(stack.pids().values()), stack.secret
                token, tls, tls_ca = None, False, None
                plan = replace(plan, url=stack.http_url)
            address = credentials.address_of(server)
            operator = credentials.for_server(address, token, data_dir, secret)
            report = uvloop.run(measure(Gateway(address, tls, tls_ca), operator, plan, pids))
    except* (LaunchFailed, ServerError, OSError) as failures:
        fail(str(failures.exceptions[0]), trusted=True)
    if as_json:
        print_json(asdict(report))
    else:
        _print(report)


def _print(report: "Report") -> None:
    rows = [
        ("Players", f"{report.players:,}"),
        ("Start to cards at every table", f"{report.start_seconds:.1f} s"),
        ("Actions", f"{report.actions:,}"),
        ("Reconnections", f"{report.reconnections:,}"),
        ("Latency, median", f"{report.p50_ms:.1f} ms"),
        ("Latency, 99th percentile", f"{report.p99_ms:.1f} ms"),
        ("Latency, worst", f"{report.max_ms:.1f} ms"),
        ("Errors", f"{report.errors:,}"),
        *((f"  {cause}", f"{count:,}") for cause, count in report.error_causes.items()),
        ("Time-outs", f"{report.timeouts:,}"),
    ]
    if report.server_cpu_seconds is not None and report.server_rss_bytes is not None:
        rows.append(("Server CPU", f"{report.server_cpu_seconds:.1f} s"))
        rows.append(("Server memory", f"{report.server_rss_bytes / 1e6:,.0f} MB"))
    print_table(("Figure", "Measured"), rows, text={"Figure"})
