"""Turns `async def pause(desk, tournament, why)` into a command.

A parameter's name says what stands for it on the command line:

desk                        --json, and the options that reach a server
why                         --reason, --preview, --precondition and --yes
tournament, table, event    an argument with its id or name, which is looked up

Beside such an event, a parameter that `arguments` declares as a player takes a name too.
"""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Iterable
from copy import copy
from pathlib import Path
from typing import Annotated, Any, Final, get_args

import typer
from typer.models import OptionInfo

from handforhand.cli import options, times
from handforhand.cli.amounts import NotAnAmount
from handforhand.cli.printing import fail, note
from handforhand.cli.remote.calling import arguments, credentials, finding
from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.calling.outbox import Outbox
from handforhand.cli.remote.calling.previews import Why
from handforhand.cli.wording import Wording
from handforhand.client import Denied, ServerError, Unavailable
from handforhand.client.retries import ON_BUSY
from handforhand.engine.refusals import Refusal
from handforhand.launcher.failure import LaunchFailed

Command = Callable[..., Awaitable[None]]
Finder = Callable[[Desk, str], Awaitable[Any]]

_LOOKED_UP: Final = ("tournament", "table", "event")
_PLAYERS: Final = (arguments.Player, arguments.Players, arguments.OnePlayer, arguments.Speaker)
_RUN_AGAIN: Final = (
    "It may have taken effect. Run the same command again: it takes effect only once"
)
_LOOK_FIRST: Final = "A change may have taken effect, so look before you repeat it"

_Server = Annotated[
    str, typer.Option(envvar="HANDFORHAND_SERVER", metavar="HOST:PORT", help="The gateway.")
]
_Reason = Annotated[str, typer.Option(help="Why, for the record.", show_default=False)]
_Preview = Annotated[bool, typer.Option("--preview", help="Show what it would do, and stop there.")]
_Precondition = Annotated[
    str,
    typer.Option(
        help="Only while what a `--preview --json` with this `precondition` showed is true.",
        show_default="that of your last --preview of it, or of a new one",
    ),
]
_Yes = Annotated[bool, typer.Option("--yes", help="Do not ask before it drops waiting purchases.")]


def _option(name: str, annotation: object, default: object) -> inspect.Parameter:
    kind = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(name, kind, annotation=annotation, default=default)


def _connecting(name: str, annotation: object, default: object) -> inspect.Parameter:
    """The help lists it apart from the command's own options."""
    kind, option = get_args(annotation)
    option = copy(option)
    option.rich_help_panel = "Reaching the server"
    return _option(name, Annotated[kind, option], default)


_WHY: Final = (
    _option("reason", _Reason, ""),
    _option("preview", _Preview, False),
    _option("precondition", _Precondition, ""),
    _option("yes", _Yes, False),
)
_DESK: Final = (
    _option("as_json", options.Json, False),
    _connecting("server", _Server, f"127.0.0.1:{options.DEFAULT_PORT}"),
    _connecting("tls", options.Tls, False),
    _connecting("tls_ca", options.TlsCa, None),
    _connecting("token", options.Token, None),
    _connecting("data_dir", options.DataDir, None),
    _connecting("secret", options.Secret, None),
)


