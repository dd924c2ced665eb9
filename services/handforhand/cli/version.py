"""What is installed here, and what the server runs."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from handforhand.cli import options
from handforhand.cli.printing import fail, note, print_json, say
from handforhand.engine.refusals import Refusal

if TYPE_CHECKING:
    from handforhand.v1.monitor_service_pb2 import GetVersionResponse


def version(
    as_json: options.Json = False,
    server: Annotated[
        str, typer.Option(envvar="HANDFORHAND_SERVER", metavar="HOST:PORT", help="The gateway.")
    ] = f"127.0.0.1:{options.DEFAULT_PORT}",
    tls: options.Tls = False,
    tls_ca: options.TlsCa = None,
    token: options.Token = None,
    data_dir: options.DataDir = None,
    secret: options.Secret = None,
) -> None:
    """Print the release, the API and the stored format: this program's, and the server's.

    It says too whether this program's engine is compiled, which only makes it faster.

    It needs no server. If none answers, `server` is null in the JSON.

    Example: handforhand version --json
    """
    import asyncio

    from handforhand.cli.remote.calling import credentials
    from handforhand.cli.remote.showing.json_form import json_form
    from handforhand.client import ServerError
    from handforhand.launcher.failure import LaunchFailed
    from handforhand.runtime.process.version import engine_is_compiled, installed

    try:
        address = credentials.address_of(server)
    except Refusal as refusal:
        fail(str(refusal))
    try:
        proof = credentials.for_server(address, token, data_dir, secret)
        theirs = asyncio.run(_ask(address, proof, tls, tls_ca))
    except (LaunchFailed, Refusal, ServerError) as error:
        note(f"the version of {address} is not known: {error}")
        theirs = None
    compiled = engine_is_compiled()
    if as_json:
        more = {"compiled": compiled, "server": theirs and json_form(theirs)}
        print_json(json_form(installed()) | more)
        return
    say(_line("This program", installed()) + f", engine {'' if compiled else 'not '}compiled")
    if theirs:
        say(_line(f"The server at {address}", theirs))


async def _ask(
    address: str, token: Callable[[], str], tls: bool, ca: Path | None
) -> "GetVersionResponse":
    from handforhand.cli.remote.calling.desk import Desk
    from handforhand.v1.monitor_service_pb2 import GetVersionRequest

    async with Desk(address, token, False, tls, ca) as desk:
        return await desk.client.monitor.GetVersion(GetVersionRequest())


def _line(whose: str, it: "GetVersionResponse") -> str:
    return f"{whose}: release {it.release}, API {it.api}, stored format {it.stored_format}"
