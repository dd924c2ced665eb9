"""One intent keeps one request id until it is answered.

A request that got no answer may have taken effect. So the same request from the same caller is
taken for the same intent, and goes under the same id, until the server has said what became of it.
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
    "SilenceRequest UnsilenceRequest",
    "UpdateTournamentRequest",
    "UpdateTableRequest",
    "SkipDateRequest RestoreDateRequest UpdateDateRequest",
    "UpdateRecurrenceRequest",
    "AddToSeriesRequest RemoveFromSeriesRequest",
    "UpdateSeriesRequest",
    "BarPlayerRequest UnbarPlayerRequest",
    "RenamePlayerRequest",
    "ApproveGuestRequest DeclineGuestRequest",
    "IssueInvitationRequest",
    "SetClockRequest",
    "ReplaceStepsRequest",
    "MovePlayerRequest",
    "ProposeDealRequest",
)
_SUBJECT_FIELDS: Final = (
    "tournament_id",
    "table_id",
    "event_id",
    "player_id",
    "speaker_id",
    "series_id",
    "recurrence_id",
    "date",
)
# Twice is the same as once. And the server sits players out too, so an old reply could be untrue.
ALWAYS_NEW: Final = ("SitOutRequest", "SitInRequest")


def caller_of(token: str) -> str:
    """The server keeps ids by role and subject, so a renewed token is the same caller."""
    try:
        claims = json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "=="))
        return f"{claims.get('role')} {claims['sub']}"
    except (AttributeError, LookupError, RecursionError, ValueError):  # the server will refuse it
        return ""


def asked(request: Any) -> bytes:
    """What a request asks for, whatever its id and whichever preview it follows."""
    bare = copy.deepcopy(request)
    for name in ("request_id", "precondition"):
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


def _subject(request: Any) -> list[str]:
    return [getattr(request, name, "") for name in _SUBJECT_FIELDS]


@dataclass(frozen=True, eq=False)
class _Intent:
    asks: bytes
    request: Any
    id: str = field(default_factory=lambda: str(uuid.uuid4()))
    since: float = field(default_factory=time.time)


class Unanswered:
    """Only calls that have ended are here, so two that are under way at once are two intents."""

    def __init__(self) -> None:
        self._of: dict[str, list[_Intent]] = {}

    async def send(self, caller: str, request: Any, call: Call) -> Any:
        response = await (call(request) if request.request_id else self._try(caller, request, call))
        self._forget(caller, lambda each: overrules(request, each.request))
        return response

    async def _try(self, caller: str, request: Any, call: Call) -> Any:
        request = copy.deepcopy(request)
        intent = self._take(caller, _Intent(asked(request), request))
        request.request_id = intent.id
        try:
            return await call(request)
        except BaseException as error:  # a cancelled call has had no answer either
            if not is_an_answer(error) and request.DESCRIPTOR.name not in ALWAYS_NEW:
                self._of.setdefault(caller, []).append(intent)
            raise

    def _take(self, caller: str, new: _Intent) -> _Intent:
        self._forget(caller, lambda each: each.since + KEPT_SECONDS < time.time())
        intent = next((each for each in self._of.get(caller, ()) if each.asks == new.asks), new)
        self._forget(caller, lambda each: each is intent)
        return intent

    def _forget(self, caller: str, is_over: Callable[[_Intent], bool]) -> None:
        if left := [each for each in self._of.pop(caller, ()) if not is_over(each)]:
            self._of[caller] = left
