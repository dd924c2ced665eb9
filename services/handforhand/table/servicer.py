"""What the groups of calls for standalone tables have in common."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from google.protobuf.message import Message

from handforhand.engine.table import host
from handforhand.engine.table.host import room_of
from handforhand.engine.table.state import Table
from handforhand.engine.units import Millis
from handforhand.internal.v1.internal_pb2 import Caller
from handforhand.runtime.journal.journals import Journals
from handforhand.runtime.process.node import Node

M = TypeVar("M", bound=Message)


@dataclass(frozen=True)
class Servicer:
    journals: Journals[Table]
    node: Node

    async def _run(
        self, id: str, request: Message, caller: Caller, command: Callable[[Table, Millis], M]
    ) -> M:
        def and_proceed(table: Table, now: Millis) -> M:
            if getattr(request, "validate_only", False):
                table.decks = None  # a preview that deals must not show the sealed deck
                room_of(table).draw_key = b""  # nor one that closes the key
            host.allow_for(table, self.node.replicas.outage(), now)
            try:
                return command(table, now)
            finally:  # a table stored in format 1 may be full of absentees whom nothing times yet
                host.proceed(table, now, self.node.chance)

        return await self.journals.answer(id, request, caller, and_proceed)
