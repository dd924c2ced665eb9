"""A table's chat, read once for all the streams that asked for it.

The store only says that the chat has changed. It is then read in a task of its own, so a stream
never waits for it. Who may hear the spectators is asked after each of their lines has been stored.
"""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from typing import Final

from handforhand.engine.chat import Remark
from handforhand.engine.refusals import Refusal
from handforhand.gateway.chat import speakers
from handforhand.gateway.security.tokens import Grant
from handforhand.internal.v1.internal_pb2 import Speaker
from handforhand.records.tables import TALK
from handforhand.runtime.process.node import Node
from handforhand.runtime.rpc.failures import Relayed
from handforhand.v1.auth_service_pb2 import ROLE_PLAYER
from handforhand.v1.chat_pb2 import ChatUpdate
from handforhand.v1.play_service_pb2 import PlayResponse
from handforhand.views import chat

_GATHERING_SECONDS: Final = 0.1  # between readings, however much is said or many arrive
_RETRY_SECONDS: Final = 1


class Rail(Enum):
    """Whether a listener hears the spectators."""

    NEVER = auto()
    UNLESS_PLAYING = auto()
    ALWAYS = auto()

    @classmethod
    def of(cls, grant: Grant) -> "Rail":
        if grant.is_public:  # who may be a player, with the token left out
            return cls.NEVER
        return cls.UNLESS_PLAYING if grant.role == ROLE_PLAYER else cls.ALWAYS


@dataclass(slots=True, eq=False)
class Ear:
    """One stream's place in a conversation. While it holds a message, it is given no other."""

    listener: str
    rail: Rail
    wake: Callable[[], None]
    heard: int | None = None  # the id of the last line that it was given, or was not to have
    unsent: bytes = b""


class Conversation:
    def __init__(self, node: Node, table_id: str) -> None:
        self._node, self._table_id = node, table_id
        self._ears: dict[Ear, None] = {}
        self._latest = 0
        self._reading = self._read_again = False

    def join(self, ear: Ear) -> None:
        self._ears[ear] = None
        self.refresh()

    def leave(self, ear: Ear) -> None:
        del self._ears[ear]

    def take(self, ear: Ear) -> bytes:
        """A part of a response, if one is waiting."""
        part, ear.unsent = ear.unsent, b""
        if part and (ear.heard or 0) < self._latest:
            self.refresh()
        return part

    def refresh(self) -> None:
        self._read_again = True
        if self._ears and not self._reading:
            self._reading = True
            self._node.tasks.spawn(self._read_while_asked())

    async def _read_while_asked(self) -> None:
        try:
            while self._read_again and self._ears:
                self._read_again = False
                try:
                    await self._read()
                    await asyncio.sleep(_GATHERING_SECONDS)
                except (Refusal, Relayed):
                    self._read_again = True
                    await asyncio.sleep(_RETRY_SECONDS)
        finally:
            self._reading = False

    async def _read(self) -> None:
        stored = await self._node.live.chat(self._table_id)
        remarks = TALK.decode(stored).as_of(self._node.clock.now()).remarks
        self._latest = remarks[-1].id if remarks else 0
        behind = (ear for ear in self._ears if ear.heard is None or ear.heard < self._latest)
        if not (ears := [ear for ear in behind if not ear.unsent]):
            return
        new = _after(min(ear.heard or 0 for ear in ears), remarks)
        people = [remark.speaker for remark in new]
        if any(remark.from_the_rail for remark in new):
            people += (ear.listener for ear in ears if ear.rail is Rail.UNLESS_PLAYING)
        self._tell(ears, new, await speakers(self._node, self._table_id, people))

    def _tell(self, ears: list[Ear], new: Sequence[Remark], known: Mapping[str, Speaker]) -> None:
        @cache
        def part(heard: int | None, with_rail: bool) -> bytes:
            theirs = (r for r in _after(heard or 0, new) if with_rail or not r.from_the_rail)
            lines = [chat.line(remark, known[remark.speaker].display_name) for remark in theirs]
            update = ChatUpdate(table_id=self._table_id, lines=lines, replaces=heard is None)
            return PlayResponse(chat=update).SerializeToString() if lines or heard is None else b""

        for ear in ears:
            is_out = ear.listener in known and not known[ear.listener].playing
            with_rail = ear.rail is Rail.ALWAYS or (ear.rail is Rail.UNLESS_PLAYING and is_out)
            ear.unsent, ear.heard = part(ear.heard, with_rail), self._latest
            if ear.unsent:
                ear.wake()


def _after(id: int, remarks: Sequence[Remark]) -> list[Remark]:
    return [remark for remark in remarks if remark.id > id]
