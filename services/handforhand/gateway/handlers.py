"""Which function answers each public RPC, behind that RPC's rule of access."""

from collections.abc import Callable
from typing import Any

from handforhand.gateway import invitations
from handforhand.gateway.actions import Actions
from handforhand.gateway.chat import Chat
from handforhand.gateway.hands.broadcasts import Broadcasts
from handforhand.gateway.hands.histories import Histories
from handforhand.gateway.hands.reviews import Reviews
from handforhand.gateway.invitations.join_links import Links
from handforhand.gateway.labels import with_metadata
from handforhand.gateway.lobby.listings import Listings
from handforhand.gateway.lobby.players import People
from handforhand.gateway.monitoring.attention import Attention
from handforhand.gateway.monitoring.stores import Stores
from handforhand.gateway.planning.calls import Planning
from handforhand.gateway.results.leaderboards import Leaderboards
from handforhand.gateway.results.outcomes import Outcomes
from handforhand.gateway.results.receipts import Receipts
from handforhand.gateway.results.settlements import Settlements
from handforhand.gateway.results.statements import Statements
from handforhand.gateway.routing import Router
from handforhand.gateway.security import access
from handforhand.gateway.security.auth import Auth
from handforhand.gateway.security.permissions import RULES
from handforhand.gateway.security.tokens import Grant
from handforhand.gateway.streams.calls import Streams
from handforhand.gateway.streams.feed import BackOffice
from handforhand.runtime.monitoring import tracing
from handforhand.runtime.rpc import serving
from handforhand.runtime.rpc.methods import PUBLIC, Method
from handforhand.views import ids


def public_handlers(
    auth: Auth, router: Router, actions: Actions, streams: Streams, stores: Stores
) -> serving.Handlers:
    node, outcomes = router.node, Outcomes(router)
    own = serving.handlers_of(
        *(auth, router, actions, streams, Listings(router), Histories(router), Chat(router)),
        *(Links(node, auth), Attention(node, stores), Planning(), BackOffice(node, auth)),
        *(Leaderboards(router, outcomes), Settlements(router, outcomes), People(router)),
        *(Reviews(router), Broadcasts(router), Receipts(node, outcomes)),
        Statements(router),
        *invitations.servicers(router, auth),
    )
    doorkeeper = invitations.Doorkeeper(router, auth)
    return {
        each: _guarded(each, with_metadata(router, each, own.get(each, router.forward)), doorkeeper)
        for each in PUBLIC
    }


def _guarded(
    method: Method, handler: Callable[..., Any], doorkeeper: invitations.Doorkeeper
) -> Callable[..., Any]:
    if method.name not in RULES:
        raise LookupError(f"nobody has said who may call {method.name}")

    def stream(request: Any, grant: Grant) -> Any:
        if method.streams_requests:
            access.require_role(method, grant)  # the handler admits each message
        else:
            access.admit(method, request, grant)
        return handler(request, grant)

    async def unary(request: Any, grant: Grant) -> Any:
        access.admit(method, request, grant)
        return await handler(request, await doorkeeper.vet(method, request, grant))

    async def traced(request: Any, grant: Grant) -> Any:
        with tracing.span(method.path[1:], "SERVER", ids.named_in(request)[1]):
            return await unary(request, grant)

    if method.streams_responses:
        return stream
    return traced if tracing.is_on() else unary
