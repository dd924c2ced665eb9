"""Request ids: a repeat gets the first reply, and takes no effect."""

import hashlib
from dataclasses import dataclass
from typing import Any

from google.protobuf.message import Message

from handforhand.engine.refusals import Malformed
from handforhand.engine.text import LONGEST_NAME, require_line
from handforhand.internal.v1.internal_pb2 import Caller
from handforhand.runtime.rpc import methods
from handforhand.store.v1.journal_pb2 import Receipt


class RequestIdReused(Malformed):
    def __init__(self, use: str = "for a different request") -> None:
        super().__init__(f"this request_id was already used {use}")


@dataclass(frozen=True, slots=True)
class Once:
    digest: str  # of who asked, and the id that they gave
    fingerprint: bytes  # of what they asked
    reply_type: type[Message]

    def receipt(self, reply: Message) -> bytes:
        stored = Receipt(fingerprint=self.fingerprint, reply=reply.SerializeToString())
        return stored.SerializeToString()

    def first_reply(self, stored: bytes) -> Message:
        receipt = Receipt.FromString(stored)
        if receipt.fingerprint != self.fingerprint:
            raise RequestIdReused
        return self.reply_type.FromString(receipt.reply)


def once(request: Any, caller: Caller) -> Once | None:
    """None if the request has no id."""
    if not request.request_id:
        return None
    require_line("request_id", request.request_id, LONGEST_NAME)
    who = f"{caller.role}\n{caller.subject}\n{request.request_id}".encode()
    if getattr(request, "precondition", ""):  # whoever lost a reply may preview again, and repeat
        request = type(request).FromString(request.SerializeToString())
        request.ClearField("precondition")
    what = request.DESCRIPTOR.name.encode() + request.SerializeToString(deterministic=True)
    reply_type = methods.taking(type(request)).response
    return Once(
        hashlib.sha256(who).hexdigest()[:32], hashlib.sha256(what).digest()[:16], reply_type
    )
