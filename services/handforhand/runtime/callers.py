"""How a caller is named in records, logs and messages."""

from handforhand.engine.directives import Signature
from handforhand.internal.v1.internal_pb2 import Caller
from handforhand.v1.auth_service_pb2 import Role


def role_name(role: int) -> str:
    return Role.Name(role).removeprefix("ROLE_").lower()  # type: ignore[arg-type]


def signature(caller: Caller, reason: str = "") -> Signature:
    return Signature(f"{role_name(caller.role)}:{caller.subject}", reason)
