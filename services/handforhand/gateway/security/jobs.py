"""Keys: tokens that make only the calls that a job needs."""

from collections.abc import Sequence
from typing import Final

from handforhand.engine.refusals import InvalidField
from handforhand.gateway.security.permissions import RULES
from handforhand.gateway.security.tokens import Grant
from handforhand.runtime.rpc.failures import PermissionDenied
from handforhand.v1 import auth_service_pb2 as pb

MOST_CALLS: Final = 50
# Each gives a token, or a link that leads to one.
NEVER: Final = """CreateToken RenewToken IssueJoinLinks ReissueJoinLink GetOwnLink IssueInvitation
    GetInvitation ReplaceInvitation AcceptInvitation IssuePersonalLinks ReissuePersonalLink
    ApproveGuest DeclineGuest"""

_ROLES: Final = pb.Role.values()[1:]
_ALWAYS: Final = ("GetCaller", "GetVersion")
_FINDING: Final = "GetTournament ListTournaments GetTable ListTables"
_BOOKS: Final = f"{_FINDING} ListLedgerLines ListPlayerLedgerLines ListPurchases SettleUp WatchFeed"
_JOBS: Final = {
    pb.JOB_WALLET: (pb.ROLE_OPERATOR, f"{_BOOKS} ApprovePurchase RefusePurchase"),
    pb.JOB_BOOKS: (pb.ROLE_DIRECTOR, _BOOKS),
    pb.JOB_REGISTRAR: (
        pb.ROLE_DIRECTOR,
        f"{_FINDING} Register RegisterPlayers Unregister GetEntry ListAlternates",
    ),
    pb.JOB_MONITOR: (pb.ROLE_OPERATOR, "GetAttention GetHeartbeat"),
}


class CallNotAllowed(PermissionDenied):
    def __init__(self, call: str, grant: Grant) -> None:
        super().__init__(f"{call} is not among this key's calls: {', '.join(grant.calls)}")


def require_allowed(call: str, grant: Grant) -> None:
    if grant.calls and call not in grant.calls and call not in _ALWAYS:
        raise CallNotAllowed(call, grant)


def rights(request: pb.CreateTokenRequest) -> tuple["pb.Role.ValueType", tuple[str, ...]]:
    """The role that is asked for, and the calls that it is limited to, if it is."""
    role, calls = request.role, list(request.calls)
    if request.job:
        if request.job not in _JOBS:
            raise InvalidField("job", f"must be one of {', '.join(map(pb.Job.Name, _JOBS))}")
        if role:
            raise InvalidField("role", "must be left out, since a job has its own")
        role, usual = _JOBS[request.job]
        calls += usual.split()
    if role not in _ROLES:
        raise InvalidField("role", f"must be one of {', '.join(map(pb.Role.Name, _ROLES))}")
    if role == pb.ROLE_OPERATOR and not calls:
        raise InvalidField("role", "can be the operator's only for a key: name its calls")
    _check(calls, role)
    return role, tuple(sorted(set(calls)))


def _check(calls: Sequence[str], role: "pb.Role.ValueType") -> None:
    if len(calls) > MOST_CALLS:
        raise InvalidField("calls", f"must be at most {MOST_CALLS}, with those of the job")
    for call in calls:
        if call not in RULES:
            raise InvalidField("calls", f"must be names such as GetTable, not {call[:100]!r}")
        if call in NEVER.split():
            raise InvalidField("calls", f"must not have {call}: no key gives out a token")
        if role not in RULES[call].roles:
            raise InvalidField("calls", f"must not have {call}: {pb.Role.Name(role)} lacks it")
