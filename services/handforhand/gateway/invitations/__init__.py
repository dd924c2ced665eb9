"""Invitations and personal links.

- A newcomer's id is the server's choice, and their token a join link that no director ever sees.
- That token enters an event only if its guest list has them, or staff have entered them before.
- A personal link gives a token for its event alone, once. So a director can take a player's seat,
  which that player sees, and can never share it.
"""

from handforhand.gateway.invitations.doorkeeper import Doorkeeper
from handforhand.gateway.invitations.hosting import Hosting
from handforhand.gateway.invitations.joining import Joining
from handforhand.gateway.invitations.personal import PersonalLinks
from handforhand.gateway.invitations.sharing import OwnLinks
from handforhand.gateway.routing import Router
from handforhand.gateway.security.auth import Auth

__all__ = ["Doorkeeper", "servicers"]


def servicers(router: Router, auth: Auth) -> tuple[object, ...]:
    personal = PersonalLinks(router, auth)
    return Hosting(router, auth), personal, Joining(router, auth, personal), OwnLinks(router.node)
