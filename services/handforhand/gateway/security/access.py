"""Holds each call to its rule, and to what its token is for."""

from typing import Any

from handforhand.engine.refusals import InvalidField
from handforhand.engine.text import require_name
from handforhand.gateway.security.limits import require_small
from handforhand.gateway.security.permissions import RULES, PlayerField
from handforhand.gateway.security.tokens import Grant
from handforhand.internal.v1.internal_pb2 import Caller
from handforhand.kinds import check_id
from handforhand.runtime.rpc.callers import role_name
from handforhand.runtime.rpc.failures import PermissionDenied
from handforhand.runtime.rpc.methods import Method
from handforhand.v1.auth_service_pb2 import (
    ROLE_PLAYER,
)
from handforhand.views import ids, stages


class WrongRole(PermissionDenied):
    def __init__(self, method: Method, grant: Grant) -> None:
        allowed = sorted(role_name(role) for role in RULES[method.name].roles)
        super().__init__(
            f"{method.name} is not for the {role_name(grant.role)} role: "
            f"it needs a token of {' or '.join(allowed)}"
        )


class WrongEvent(PermissionDenied):
    def __init__(self, grant: Grant) -> None:
        super().__init__(f"this token is only for the event {grant.event_id}")


class WrongPlayer(PermissionDenied):
    def __init__(self, grant: Grant) -> None:
        super().__init__(f"this token is only for the player {grant.subject!r}")


def require_role(method: Method, grant: Grant) -> None:
    if grant.role not in RULES[method.name].roles:
        raise WrongRole(method, grant)


def admit(method: Method, request: Any, grant: Grant) -> None:
    """Refuses a request that the token does not allow, and fills in a player's own id."""
    require_role(method, grant)
    require_small(request, grant)
    request.DiscardUnknownFields()  # or they would ride along, unchecked, to the services
    rule = RULES[method.name]
    field, id = ids.named_in(request)
    if id or not rule.any_event:
        if field:
            check_id(field, id)
        is_for_it = stages.covers(grant.event_id, ids.event_of(id), grant.role == ROLE_PLAYER)
        if not (is_for_it or rule.of_many_events):
            raise WrongEvent(grant)
    if rule.player_field:
        _settle_player(rule.player_field, request, grant)


def caller_of(grant: Grant) -> Caller:
    return Caller(role=grant.role, subject=grant.subject, event_id=grant.event_id)


def _settle_player(kind: PlayerField, request: Any, grant: Grant) -> None:
    if grant.role == ROLE_PLAYER:
        request.player_id = request.player_id or grant.subject
        if request.player_id != grant.subject and kind is not PlayerField.SUBJECT:
            raise WrongPlayer(grant)
    if not request.player_id and kind is not PlayerField.FILTER:
        raise InvalidField("player_id", "is required")
    if request.player_id:
        require_name("player_id", request.player_id)
