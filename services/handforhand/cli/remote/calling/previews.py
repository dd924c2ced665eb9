"""How a director's command is sent: always with the precondition of a preview.

That is the preview that the director last saw of it, or else one that is made just before.
"""

import copy
import sys
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final, TypeAlias

from handforhand.cli.printing import counted, warn
from handforhand.cli.remote.calling import on_disk
from handforhand.cli.remote.calling.desk import Desk
from handforhand.cli.remote.showing import words
from handforhand.client import Client, NotAllowedNow, intents
from handforhand.engine.refusals import InvalidField

# It takes the client at each call, since a token may expire while a question waits for its answer.
Method: TypeAlias = Callable[[Client], Callable[[Any], Awaitable[Any]]]

# Figures that play changes all the time. If nobody has seen them, newer ones are as good.
_IN_PASSING: Final = ("entries", "line", "stack", "stacks", "ledger")
_MOST_PREVIEWS: Final = 5


@dataclass(frozen=True, slots=True)
class Why:
    """The options that every director's command has."""

    reason: str
    preview: bool
    precondition: str
    yes: bool


async def give(desk: Desk, why: Why, method: Method, request: Any) -> Any:
    _, response = await give_for(desk, why, method, intents.asked(request), lambda: request)
    return response


async def give_for(
    desk: Desk, why: Why, method: Method, intent: object, build: Callable[[], Any]
) -> tuple[Any, Any]:
    """For a request that depends on how play stands. Gives the one that went, and its response."""
    seen = on_disk.folder("previews") / on_disk.name_for(desk.outbox.caller, intent)
    if why.preview:
        if why.precondition:
            raise InvalidField("--precondition", "comes from a --preview: give only one of them")
        request = build()
        response = await _preview(desk, why, method, request)
        _remember(seen, request)
        return request, response

    async def send(request: Any) -> tuple[Any, Any]:
        request.reason = why.reason
        return request, await desk.outbox.send((intent, why.reason), request, method(desk.client))

    previewed = _take(seen)
    if request := desk.outbox.recall((intent, why.reason)):
        return await send(request)
    if why.precondition:
        request = build()
        request.precondition = why.precondition
        return await send(request)
    if previewed:
        return await send(previewed)
    previews_left = _MOST_PREVIEWS
    while True:
        request, previews_left = copy.deepcopy(build()), previews_left - 1
        asked = _ask_if_needed(desk, why, await _preview(desk, why, method, request))
        try:
            return await send(request)
        except NotAllowedNow as refusal:
            passing = refusal.metadata.get("changed") in _IN_PASSING
            if asked or not (refusal.reason == "PREVIEW_OUTDATED" and passing and previews_left):
                raise


async def _preview(desk: Desk, why: Why, method: Method, request: Any) -> Any:
    """Gives `request` the precondition."""
    trial = copy.deepcopy(request)
    trial.reason, trial.validate_only = why.reason, True
    response = await method(desk.client)(trial)
    request.precondition = _effect(response).precondition
    return response


def _effect(response: Any) -> Any:
    """A deal's response, or a table's, has the fields itself."""
    return getattr(response, "effect", response)


def _ask_if_needed(desk: Desk, why: Why, preview: Any) -> bool:
    """Only a person is asked, and only about a loss that their command does not name."""
    lapsing = getattr(_effect(preview), "lapsed_purchases", ())
    if why.yes or desk.as_json or not (lapsing and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    warn(f"this drops {counted(len(lapsing), 'purchase that waits', 'purchases that wait')}:")
    desk.confirm(*(f"  {words.purchase(each)}" for each in lapsing), "Go on?")
    return True


def _remember(path: Path, request: Any) -> None:
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        on_disk.drop_the_old(path.parent)
        on_disk.save(path, request)
    except OSError as error:
        warn(
            f"cannot keep this preview in {path.parent}: {str(error.strerror).lower()}. "
            f"To hold the command to it, add --precondition {request.precondition}"
        )


def _take(path: Path) -> Any:
    """A preview holds one command to it. After a refusal, the next goes by how things stand."""
    try:
        on_disk.drop_the_old(path.parent)
        request = on_disk.load(path)
        path.unlink()
    except OSError:
        return None
    return request