class Group:
    def __init__(self, name: str, find: Finder, help: str = "") -> None:
        self.app = typer.Typer(name=name, help=help, no_args_is_help=True)
        self._name, self._find = name, find

    def add(self, panel: str | None, *commands: Command, **renamed: Command) -> None:
        named = {command.__name__.strip("_").replace("_", "-"): command for command in commands}
        for name, command in (named | renamed).items():
            help = (inspect.getdoc(command) or "").replace("{group}", self._name)
            self.app.command(name, help=help, rich_help_panel=panel)(self.callback(command))

    def callback(self, command: Command) -> Callable[..., None]:
        own = inspect.signature(command).parameters

        def callback(**given: Any) -> None:
            if "why" in own:
                given["why"] = Why(**{option.name: given.pop(option.name) for option in _WHY})
            connection = {option.name: given.pop(option.name) for option in _DESK}
            wording = Wording(flags=_flags(parameters))
            try:
                asyncio.run(self._run(command, given, wording, **connection))
            except NotAnAmount as refusal:
                fail(wording.of(refusal), 2 if wording.flag_for(refusal.field) else 1)
            except Refusal as refusal:
                fail(wording.of(refusal))
            except LaunchFailed as failure:
                fail(str(failure))
            except ValueError as error:  # protobuf's word for what no field can hold
                fail(f"that cannot be sent: {error}")

        parameters = [*_on_the_command_line(own.values()), *_WHY * ("why" in own), *_DESK]
        vars(callback)["__signature__"] = inspect.Signature(parameters)
        return callback

    async def _run(
        self,
        command: Command,
        given: dict[str, Any],
        wording: Wording,
        as_json: bool,
        server: str,
        tls: bool,
        tls_ca: Path | None,
        **proofs: Any,
    ) -> None:
        address = credentials.address_of(server)
        token = credentials.for_server(address, **proofs)
        ON_BUSY.set(lambda wait: note(f"the server is busy. Trying again in {wait:.0f} s."))
        async with Desk(address, token, as_json, tls, tls_ca, wording) as desk:
            try:
                for name in given.keys() & _LOOKED_UP:
                    if given[name] is not None:
                        given[name] = await self._find(desk, given[name])
                    if isinstance(given[name], finding.Event):
                        desk.speak_of(given[name])
                        given |= await _players_in(desk, given[name], command, given)
                await _once(desk, command, given)
            except ServerError as error:
                fail(_explained(desk, error, address, not proofs["token"], tls or bool(tls_ca)))


async def _players_in(
    desk: Desk, event: finding.Event, command: Command, given: dict[str, Any]
) -> dict[str, str | list[str]]:
    """The ids of those whom the command line names."""
    ids: dict[str, str | list[str]] = {}
    for name, parameter in inspect.signature(command).parameters.items():
        if parameter.annotation not in _PLAYERS or not (named := given[name]):
            continue
        if isinstance(named, str):
            ids[name] = await finding.player(desk, event, named)
        else:
            ids[name] = [await finding.player(desk, event, each) for each in named]
            desk.typed.update(zip(ids[name], named, strict=True))
    return ids


async def _once(desk: Desk, command: Command, given: dict[str, Any]) -> None:
    outbox = desk.outbox
    typed = sorted((name, str(getattr(value, "id", value))) for name, value in given.items())
    try:
        with outbox.running((command.__name__, typed)):
            await command(desk, **given)
    except asyncio.CancelledError:
        if outbox.is_for_the_next_run:
            note(f"interrupted before the answer. {_RUN_AGAIN}")
        raise
    finally:
        if outbox.repeated and not outbox.is_for_the_next_run:
            note(
                f"this was first sent at {times.local(outbox.repeated)}, and cut short. It has "
                "taken effect only once: to do it a second time, run it again"
            )


def _flags(parameters: Iterable[inspect.Parameter]) -> dict[str, str]:
    """Each parameter as its command's usage has it."""
    flags = {}
    for parameter in parameters:
        name = parameter.name
        is_option = isinstance(get_args(parameter.annotation)[1], OptionInfo)
        flags[name] = f"--{name.replace('_', '-')}" if is_option else name.upper()
    return flags


def _on_the_command_line(parameters: Iterable[inspect.Parameter]) -> Iterable[inspect.Parameter]:
    for parameter in parameters:
        if parameter.name in _LOOKED_UP:
            form = typer.Argument if parameter.default is parameter.empty else typer.Option
            annotation = Annotated[str, form(help="Its id, or its name.")]
            yield parameter.replace(annotation=annotation)
        elif parameter.name not in ("desk", "why"):
            yield parameter


def _explained(desk: Desk, error: ServerError, address: str, minted: bool, tls: bool) -> str:
    if isinstance(error, Unavailable):
        return _outage(error, address, tls, desk.outbox)
    if isinstance(error, Denied) and minted:
        return f"{address} has another secret: give the --data-dir that it uses, or a --token"
    return desk.worded(error)


def _outage(error: Unavailable, address: str, tls: bool, outbox: Outbox) -> str:
    advice = _RUN_AGAIN if outbox.is_for_the_next_run else _LOOK_FIRST
    if error.reason != error.code.name:  # only the server gives a reason of its own
        return f"{address} answered, but cannot serve now: {error} ({error.reason}). {advice}"
    if outbox.has_sent:
        return f"no answer from {address}. {advice}"
    if tls:
        return f"no answer from {address} with TLS: check the --server and the --tls-ca ({error})"
    return (
        f"no answer from {address}: start `handforhand serve`, or give another --server "
        "(or --tls, if it has that)"
    )
