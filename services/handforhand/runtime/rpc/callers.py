"""How a caller is named in records, logs and messages."""

from handforhand.engine.directives import Signature, TakesDirection
from handforhand.engine.phrases import Text
from handforhand.internal.v1.internal_pb2 import Caller
from handforhand.v1.auth_service_pb2 import ROLE_PLAYER, Role


def role_name(role: int) -> str:
    return Role.Name(role).removeprefix("ROLE_").lower()  # type: ignore[arg-type]


def signature(caller: Caller, reason: str = "") -> Signature:
    return Signature(f"{role_name(caller.role)}:{caller.subject}", reason)


def sign_if_staff(caller: Caller, game: TakesDirection, command: str, detail: Text) -> None:
    """For what players may do themselves. Call it once the command can no longer be refused."""
    if caller.role != ROLE_PLAYER:
        signature(caller).sign(game, command, detail)
