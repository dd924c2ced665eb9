"""Adding the operator's metadata to what staff are answered. The services' replies have none."""

from collections.abc import Callable, Sequence
from typing import Any, Final

from handforhand.engine.labels import as_dict
from handforhand.gateway.routing import Router
from handforhand.gateway.security.tokens import Grant
from handforhand.internal.v1.labels_pb2 import FindLabelsRequest
from handforhand.records.labels import LABELS
from handforhand.runtime.journal.labelling import is_staff
from handforhand.runtime.rpc.failures import Relayed, is_our_fault
from handforhand.runtime.rpc.methods import Method
from handforhand.v1.ledger_pb2 import Purchase
from handforhand.v1.table_pb2 import Table
from handforhand.v1.tournament_pb2 import Entry, Tournament
from handforhand.views import ids

_CALLS: Final = """CreateTournament CloneTournament GetTournament CreateTable GetTable Register
    GetEntry ListStandings ListPurchases"""


def with_metadata(
    router: Router, method: Method, handler: Callable[..., Any]
) -> Callable[..., Any]:
    async def answer(request: Any, grant: Grant) -> Any:
        response = await handler(request, grant)
        if is_staff(grant.role):
            fields = response.ListFields()
            parts = [part for f, held in fields for part in (held if f.is_repeated else [held])]
            events = (part.id for part in parts if isinstance(part, Tournament | Table))
            await put_on(router, next(events, ids.named_in(request)[1]), parts, grant)
        return response

    return answer if method.name in _CALLS.split() else handler


async def put_on(router: Router, event: str, parts: Sequence[object], grant: Grant) -> None:
    if not event or event != ids.event_of(event):  # a preview, or a tournament's table
        return
    request = FindLabelsRequest(
        event_id=event,
        entries=[part.id for part in parts if isinstance(part, Entry)],
        buyers=[part.player_id for part in parts if isinstance(part, Purchase)],
    )
    try:
        labels = LABELS.unpack((await router.ask_keeper(event, request, grant)).labels)
    except Relayed as refusal:
        if is_our_fault(refusal):
            raise
        return  # it has just been deleted, or is a table that has stopped
    for part in parts:
        if isinstance(part, Tournament | Table):
            part.external_id = labels.external_id
            part.metadata.update(as_dict(labels.metadata))
        elif isinstance(part, Entry | Purchase):
            entry = part.id if isinstance(part, Entry) else 0
            part.metadata.update(as_dict(labels.of(part.player_id, entry)))
