"""One intent keeps one request id until it is answered.

A request that got no answer may have taken effect. So the same request from the same caller is taken
for the same intent, and goes under the same id, until the server has said what became of it.
"""

import base64
import copy
import json
import time
import uuid
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, Final

import grpc

from handforhand.client.errors import Denied, InvalidRequest, NotAllowedNow, NotFound, OverLimit

Call = Callable[[Any], Awaitable[Any]]

KEPT_SECONDS: Final = 24 * 60 * 60  # as long as the server keeps a reply

# Requests that set the same thing, each list for one event and player.
_RIVALS: Final = (
    "PauseTournamentRequest ResumeTournamentRequest",
    "RegisterRequest UnregisterRequest",
    "SitDownRequest LeaveTableRequest",
    "SetClockRequest",
    "ReplaceStepsRequest",
    "MovePlayerRequest",
    "ProposeDealRequest",
)
# Twice is the same as once. And the server sits players out too, so an old reply could be untrue.
_ALWAYS_NEW: Final = ("SitOutRequest", "SitInRequest")


def caller_of(token: str) -> str:
    """The server keeps ids by role and subject, so a renewed token is the same caller."""
    try:
        claims = json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "=="))
        return f"{claims['role']} {claims['sub']}"
    except (LookupError, TypeError, ValueError):  # the server will refuse it
        return ""


def asked(request: Any, *ignoring: str) -> bytes:
    """What a request asks for, whatever its id and whichever preview it follows."""
    bare = copy.deepcopy(request)
    for name in ("request_id", "precondition", *ignoring):
        if name in bare.DESCRIPTOR.fields_by_name:
            bare.ClearField(name)
    return bytes(bare.DESCRIPTOR.name.encode() + bare.SerializeToString(deterministic=True))


def is_an_answer(error: BaseException) -> bool:
    """A call that is turned away for its token or its rate says nothing of an earlier try."""
    if isinstance(error, OverLimit):
        return error.retry_after is None
    if isinstance(error, Denied):
        return error.code == grpc.StatusCode.PERMISSION_DENIED
    return isinstance(error, InvalidRequest | NotAllowedNow | NotFound)


def overrules(later: Any, earlier: Any) -> bool:
    """After a resume, another pause is a new intent, whatever became of the last one."""
    kinds = {later.DESCRIPTOR.name, earlier.DESCRIPTOR.name}
    rivals = any(kinds <= set(names.split()) for names in _RIVALS)
    return rivals and _subject(later) == _subject(earlier) and asked(later) != asked(earlier)


def _subject(request: Any) -> tuple[str, str]:
    event = getattr(request, "tournament_id", None) or getattr(request, "table_id", "")
    return event, getattr(request, "player_id", "")


@dataclass(eq=False)
class _Intent:
    asks: bytes
    id: str = field(default_factory=lambda: str(uuid.uuid4()))
    since: float = field(default_factory=time.time)
    tries: list[Any] = field(default_factory=list)  # one for each precondition, the latest first

    async def send(self, request: Any, call: Call) -> Any:
        """If a try with an older precondition took effect, only that one gets the reply."""
        request = copy.deepcopy(request)
        request.request_id = self.id
        self.tries = [request, *(each for each in self.tries if each != request)]
        for each in self.tries[:-1]:
            try:
                return await call(each)
            except InvalidRequest as refusal:
                if refusal.reason != "REQUEST_ID_REUSED":
                    raise
        return await call(self.tries[-1])


class Unanswered:
    """Only calls that have ended are here, so two that are under way at once are two intents."""

    def __init__(self) -> None:
        self._of: dict[str, list[_Intent]] = {}

    async def send(self, caller: str, request: Any, call: Call) -> Any:
        response = await (call(request) if request.request_id else self._try(caller, request, call))
        self._forget(caller, lambda each: overrules(request, each.tries[0]))
        return response

    async def _try(self, caller: str, request: Any, call: Call) -> Any:
        intent = self._take(caller, asked(request))
        try:
            return await intent.send(request, call)
        except BaseException as error:  # a cancelled call has had no answer either
            if not is_an_answer(error) and request.DESCRIPTOR.name not in _ALWAYS_NEW:
                self._of.setdefault(caller, []).append(intent)
            raise

    def _take(self, caller: str, asks: bytes) -> _Intent:
        self._forget(caller, lambda each: each.since + KEPT_SECONDS < time.time())
        intent = next((e for e in self._of.get(caller, ()) if e.asks == asks), _Intent(asks))
        self._forget(caller, lambda each: each is intent)
        return intent

    def _forget(self, caller: str, is_over: Callable[[_Intent], bool]) -> None:
        if left := [each for each in self._of.pop(caller, ()) if not is_over(each)]:
            self._of[caller] = left
