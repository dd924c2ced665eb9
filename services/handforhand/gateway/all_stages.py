"""Reading an event's stages as one. Each has its own hands and its own ledger."""

from collections.abc import Awaitable, Callable
from copy import copy
from typing import TypeAlias

from handforhand.engine.refusals import InvalidField
from handforhand.gateway.routing import Router
from handforhand.gateway.security.tokens import Grant
from handforhand.v1.auth_service_pb2 import ROLE_PLAYER
from handforhand.v1.ledger_service_pb2 import ListLedgerLinesRequest, ListLedgerLinesResponse
from handforhand.v1.table_service_pb2 import ListHandsRequest, ListHandsResponse
from handforhand.v1.tournament_service_pb2 import ListStagesRequest
from handforhand.views import ids, paging, stages

_ListHands: TypeAlias = Callable[[ListHandsRequest], Awaitable[ListHandsResponse]]


async def ids_of(router: Router, event: str) -> list[str]:
    """In order, given any of them. An event with no stages is its only one."""
    if not ids.is_tournament(event):
        return [event]
    request = ListStagesRequest(tournament_id=event)
    listed = await router.node.peers.call("tournament", event, request)
    return [stage.tournament_id for stage in listed.stages] or [event]


async def open_to(router: Router, event: str, grant: Grant) -> list[str]:
    every, follows_on = await ids_of(router, event), grant.role == ROLE_PLAYER
    return [id for id in every if stages.covers(grant.event_id, id, follows_on)]


async def hands(
    router: Router, request: ListHandsRequest, grant: Grant, of_a_stage: _ListHands
) -> ListHandsResponse:
    """Stage after stage. A token is the stage's place in that order, and its own token."""
    every = await open_to(router, request.event_id, grant)
    if request.table_id:
        owner = ids.event_of(ids.checked("table_id", request.table_id))
        every = [owner] if owner in every else every  # or else it is refused below
    if request.newest_first:
        every.reverse()
    token = paging.token(request, f"({'|'.join(map(str, range(len(every))))})[.].*")
    first, _, inner = (token or "0.").partition(".")
    asked = copy(request)
    for index in range(int(first), len(every)):
        asked.event_id, asked.page_token, inner = every[index], inner, ""
        page = await of_a_stage(asked)
        if page.next_page_token:
            page.next_page_token = f"{index}.{page.next_page_token}"
        elif index + 1 < len(every):
            page.next_page_token = f"{index + 1}."
        if page.hands or not page.next_page_token.endswith("."):
            break
    return page


async def ledger(
    router: Router, request: ListLedgerLinesRequest, grant: Grant
) -> ListLedgerLinesResponse:
    """A cursor has one for each stage, since any of them may book more."""
    every, asked = await open_to(router, request.event_id, grant), copy(request)
    cursors = request.page_token.split(",") if request.page_token else [""] * len(every)
    if len(cursors) != len(every):
        raise InvalidField("page_token", "is not one that this call gave")
    whole, room = ListLedgerLinesResponse(), paging.size(request)
    for index, stage in enumerate(every):
        asked.event_id, asked.page_token, asked.page_size = stage, cursors[index], room
        page: ListLedgerLinesResponse = await router.forward(asked, grant)
        whole.MergeFrom(page)
        cursors[index], room = page.cursor, room - len(page.lines)
        if has_more := bool(page.next_page_token or (not room and index + 1 < len(every))):
            break
    whole.cursor = ",".join(cursors)
    whole.next_page_token = whole.cursor * has_more
    return whole
