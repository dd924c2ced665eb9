"""The filters of `ListHands`. They see a hand's public facts, and never its cards."""

from typing import Final

from handforhand.engine.refusals import InvalidField, require_between
from handforhand.engine.text import require_name
from handforhand.engine.units import MOST_CHIPS
from handforhand.records.hand_facts import HandFacts
from handforhand.v1.table_service_pb2 import ListHandsRequest
from handforhand.views import ids

_FILTERS: Final = {
    *("player_id", "other_player_id", "table_id", "table_number"),
    *("level", "min_pot", "max_pot", "showdown"),
}


def is_asked_for(request: ListHandsRequest) -> bool:
    return any(field.name in _FILTERS for field, _ in request.ListFields())


def check(request: ListHandsRequest) -> None:
    for field in "player_id", "other_player_id":
        if player := getattr(request, field):
            require_name(field, player)
    table = request.table_id and ids.checked("table_id", request.table_id)
    if table and ids.event_of(table) != request.event_id:
        raise InvalidField("table_id", "must be one of this event's tables")
    if table and request.table_number:
        raise InvalidField("table_number", "cannot go with table_id: give one of them")
    for field in "table_number", "level", "min_pot", "max_pot":
        require_between(field, getattr(request, field), 0, MOST_CHIPS)
    if 0 < request.max_pot < request.min_pot:
        raise InvalidField("max_pot", "must be at least min_pot")


def table_of(request: ListHandsRequest) -> str:
    """Empty for any."""
    return request.table_id or ids.within(request.event_id, request.table_number)


def matches(request: ListHandsRequest, hand: HandFacts) -> bool:
    """But for its table, which its id gives."""
    return (
        {request.player_id, request.other_player_id} <= {"", *hand.players}
        and request.level in (0, hand.level)
        and request.min_pot <= hand.pot <= (request.max_pot or hand.pot)
        and (not request.HasField("showdown") or request.showdown == hand.showdown)
    )
