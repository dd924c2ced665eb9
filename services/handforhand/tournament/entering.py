"""Who may register, under what name, and what they are told."""

from typing import TypeVar

from handforhand.engine.profile import Profile
from handforhand.engine.purchases import Purchase
from handforhand.engine.tournament import cashier, names
from handforhand.engine.tournament.alternates import register_or_join
from handforhand.engine.tournament.state import Tournament
from handforhand.engine.units import Millis, PlayerId
from handforhand.internal.v1.internal_pb2 import Caller
from handforhand.runtime.rpc.failures import PermissionDenied
from handforhand.v1 import tournament_service_pb2 as pb
from handforhand.v1.auth_service_pb2 import ROLE_PLAYER
from handforhand.views import alternates, books, stages, tournaments

Outcome = TypeVar("Outcome", pb.RegisterResponse, pb.Registration)


class InvitationNeeded(PermissionDenied):
    def __init__(self) -> None:
        super().__init__("this tournament is by invitation: ask its director for a link")


def require_invitation(id: str, t: Tournament, caller: Caller) -> None:
    """Whoever has had an entry was let in then."""
    is_for_it = bool(caller.event_id) and stages.covers(caller.event_id, id, follows_on=True)
    invited = caller.role != ROLE_PLAYER or is_for_it or caller.subject in t.by_player
    if t.settings.invitation_only and not invited:
        raise InvitationNeeded


def enter(
    t: Tournament, player: PlayerId, asked: str, profile: Profile, wait_if_full: bool, now: Millis
) -> Purchase | None:
    name = names.for_entering(t, player, asked, profile)
    return (register_or_join if wait_if_full else cashier.register)(t, player, name, now)


def outcome(
    message: type[Outcome], id: str, t: Tournament, player: PlayerId, waiting: Purchase | None
) -> Outcome:
    if waiting:
        return message(purchase=books.purchase(id, t.settings.currency, waiting))
    if alternate := alternates.of_player(t, player):
        return message(alternate=alternate)
    return message(entry=tournaments.entry(id, t, t.by_player[player][-1]))
